// Types and macros that every part of the runtime and the compiler uses.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint8_t jboolean;
typedef int8_t jbyte;
typedef uint16_t jchar;
typedef int16_t jshort;
typedef int32_t jint;
typedef int64_t jlong;
typedef float jfloat;
typedef double jdouble;

typedef struct Class Class;
typedef struct Field Field;
typedef struct Loader Loader;
typedef struct Method Method;
typedef struct Object Object;
typedef struct Thread Thread;

// One Java value. Types narrower than int are held widened in `i`.
typedef union {
  jlong j;
  jint i;
  jfloat f;
  jdouble d;
  Object *l;
} Value;

// Borrowed bytes. `data` is null for "absent".
typedef struct {
  const uint8_t *data;
  size_t size;
} Bytes;

// Machine code and class metadata lie below 2 GB, so their addresses fit in 32 bits.
typedef uint32_t LowAddress;

static inline LowAddress low_address(const void *pointer) { return (LowAddress)(uintptr_t)pointer; }
static inline void *low_pointer(LowAddress address) { return (void *)(uintptr_t)address; }

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define PASTE_EXPANDED(a, b) a##b
#define PASTE(a, b) PASTE_EXPANDED(a, b)
#define UNIQUE(prefix) PASTE(prefix, __COUNTER__)

// `alignment` is a power of two.
static inline size_t align_up(size_t value, size_t alignment) { return (value + alignment - 1) & ~(alignment - 1); }

// FNV-1a. Hashes are stored in binaries, so they depend on nothing but the text.
#define HASH_SEED 2166136261U
static inline uint32_t hash_text(uint32_t hash, const char *text) {
  for (; *text; text++) hash = (hash ^ (uint8_t)*text) * 16777619U;
  return hash;
}

// Reports a broken invariant of our own, and aborts. Never used for bad input.
_Noreturn void fatal(const char *format, ...) PRINTF(1);

// Zeroed or resized C memory. These end the process when there is none.
void *must_allocate(size_t size);
void *must_reallocate(void *memory, size_t size);

// A growable array in C memory, empty when zeroed: `VECTOR(int) numbers = {0};`. Free `items`.
#define VECTOR(type)   \
  struct {             \
    type *items;       \
    uint32_t count;    \
    uint32_t capacity; \
  }

#define VECTOR_PUSH(vector, ...)                                                                      \
  do {                                                                                                \
    __auto_type pushed_to_ = (vector);                                                                \
    __typeof__(*pushed_to_->items) pushed_ = (__VA_ARGS__);                                           \
    if (pushed_to_->count == pushed_to_->capacity) {                                                  \
      pushed_to_->capacity = pushed_to_->capacity ? 2 * pushed_to_->capacity : 8;                     \
      pushed_to_->items = must_reallocate(pushed_to_->items, pushed_to_->capacity * sizeof(pushed_)); \
    }                                                                                                 \
    pushed_to_->items[pushed_to_->count++] = pushed_;                                                 \
  } while (0)

// Declares `item`, which points to each element in turn. The body must not push to the vector.
#define VECTOR_EACH(item, vector) \
  for (__typeof__(*(vector)->items) *item = (vector)->items; item && item < (vector)->items + (vector)->count; item++)
