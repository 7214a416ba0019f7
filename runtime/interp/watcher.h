// A watcher sees all that interpreted code does to anything but its own frames and arrays' elements, before it happens,
// and can stop it by throwing. The compiler uses one to find the initialisers that it may run early.
// Watched operations are never linked, so they are slow, and a program without a watcher pays nothing.
#pragma once

#include "runtime/class/class.h"

typedef struct {
  void (*step)(void); // At each call and backward branch.
  // In place of class_initialize, also for a class that is initialised already.
  void (*initialize)(Class *class);
  // `holder` is the owner's mirror for a static field.
  void (*access_field)(const Field *field, Object *holder, bool is_write);
  // With the arguments as a frame holds them: a long or double takes two places.
  void (*call_native)(const Method *method, const Value *slots);
  void (*allocate_array)(size_t element_count);
  const Object *stop; // An Error that no handler catches.
} Watcher;

extern const Watcher *interpreter_watcher;

// Only while no Java code is running, in a VM that never collects.
void interpreter_watch(const Watcher *watcher);
