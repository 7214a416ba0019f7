// A backtrace is the compact record of a stack, from which stack trace elements are made on demand.
// Taking one parses no class file and runs no Java code. In the heap it is a long[] of frames, or, where a frame's
// class could be unloaded, an Object[] of that array and the mirrors that keep those classes alive.
#pragma once

#include "runtime/stack/walk.h"

enum { BACKTRACE_LIMIT = 1024 };

typedef struct {
  LowAddress owner; // With BACKTRACE_CALLED_HIDDEN in its lowest bit.
  uint16_t method_index;
  uint16_t bci;
} BacktraceFrame;

enum { BACKTRACE_CALLED_HIDDEN = 1 }; // Only in the first frame: it was not the innermost, which was hidden.

typedef struct {
  jint depth;
  BacktraceFrame frames[BACKTRACE_LIMIT];
} Backtrace;

// Records the visible frames of the current thread, or of one that is stopped at a safepoint. Never collects.
// Another thread's classes need HOLD_CLASSES until the backtrace is stored.
void backtrace_capture(Thread *thread, Backtrace *backtrace);

// Its form in the heap. May collect.
Object *backtrace_store(const Backtrace *backtrace);

// Records the current stack in a Throwable, without the frames that are making it. May collect. Throws nothing: when
// the heap is full, the throwable gets no trace.
void backtrace_fill(Object *throwable);

// These read the form in the heap, and never collect.
jint backtrace_depth(const Object *stored);
JavaFrame backtrace_frame(const Object *stored, jint index); // `flags` is 0.
bool backtrace_starts_hidden(const Object *stored);
