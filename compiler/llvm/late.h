// The steps between LLVM's optimiser and its code generator that make references real.
#pragma once

#include "compiler/llvm/emitter.h"

// The text of late_bodies.ll, with its constants filled in. The first call is made before any worker starts.
const char *late_bodies(void);

// Gives the bodiless operations their bodies, to be inlined.
void late_link_bodies(const Emitter *self);

// After statepoints have made every move of an object explicit: narrows references in the heap to 32 bits, and adds
// the card marks.
void late_narrow_references(const Emitter *self);

// Last of all: what the target needs for the Thread, for fences and for calls of C.
void late_adapt_to_target(const Emitter *self);
