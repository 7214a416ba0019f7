// Unsafe's loads, stores and atomic updates. An address is an object and an offset, or null and an absolute address.
#include "runtime/class/native.h"
#include "runtime/heap/object.h"

#include <string.h>

#define UNSAFE(name, descriptor, function) \
  NATIVE("jdk/internal/misc/Unsafe", name, descriptor, function, NATIVE_LEAF | NATIVE_PURE)
#define PLACE "Ljava/lang/Object;J"
#define REFERENCE "Ljava/lang/Object;"

static inline void *place(const Object *base, jlong offset) { return (void *)((uintptr_t)base + (uintptr_t)offset); }

// For RISC-V, clang would access single bytes and so tear an aligned value. Linux completes an access that is not.
#ifdef __riscv
#define AS_IF_ALIGNED(value) __builtin_assume_aligned(place(base, offset), sizeof(value))
#else
#define AS_IF_ALIGNED(value) place(base, offset)
#endif

// Plain accesses need not be aligned. `stored` is the type in memory, and `type` that of the Java value.
#define ACCESSORS(Name, type, stored, letter)                                           \
  static type get##Name(Object *, Object *base, jlong offset) {                         \
    stored value;                                                                       \
    memcpy(&value, AS_IF_ALIGNED(value), sizeof value);                                 \
    return value;                                                                       \
  }                                                                                     \
  static void put##Name(Object *, Object *base, jlong offset, stored value) {           \
    memcpy(AS_IF_ALIGNED(value), &value, sizeof value);                                 \
  }                                                                                     \
  static type get##Name##Volatile(Object *, Object *base, jlong offset) {               \
    stored value;                                                                       \
    __atomic_load((__typeof__(value) *)place(base, offset), &value, __ATOMIC_SEQ_CST);  \
    return value;                                                                       \
  }                                                                                     \
  static void put##Name##Volatile(Object *, Object *base, jlong offset, stored value) { \
    __atomic_store((__typeof__(value) *)place(base, offset), &value, __ATOMIC_SEQ_CST); \
  }                                                                                     \
  UNSAFE("get" #Name, "(" PLACE ")" letter, get##Name);                                 \
  UNSAFE("put" #Name, "(" PLACE letter ")V", put##Name);                                \
  UNSAFE("get" #Name "Volatile", "(" PLACE ")" letter, get##Name##Volatile);            \
  UNSAFE("put" #Name "Volatile", "(" PLACE letter ")V", put##Name##Volatile)

ACCESSORS(Boolean, bool, jboolean, "Z");
ACCESSORS(Byte, jbyte, jbyte, "B");
ACCESSORS(Char, jchar, jchar, "C");
ACCESSORS(Short, jshort, jshort, "S");
ACCESSORS(Int, jint, jint, "I");
ACCESSORS(Long, jlong, jlong, "J");
ACCESSORS(Float, jfloat, jfloat, "F");
ACCESSORS(Double, jdouble, jdouble, "D");

#define COMPARE_EXCHANGE(address, expected, value) \
  __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)

#define ATOMICS(Name, type, letter)                                                                \
  static type exchange##Name(Object *, Object *base, jlong offset, type expected, type value) {    \
    COMPARE_EXCHANGE((__typeof__(value) *)place(base, offset), &expected, value);                  \
    return expected;                                                                               \
  }                                                                                                \
  static jboolean set##Name(Object *self, Object *base, jlong offset, type expected, type value) { \
    return exchange##Name(self, base, offset, expected, value) == expected;                        \
  }                                                                                                \
  UNSAFE("compareAndExchange" #Name, "(" PLACE letter letter ")" letter, exchange##Name);          \
  UNSAFE("compareAndSet" #Name, "(" PLACE letter letter ")Z", set##Name)

ATOMICS(Int, jint, "I");
ATOMICS(Long, jlong, "J");

static Object *get_reference(Object *, Object *base, jlong offset) { return get_ref(base, (size_t)offset); }
UNSAFE("getReference", "(" PLACE ")" REFERENCE, get_reference);

static void put_reference(Object *, Object *base, jlong offset, Object *value) { set_ref(base, (size_t)offset, value); }
UNSAFE("putReference", "(" PLACE REFERENCE ")V", put_reference);

static Object *get_reference_volatile(Object *, Object *base, jlong offset) {
  return ref_decode(__atomic_load_n((Ref *)place(base, offset), __ATOMIC_SEQ_CST));
}
UNSAFE("getReferenceVolatile", "(" PLACE ")" REFERENCE, get_reference_volatile);

static void put_reference_volatile(Object *, Object *base, jlong offset, Object *value) {
  Ref *slot = place(base, offset);
  __atomic_store_n(slot, ref_encode(value), __ATOMIC_SEQ_CST);
  *card_of(slot) = CARD_DIRTY;
}
UNSAFE("putReferenceVolatile", "(" PLACE REFERENCE ")V", put_reference_volatile);

static Object *exchange_reference(Object *, Object *base, jlong offset, Object *expected, Object *value) {
  Ref *slot = place(base, offset);
  Ref found = ref_encode(expected);
  if (COMPARE_EXCHANGE(slot, &found, ref_encode(value))) *card_of(slot) = CARD_DIRTY;
  return ref_decode(found);
}
UNSAFE("compareAndExchangeReference", "(" PLACE REFERENCE REFERENCE ")" REFERENCE, exchange_reference);

static jboolean set_reference(Object *self, Object *base, jlong offset, Object *expected, Object *value) {
  return exchange_reference(self, base, offset, expected, value) == expected;
}
UNSAFE("compareAndSetReference", "(" PLACE REFERENCE REFERENCE ")Z", set_reference);

static void full_fence(Object *) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
UNSAFE("fullFence", "()V", full_fence);

static void set_memory(Object *, Object *base, jlong offset, jlong size, jbyte value) {
  memset(place(base, offset), value, (size_t)size);
}
UNSAFE("setMemory0", "(" PLACE "JB)V", set_memory);

static void copy_memory(Object *, Object *from, jlong from_offset, Object *to, jlong to_offset, jlong size) {
  memmove(place(to, to_offset), place(from, from_offset), (size_t)size);
}
UNSAFE("copyMemory0", "(" PLACE PLACE "J)V", copy_memory);

#define SWAP_ELEMENTS(bits, memory, size)                               \
  for (char *at = (memory); at < (memory) + (size); at += (bits) / 8) { \
    uint##bits##_t element;                                             \
    memcpy(&element, at, sizeof element);                               \
    element = __builtin_bswap##bits(element);                           \
    memcpy(at, &element, sizeof element);                               \
  }

// The caller has checked that elements have 2, 4 or 8 bytes, and that `size` is a whole number of them.
static void copy_swap_memory(Object *self, Object *from, jlong from_offset, Object *to, jlong to_offset, jlong size,
                             jlong element_size) {
  copy_memory(self, from, from_offset, to, to_offset, size);
  char *target = place(to, to_offset);
  switch (element_size) {
  case 2: SWAP_ELEMENTS(16, target, size) break;
  case 4: SWAP_ELEMENTS(32, target, size) break;
  default: SWAP_ELEMENTS(64, target, size) break;
  }
}
UNSAFE("copySwapMemory0", "(" PLACE PLACE "JJ)V", copy_swap_memory);
