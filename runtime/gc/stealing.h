// Spreads a trace over the workers. Each has a work list of its own, which it uses without atomic instructions, and
// between steps gives half of it to any worker that has run out.
#pragma once

#include "runtime/gc/trace.h"

// Scans about this many objects, and returns false if it found nothing to do. `tracer` has the work list.
enum { STEP_LENGTH = 256 };
typedef bool TraceStep(void *tracer);

// Takes steps on this thread until none is left, and returns true, or until the trace has shown that it is large.
bool trace_alone(TraceStep *step, void *tracer);

// Goes on with the objects of `work`, which is left empty. Each worker's `task` must call trace_share.
void trace_together(unsigned workers, WorkList *work, void (*task)(void));
// Takes steps, and steals work, until no worker has any. Frees the list.
void trace_share(TraceStep *step, void *tracer, WorkList *work);
