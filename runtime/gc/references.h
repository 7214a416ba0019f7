// java.lang.ref: finds the references whose referents have died, and hands them to the library's reference handler.
#pragma once

#include "runtime/gc/trace.h"

#define KEEP_SOFT_REFERENCES INT64_MAX
#define CLEAR_SOFT_REFERENCES (-1)

// Starts a collection, in which soft references that have been idle for longer than this count as weak.
void references_begin(jlong soft_idle_millis);

// Offers a Reference that a trace has reached, at the address that it has from now on. If it is taken, the trace leaves
// its referent alone. If not, the referent is an ordinary slot.
bool references_discover(Object *reference);

// Once all that is strongly reachable has been traced: settles the references, then the weak roots.
void references_process(Tracer *tracer);

// Ends the collection, when every object is in its place. Wakes the threads that now have work.
void references_end(void);

// Whether the last collection let a soft reference keep its referent.
bool references_kept_soft(void);

void references_visit_pending(RootVisitor *visitor);

// The pending list, which is linked through Reference.discovered. Only waiting may collect.
bool references_have_pending(void);
Object *references_take_pending(void);
void references_await_pending(void);
