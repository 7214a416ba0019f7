// A young collection's copying: moves what lives in eden and the survivor space to the spare space or the old one.
#pragma once

#include "runtime/heap/object.h"

enum { MAXIMUM_AGE = STATUS_AGE_MASK >> STATUS_AGE_SHIFT };

// The bytes that stayed young, by the number of collections that they have now survived.
typedef struct {
  size_t bytes[MAXIMUM_AGE + 1];
} AgeTable;

// Promotes the objects that are at least `tenuring_age`, and those that exceed the spare space's limit. Afterwards eden
// is empty, and the survivor spaces have changed roles.
AgeTable evacuate_young(unsigned tenuring_age);
