// Walks the stack of the current thread, or of one that is stopped at a safepoint. Inlined methods show as frames.
#pragma once

#include "runtime/class/class.h"
#include "runtime/thread/thread.h"

enum { NATIVE_BCI = 0xFFFF };

// Names its method by index, so that taking a trace parses no class file.
typedef struct {
  Class *owner;
  uint16_t method_index;
  uint16_t bci;
  uint8_t flags; // The method's METHOD_FRAME_FLAGS.
} JavaFrame;

static inline Method *frame_method(const JavaFrame *frame) {
  return &class_members(frame->owner)->methods[frame->method_index];
}

// Returns false to end the walk. It must not collect.
typedef bool FrameVisitor(const JavaFrame *frame, void *context);

// Innermost frame first. A native method that is not a leaf has a frame.
void stack_walk(Thread *thread, FrameVisitor *visit, void *context);

// The references in compiled and interpreted frames and in records. Those in the Thread itself are not included.
void stack_visit_roots(Thread *thread, RootVisitor *visitor);
