// The layout of objects, and access to their fields.
// - A raw Object pointer is stale after any call that can allocate, block or run Java code: see ROOT.
// - Every store of a reference into an object goes through a function here, which marks the card.
#pragma once

#include "runtime/arch/fence.h"
#include "runtime/base/address_space.h"
#include "runtime/base/base.h"

// A compressed reference. Null is 0.
typedef uint32_t Ref;

enum {
  STATUS_LOCK_MASK = 3,
  STATUS_UNLOCKED = 0,
  STATUS_THIN = 1,      // Held by the thread that has the object on its lock stack.
  STATUS_INFLATED = 2,  // Its monitor is in the side table.
  STATUS_BIASED = 3,    // A thread's number stands in place of the hash: see bias.h.
  STATUS_FORWARDED = 4, // Only during a collection.
  STATUS_AGE_SHIFT = 3,
  STATUS_AGE_MASK = 15 << STATUS_AGE_SHIFT,
  STATUS_HASH_SHIFT = 7, // The identity hash, or 0 before it is first asked for.
};

struct Object {
  LowAddress class;
  uint32_t status;
};

// Elements start at the first offset after the length that is aligned for them.
#define ARRAY_OF(type) \
  struct {             \
    Object header;     \
    jint length;       \
    type elements[];   \
  }
typedef ARRAY_OF(jbyte) ByteArray;
typedef ARRAY_OF(jchar) CharArray;
typedef ARRAY_OF(jshort) ShortArray;
typedef ARRAY_OF(jint) IntArray;
typedef ARRAY_OF(jlong) LongArray;
typedef ARRAY_OF(jfloat) FloatArray;
typedef ARRAY_OF(jdouble) DoubleArray;
typedef ARRAY_OF(Ref) RefArray;

enum { OBJECT_ALIGNMENT = 8, ARRAY_LENGTH_OFFSET = 8, CARD_CLEAN = 0, CARD_DIRTY = 1 };

// A java.lang.Class object. The declared fields of java.lang.Class follow this prefix. After them come the static
// fields of the class that it stands for: `static_ref_count` references, starting at the instance size, then the
// primitives.
typedef struct {
  Object header;
  LowAddress reflected; // The Class that it stands for.
  uint32_t size;        // Of the whole object, in bytes.
  uint32_t static_ref_count;
  Ref constants; // An Object[] of what the class's resolved constants refer to, or null. In the reference map.
} Mirror;

static inline Object *ref_decode(Ref ref) { return (Object *)((uintptr_t)ref << REF_SHIFT); }
static inline Ref ref_encode(const void *object) { return (Ref)((uintptr_t)object >> REF_SHIFT); }

static inline Class *object_class(const void *object) { return low_pointer(((const Object *)object)->class); }
static inline jint array_length(const void *array) { return ((const ByteArray *)array)->length; }
static inline uint32_t array_base_offset(unsigned element_shift) { return element_shift == 3 ? 16 : 12; }

static inline uint8_t *card_of(const void *slot) {
  return (uint8_t *)CARD_TABLE_ADDRESS + ((uintptr_t)slot >> CARD_SHIFT);
}

static inline void ref_store(Ref *slot, const void *value) {
  store_fence();
  *slot = ref_encode(value);
  *card_of(slot) = CARD_DIRTY;
}

// The primitive field at `offset`, as an lvalue.
#define FIELD_AT(type, object, offset) (*(type *)((char *)(object) + (offset)))

// These yield `void *`, so that the result converts to the array types.
static inline void *get_ref(const void *object, size_t offset) { return ref_decode(FIELD_AT(Ref, object, offset)); }
static inline void set_ref(void *object, size_t offset, const void *value) {
  ref_store(&FIELD_AT(Ref, object, offset), value);
}
static inline void *array_get(const RefArray *array, jint index) { return ref_decode(array->elements[index]); }
static inline void array_set(RefArray *array, jint index, const void *value) {
  ref_store(&array->elements[index], value);
}

// How a collector sees a root: `visit` gets a non-null object and returns its address from now on.
// One pass over the roots shows each slot exactly once.
typedef struct RootVisitor {
  Object *(*visit)(struct RootVisitor *visitor, Object *object);
} RootVisitor;

static inline void visit_pointer(RootVisitor *visitor, Object **slot) {
  if (*slot) *slot = visitor->visit(visitor, *slot);
}
static inline void visit_ref(RootVisitor *visitor, Ref *slot) {
  if (*slot) *slot = ref_encode(visitor->visit(visitor, ref_decode(*slot)));
}
