// The handlers for fields and array elements.
#include "runtime/class/resolve.h"
#include "runtime/interp/handlers.h"
#include "runtime/stack/throw.h"

HANDLER(op_null_pointer) {
  frame->pc = pc;
  throw_null_pointer();
}

// Columns: name, the type in memory, the slot's bits for the stored value x, and what to store for the slot x.
#define STORAGE(X)                 \
  X(boolean, jboolean, x, x.i & 1) \
  X(byte, jbyte, x, x.i)           \
  X(char, jchar, x, x.i)           \
  X(short, jshort, x, x.i)         \
  X(int, jint, x, x.i)             \
  X(long, jlong, x, x.j)           \
  X(reference, Ref, (uintptr_t)ref_decode(x), ref_encode(x.l))

#define AS_ACCESSORS(name, type, loaded, stored)                                         \
  static inline jlong load_##name(void *at, int order) {                                 \
    type x = __atomic_load_n((type *)at, order);                                         \
    return (jlong)(loaded);                                                              \
  }                                                                                      \
  static inline void store_##name(void *at, Value x, int order) {                        \
    bool is_reference = __builtin_types_compatible_p(type, Ref);                         \
    /* Whoever finds an object through a race still sees its header and final fields. */ \
    if (is_reference) __atomic_thread_fence(__ATOMIC_RELEASE);                           \
    __atomic_store_n((type *)at, (type)(stored), order);                                 \
    if (is_reference) *card_of(at) = CARD_DIRTY;                                         \
  }
STORAGE(AS_ACCESSORS)

// Fields: `a` is the value, `b` the object's slot or the Class, and `c` the offset.

#define INSTANCE_HOLDER()           \
  char *holder = (char *)SLOT(b).l; \
  if (UNLIKELY(!holder)) GO(op_null_pointer)
#define STATIC_HOLDER() char *holder = (char *)class_mirror(low_pointer((LowAddress)pc->b))

#define FIELD_HANDLERS(name, variant, HOLDER, order) \
  static HANDLER(op_get_##variant##_##name) {        \
    HOLDER();                                        \
    SLOT(a).j = load_##name(holder + pc->c, order);  \
    NEXT();                                          \
  }                                                  \
  static HANDLER(op_put_##variant##_##name) {        \
    HOLDER();                                        \
    store_##name(holder + pc->c, SLOT(a), order);    \
    NEXT();                                          \
  }
#define AS_FIELD_HANDLERS(name, type, loaded, stored)                    \
  FIELD_HANDLERS(name, static, STATIC_HOLDER, __ATOMIC_RELAXED)          \
  FIELD_HANDLERS(name, field, INSTANCE_HOLDER, __ATOMIC_RELAXED)         \
  FIELD_HANDLERS(name, volatile_static, STATIC_HOLDER, __ATOMIC_SEQ_CST) \
  FIELD_HANDLERS(name, volatile_field, INSTANCE_HOLDER, __ATOMIC_SEQ_CST)
STORAGE(AS_FIELD_HANDLERS)

static Handler *field_handler(const Field *field, uint8_t opcode) {
#define AS_ROW(name, type, loaded, stored)                                                      \
  {{op_get_static_##name, op_put_static_##name, op_get_field_##name, op_put_field_##name},      \
   {op_get_volatile_static_##name, op_put_volatile_static_##name, op_get_volatile_field_##name, \
    op_put_volatile_field_##name}},
  static Handler *const handlers[][2][4] = {STORAGE(AS_ROW)};
  static const uint8_t rows[] = {['Z'] = 0, ['B'] = 1, ['C'] = 2, ['S'] = 3, ['I'] = 4,
                                 ['F'] = 4, ['J'] = 5, ['D'] = 5, ['L'] = 6};
  return handlers[rows[(uint8_t)field->kind]][(field->access & ACC_VOLATILE) != 0][opcode - OP_GETSTATIC];
}

HANDLER(op_link_field) {
  Instruction instruction = stop_at(frame, pc);
  const Field *field = resolve_field(frame->body->method, instruction.index, instruction.opcode);
  Handler *handler = field_handler(field, instruction.opcode);
  pc->c = (int32_t)field->offset;
  if (field->access & ACC_STATIC) {
    initialize_for_instruction(field->owner);
    pc->b = (int32_t)low_address(field->owner);
    op_link_if_initialized(pc, handler, field->owner);
  } else if (!interpreter_watcher) {
    op_link(pc, handler);
  }
  if (UNLIKELY(interpreter_watcher)) {
    Object *holder = field->access & ACC_STATIC ? class_mirror(field->owner) : SLOT(b).l;
    bool is_write = instruction.opcode == OP_PUTSTATIC || instruction.opcode == OP_PUTFIELD;
    if (holder) interpreter_watcher->access_field(field, holder, is_write);
  }
  GO(handler);
}

// Arrays.

HANDLER(op_array_length) {
  if (UNLIKELY(!SLOT(b).l)) GO(op_null_pointer);
  SLOT(a).j = array_length(SLOT(b).l);
  NEXT();
}

static HANDLER(op_out_of_bounds) {
  frame->pc = pc;
  throw_index_out_of_bounds(SLOT(c).i, array_length(SLOT(b).l));
}

// Declares `array` and `element`.
#define FIND_ELEMENT(type)                                                    \
  Object *array = SLOT(b).l;                                                  \
  uint32_t index = (uint32_t)SLOT(c).i;                                       \
  if (UNLIKELY(!array)) GO(op_null_pointer);                                  \
  if (UNLIKELY(index >= (uint32_t)array_length(array))) GO(op_out_of_bounds); \
  void *element = &((ARRAY_OF(type) *)array)->elements[index]

#define ELEMENT_LOAD(name, type)                        \
  static HANDLER(op_load_##name) {                      \
    FIND_ELEMENT(type);                                 \
    SLOT(a).j = load_##name(element, __ATOMIC_RELAXED); \
    NEXT();                                             \
  }
#define ELEMENT_STORE(name, type)                     \
  static HANDLER(op_store_##name) {                   \
    FIND_ELEMENT(type);                               \
    store_##name(element, SLOT(a), __ATOMIC_RELAXED); \
    NEXT();                                           \
  }
ELEMENT_LOAD(byte, jbyte)
ELEMENT_LOAD(char, jchar)
ELEMENT_LOAD(short, jshort)
ELEMENT_LOAD(int, jint)
ELEMENT_LOAD(long, jlong)
ELEMENT_LOAD(reference, Ref)
ELEMENT_STORE(short, jshort)
ELEMENT_STORE(int, jint)
ELEMENT_STORE(long, jlong)

static HANDLER(op_store_byte) {
  FIND_ELEMENT(jbyte);
  if (class_element(object_class(array))->primitive == 'Z')
    store_boolean(element, SLOT(a), __ATOMIC_RELAXED);
  else
    store_byte(element, SLOT(a), __ATOMIC_RELAXED);
  NEXT();
}

static HANDLER(op_store_reference_slow) {
  RefArray *array = (RefArray *)SLOT(b).l;
  const Class *stored = object_class(SLOT(a).l);
  frame->pc = pc;
  if (!class_is_subtype(stored, class_element(object_class(array)))) throw_array_store(stored);
  store_reference(&array->elements[SLOT(c).i], SLOT(a), __ATOMIC_RELAXED);
  NEXT();
}

static HANDLER(op_store_reference) {
  FIND_ELEMENT(Ref);
  Value value = SLOT(a);
  if (value.l && !is_plainly_subtype(object_class(value.l), class_element(object_class(array))))
    GO(op_store_reference_slow);
  store_reference(element, value, __ATOMIC_RELAXED);
  NEXT();
}

Handler *const array_handlers[OPCODE_COUNT] = {
    [OP_IALOAD] = op_load_int,         [OP_LALOAD] = op_load_long,      [OP_FALOAD] = op_load_int,
    [OP_DALOAD] = op_load_long,        [OP_AALOAD] = op_load_reference, [OP_BALOAD] = op_load_byte,
    [OP_CALOAD] = op_load_char,        [OP_SALOAD] = op_load_short,     [OP_IASTORE] = op_store_int,
    [OP_LASTORE] = op_store_long,      [OP_FASTORE] = op_store_int,     [OP_DASTORE] = op_store_long,
    [OP_AASTORE] = op_store_reference, [OP_BASTORE] = op_store_byte,    [OP_CASTORE] = op_store_short,
    [OP_SASTORE] = op_store_short,
};
