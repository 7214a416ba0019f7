// Allocation, and the operations on objects of any class.
// - A function that allocates may collect, and throws OutOfMemoryError rather than return null.
// - A thread's allocation buffer is zeroed when it is handed out, so allocating writes only the header.
// - Stores into a new object need no card mark until the thread next allocates, polls or blocks.
#pragma once

#include "runtime/heap/object.h"

// Reserves the heap and the card table by `vm_options`. Touches no page.
void heap_start(void);

// These do not initialise the class. A negative length throws NegativeArraySizeException.
void *heap_new(Class *class);
void *heap_new_array(Class *array_class, jint length);
void *heap_new_multi_array(Class *array_class, unsigned dimensions, const jint *lengths);
// With its class and `size` set.
Mirror *heap_new_mirror(Class *class_class, uint32_t size);
// A shallow copy, which does not check for Cloneable.
void *heap_clone(Object *object);

// In bytes, aligned.
size_t object_size(const Object *object);
// Never collects.
jint object_identity_hash(Object *object);

// System.arraycopy, with all its checks.
void array_copy(Object *source, jint source_at, Object *target, jint target_at, jint count);
// Marks the cards of references that were copied without barriers.
void heap_mark_cards(const Ref *first, size_t count);

// For the compiler's VM, before heap_start: no object ever moves or dies, and the heap is as large as it can be.
void heap_never_collect(void);

// At a safepoint: shows each strongly reachable object outside the image. `visit` must not allocate.
void heap_each_object(void (*visit)(Object *object, void *context), void *context);

// A full collection, as System.gc asks for.
void heap_collect(void);

// In bytes, as Runtime reports them. Asking may collect.
typedef struct {
  size_t used, committed;
} HeapUsage;
HeapUsage heap_usage(void);
size_t heap_maximum(void);

typedef struct {
  jlong count, nanos;
  // Of the last one.
  jlong start, end; // Values of monotonic_nanos.
  HeapUsage before, after;
  bool was_requested; // And not forced by an allocation.
} CollectionTotals;

// Collections write this at their safepoints.
typedef struct {
  CollectionTotals collections[2]; // Young, then full.
  HeapUsage peak, after_last;      // The peak is that of the usage before each collection.
  uint32_t event;                  // Of park.h: each collection signals it.
} HeapHistory;
extern HeapHistory heap_history;

// A slot outside the heap that a collector updates. A weak one is cleared when nothing else reaches its object.
// Neither function collects.
Object **global_root_new(void *object, bool weak);
void global_root_free(Object **root);
void global_roots_visit(RootVisitor *visitor, bool weak);
