// What the ways of tracing the heap have in common: the roots, the work list, and the interface through which
// reference processing drives either of them.
#pragma once

#include "runtime/heap/object.h"

typedef struct {
  RootVisitor keep_alive;
  RootVisitor if_alive; // Gives null for an object that has not been reached.
  void (*drain)(void);  // Traces from everything that was kept alive.
} Tracer;

// The roots outside the heap. Those in the image and the old space are found through cards.
void roots_visit_strong(RootVisitor *visitor);
void roots_visit_weak(RootVisitor *visitor);
// The strong roots, with only those unloadable classes that are running. `marker` must not move objects.
void roots_mark_for_unloading(RootVisitor *marker);

// The objects that have been reached but not scanned. Taking the latest first keeps related objects together.
typedef struct {
  Ref *bottom, *top, *end;
} WorkList;

// By value, so that a caller's copy can live in registers.
WorkList work_list_grown(WorkList list);

static inline void work_list_push(WorkList *list, Ref object) {
  if (UNLIKELY(list->top == list->end)) *list = work_list_grown(*list);
  *list->top++ = object;
}

static inline bool work_list_is_empty(const WorkList *list) { return list->top == list->bottom; }
static inline Object *work_list_pop(WorkList *list) { return ref_decode(*--list->top); }
void work_list_free(WorkList *list);
