// Guesses what a virtual or interface call will reach. A guess is always guarded, since classes can arrive at run time.
#pragma once

#include "compiler/ir/ir.h"

enum { MOST_GUESSES = 3 };

typedef struct {
  Class *class; // The receiver's exact class; or null, for any class that has `target` in the call's slot.
  Method *target;
  float share; // Of the calls, by a profile. 0 if unknown.
} Guess;

// Tells of a class of the application, before any of the application is optimised. Library code never uses these.
void guess_add_class(Class *class);

// The likeliest first. Returns how many there are.
unsigned guess_targets(const Function *function, Node *call, Guess guesses[MOST_GUESSES]);
