// Makes objects out of the memory that the collector hands out.
#include "runtime/heap/heap.h"

#include "runtime/gc/collector.h"
#include "runtime/heap/layout.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/stack/throw.h"
#include "runtime/thread/bias.h"
#include "runtime/vm/image.h"
#include "runtime/vm/limits.h"
#include "runtime/vm/options.h"

#include <string.h>
#include <sys/param.h>

enum {
  // A thread's buffers double from the one size to the other, so that idle threads waste little.
  FIRST_BUFFER_SIZE = 2 << 10,
  FULL_BUFFER_SIZE = 32 << 10,
  LARGEST_BUFFERED_OBJECT = FULL_BUFFER_SIZE / 8,
  LONGEST_ARRAY = INT32_MAX - 2, // As in HotSpot.
};

#define TOO_LONG "Requested array size exceeds VM limit"

// Thrown when there is no room even for a new error.
static Object **spare_error;

static void end_out_of_memory(Thread *thread) { thread->out_of_memory = false; }

static _Noreturn void throw_out_of_memory(void) {
  limits_note_out_of_memory("Java heap space");
  Thread *thread = current_thread;
  if (thread->out_of_memory) {
    if (!spare_error) fatal("the heap has no room for an OutOfMemoryError");
    throw_object(*spare_error);
  }
  thread->out_of_memory = true;
  DEFER(end_out_of_memory, thread);
  if (!__atomic_load_n(&spare_error, __ATOMIC_ACQUIRE)) {
    // Left unconstructed, a Throwable takes no stack trace, cause or suppressed exception, so it can be shared.
    Object **error = global_root_new(heap_new(CLASS("java/lang/OutOfMemoryError")), false);
    __atomic_store_n(&spare_error, error, __ATOMIC_RELEASE);
    Object *message = string_new("Java heap space");
    set_ref(*error, FIELD("java/lang/Throwable", "detailMessage"), message);
  }
  throw_new("java/lang/OutOfMemoryError", "Java heap space");
}

static bool is_buffered(size_t size) {
  if (vm_options.pretenure_size && size >= vm_options.pretenure_size) return false;
  return size <= LARGEST_BUFFERED_OBJECT && !vm_options.collect_every;
}

[[gnu::noinline]] static void *allocate_slowly(Thread *thread, size_t size) {
  size_t wanted = size;
  if (is_buffered(size)) {
    thread->buffer_size = MIN(MAX(2 * thread->buffer_size, FIRST_BUFFER_SIZE), FULL_BUFFER_SIZE);
    wanted = MAX(size, thread->buffer_size);
  }
  Chunk chunk = collector_allocate(size, wanted);
  if (!chunk.start) throw_out_of_memory();
  if (chunk.size > size) {
    thread->allocation_top = chunk.start + size;
    thread->allocation_end = chunk.start + chunk.size;
  }
  return chunk.start;
}

static inline void *allocate(const Class *class, size_t size) {
  Thread *thread = current_thread;
  Object *object = (Object *)thread->allocation_top;
  if (LIKELY(size <= (size_t)(thread->allocation_end - thread->allocation_top)))
    thread->allocation_top += size;
  else
    object = allocate_slowly(thread, size);
  object->class = low_address(class);
  return object;
}

void *heap_new(Class *class) { return allocate(class, class->instance_size); }

static void check_length(jint length) {
  if (UNLIKELY(length < 0)) throw_new("java/lang/NegativeArraySizeException", "%d", length);
}

void *heap_new_array(Class *array_class, jint length) {
  check_length(length);
  if (UNLIKELY(length > LONGEST_ARRAY)) {
    limits_note_out_of_memory(TOO_LONG);
    throw_new("java/lang/OutOfMemoryError", TOO_LONG);
  }
  ByteArray *array = allocate(array_class, array_size(array_class, length));
  array->length = length;
  return array;
}

static void *new_nested_arrays(Class *array_class, unsigned dimensions, const jint *lengths) {
  RefArray *array = heap_new_array(array_class, lengths[0]);
  if (dimensions == 1) return array;
  ROOT(array);
  for (jint i = 0; i < lengths[0]; i++) {
    void *element = new_nested_arrays(class_element(array_class), dimensions - 1, lengths + 1);
    array_set(array, i, element);
  }
  return array;
}

void *heap_new_multi_array(Class *array_class, unsigned dimensions, const jint *lengths) {
  for (unsigned i = 0; i < dimensions; i++) check_length(lengths[i]);
  return new_nested_arrays(array_class, dimensions, lengths);
}

Mirror *heap_new_mirror(Class *class_class, uint32_t size) {
  Mirror *mirror = allocate(class_class, align_up(size, OBJECT_ALIGNMENT));
  mirror->size = size;
  return mirror;
}

void *heap_clone(Object *object) {
  ROOT(object);
  const Class *class = object_class(object);
  size_t size = layout_size(object, class);
  Object *copy = allocate(class, size);
  memcpy(copy + 1, object + 1, size - sizeof(Object));
  if (UNLIKELY(class->flags & CLASS_HAS_FINALIZER)) {
    ROOT(copy);
    call_java(METHOD("java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V"), copy);
  }
  return copy;
}

size_t object_size(const Object *object) { return layout_size(object, object_class(object)); }

// Xorshift, from a seed of the thread's own. A binary does not repeat the sequence that its image was built with.
static uint32_t next_hash(Thread *thread) {
  static uint32_t seeds;
  uint32_t state = thread->hash_state;
  if (!state) state = (2 * __atomic_add_fetch(&seeds, 1, __ATOMIC_RELAXED) + (vm_image != NULL)) * 0x9E3779B1U;
  do {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
  } while (!(state >> STATUS_HASH_SHIFT));
  thread->hash_state = state;
  return state >> STATUS_HASH_SHIFT;
}

static bool is_biased(uint32_t status) { return (status & STATUS_LOCK_MASK) == STATUS_BIASED; }

[[gnu::noinline]] static jint assign_hash(Object *object) {
  for (;;) {
    uint32_t status = __atomic_load_n(&object->status, __ATOMIC_RELAXED);
    if (is_biased(status)) {
      bias_remove(object);
      continue;
    }
    if (status >> STATUS_HASH_SHIFT) return (jint)(status >> STATUS_HASH_SHIFT);
    uint32_t hashed = status | next_hash(current_thread) << STATUS_HASH_SHIFT;
    if (multithreaded)
      __atomic_compare_exchange_n(&object->status, &status, hashed, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    else
      object->status = hashed;
  }
}

jint object_identity_hash(Object *object) {
  uint32_t status = __atomic_load_n(&object->status, __ATOMIC_RELAXED);
  return LIKELY(status >> STATUS_HASH_SHIFT && !is_biased(status)) ? (jint)(status >> STATUS_HASH_SHIFT)
                                                                   : assign_hash(object);
}

void heap_mark_cards(const Ref *first, size_t count) {
  if (!count) return;
  uint8_t *card = card_of(first), *last = card_of(first + count - 1);
  *card = CARD_DIRTY;
  if (last > card) memset(card + 1, CARD_DIRTY, last - card);
}
