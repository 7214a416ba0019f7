// Records are how C frames take part in collections and exceptions. Each lives in the frame that it speaks for, and
// they are chained from the thread, innermost first. Compiled frames need none: the site table describes them.
#pragma once

#include "runtime/base/arena.h"
#include "runtime/thread/thread.h"

typedef enum : uint8_t {
  RECORD_ROOT,        // `data` is the address of `count` object pointers.
  RECORD_CLEANUP,     // `cleanup(data)` runs when the scope ends, by return or by a throw.
  RECORD_CATCH,       // A throw ends here: `data` is a JumpBuffer.
  RECORD_INTERPRETER, // As RECORD_CATCH, and the record starts an interpreter activation.
  RECORD_FOREIGN,     // Foreign code called this frame. Walks go on at the frame `data`, or end if that is null.
} RecordKind;

typedef struct StackRecord {
  struct StackRecord *outer;
  RecordKind kind;
  uint32_t count;
  void *data;
  void (*cleanup)(void *data);
} StackRecord;

static inline void record_push(StackRecord *record) {
  record->outer = current_thread->records;
  current_thread->records = record;
}

static inline void record_pop(StackRecord *record) {
  current_thread->records = record->outer;
  if (record->kind == RECORD_CLEANUP) record->cleanup(record->data);
}

#define SCOPED_RECORD_NAMED(name, ...)                                   \
  __attribute__((cleanup(record_pop))) StackRecord name = {__VA_ARGS__}; \
  record_push(&name)
#define SCOPED_RECORD(...) SCOPED_RECORD_NAMED(UNIQUE(record_), __VA_ARGS__)

// Until the scope ends, collections keep this local variable's object alive and update the variable. Root a variable
// once. Beware of `f(rooted, allocating())`, where C may read `rooted` first.
#define ROOT(variable) SCOPED_RECORD(.kind = RECORD_ROOT, .count = 1, .data = (void *)&(variable))
#define ROOT_ARRAY(pointers, length) SCOPED_RECORD(.kind = RECORD_ROOT, .count = (length), .data = (void *)(pointers))

// Calls `function(pointer)` when the scope ends, also by a throw. The function must not collect or throw.
#define DEFER(function, pointer) \
  SCOPED_RECORD(.kind = RECORD_CLEANUP, .data = (void *)(pointer), .cleanup = (void (*)(void *))(function))

// Declares an arena that is freed when the scope ends.
#define SCOPED_ARENA(name) \
  Arena name = {0};        \
  DEFER(arena_free, &name)

// Holds a VmLock until the scope ends.
#define SCOPED_LOCK(lock) \
  vm_lock(lock);          \
  DEFER(vm_unlock, lock)
