// The base heap is the part of the library's state that is made at build time: the boot module layer, the built-in
// loaders, and the statics of the classes that stay initialised. It depends on the JDK alone, not on the application or
// the machine, so cached library code may fold what it reads there.
// The compiler's VM never collects, so the compiler keeps raw object pointers.
#pragma once

#include "runtime/class/class.h"

// Boots the compiler's VM on the open archive, and runs the initialisers that are safe to run early.
void base_heap_build(void *base_frame);

// Whether the class is initialised when the binary starts. It is then linked, and so are its supertypes. That holds for
// the classes of the base heap, and for any class that links and whose initialisers, its own and those that it
// inherits, pass a trial (trial.h). May load, link and initialise classes; never throws. Ask before reading a class's
// statics.
bool base_heap_is_initialized(Class *class);

// Whether a final or @Stable field of the base heap has in every run the value that it has now. A few are set again at
// start-up. `holder` is the owner's mirror for a static field.
bool base_heap_is_constant(const Object *holder, const Field *field);

// Whether the boot of the compiler's VM ran the method, as that of a binary then probably does.
bool base_heap_ran_at_start(const Method *method);

// The rest serves the image writer.

// The state in which the binary finds the class. Like base_heap_is_initialized, it links the class if it can.
ClassState base_heap_state(Class *class);

// The classes that every image holds, in a fixed order. Null after the last.
Class *base_heap_class(uint32_t index);

// The classes from whose statics this one's initialiser took objects. Null after the last. They must be in any image
// that it is in, or they would be initialised again at run time, with other objects.
Class *base_heap_source(const Class *class, uint32_t index);

// Whether start-up initialises the class or sets its statics.
bool base_heap_is_set_at_start(const Class *class);

// Why the image can hold no instance of the class, as words that follow its name; or null.
const char *base_heap_refusal(Class *class);

// Zeroes, in a copy of an object, the fields whose values the binary must not inherit.
void base_heap_reset_fields(Object *copy);
