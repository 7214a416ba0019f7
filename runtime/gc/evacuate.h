// A young collection's copying: moves what lives in eden and the survivor space to the spare space or the old one.
#pragma once

#include "runtime/heap/object.h"

enum { MAXIMUM_AGE = STATUS_AGE_MASK >> STATUS_AGE_SHIFT };

typedef struct {
  size_t by_age[MAXIMUM_AGE + 1]; // The bytes that stayed young, by the number of collections that they have survived.
  size_t promoted;
  size_t eden, survivors; // What these held before.
  size_t survived_again;  // Of the survivors.
  size_t remembered;      // The slots on dirty cards that were visited.
  size_t roots;           // The other roots.
} Survival;

// Promotes the objects that are at least `tenuring_age`, and those that exceed the spare space's limit. Afterwards eden
// is empty, and the survivor spaces have changed roles.
Survival evacuate_young(unsigned tenuring_age);
