// The handlers for constants, allocation, type tests, athrow and monitors. Once linked, `c` is a Class.
#include "runtime/class/loader.h"
#include "runtime/class/resolve.h"
#include "runtime/heap/heap.h"
#include "runtime/interp/dynamic.h"
#include "runtime/interp/handlers.h"
#include "runtime/stack/throw.h"
#include "runtime/thread/monitor.h"
#include "runtime/vm/image.h"

static inline Class *op_class(const Op *op) { return low_pointer((LowAddress)op->c); }
static inline void op_set_class(Op *op, const Class *class) { op->c = (int32_t)low_address(class); }
static inline Class *frame_class(const Frame *frame) { return frame->body->method->owner; }

static HANDLER(op_mirror) {
  SLOT(a).l = class_mirror(op_class(pc));
  NEXT();
}

static HANDLER(op_string) {
  frame->pc = pc;
  Object *string = resolve_string(op_class(pc), (uint16_t)pc->b);
  SLOT(a).l = string;
  NEXT();
}

static HANDLER(op_kept) {
  SLOT(a).l = class_kept(op_class(pc), (uint32_t)pc->b);
  NEXT();
}

static Handler *link_constant(Op *op, Class *class, uint16_t index) {
  const ClassFile *file = class_members(class)->file;
  switch (file->constants[index].tag) {
  case CONSTANT_CLASS: op_set_class(op, resolve_class(class, index)); return op_mirror;
  case CONSTANT_STRING: {
    Object *string = resolve_string(class, index);
    if (image_contains(string)) {
      op->pointer = string;
      return op_constant;
    }
    op->b = index;
    op_set_class(op, class);
    return op_string;
  }
  default: {
    const Linkage *linkage = link_dynamic_constant(class, index);
    if (!linkage->has_object) {
      op->constant = linkage->primitive.j;
      return op_constant;
    }
    op->b = (int32_t)linkage->object;
    op_set_class(op, class);
    return op_kept;
  }
  }
}

HANDLER(op_link_constant) {
  uint16_t index = stop_at(frame, pc).index;
  op_link(pc, link_constant(pc, frame_class(frame), index));
  DISPATCH();
}

static HANDLER(op_new_slow) {
  frame->pc = pc;
  Object *object = heap_new(op_class(pc));
  SLOT(a).l = object;
  NEXT();
}

static HANDLER(op_new) {
  Object *object = (Object *)thread->allocation_top;
  size_t size = op_class(pc)->instance_size;
  if (UNLIKELY((uintptr_t)object + size > (uintptr_t)thread->allocation_end)) GO(op_new_slow);
  thread->allocation_top += size;
  object->class = (LowAddress)pc->c;
  SLOT(a).l = object;
  NEXT();
}

static void require_instantiable(const Class *class) {
  if (!(class->access & (ACC_ABSTRACT | ACC_INTERFACE))) return;
  SCOPED_ARENA(arena);
  throw_new("java/lang/InstantiationError", "%s", class_external_name(&arena, class));
}

HANDLER(op_link_new) {
  Class *class = resolve_class(frame_class(frame), stop_at(frame, pc).index);
  require_instantiable(class);
  initialize_for_instruction(class);
  op_set_class(pc, class);
  op_link_if_initialized(pc, op_new, class);
  GO(op_new);
}

static HANDLER(op_new_array) {
  frame->pc = pc;
  Object *array = heap_new_array(op_class(pc), SLOT(b).i);
  SLOT(a).l = array;
  NEXT();
}

HANDLER(op_link_new_array) {
  Instruction instruction = stop_at(frame, pc);
  Class *element = instruction.opcode == OP_NEWARRAY ? class_primitive(newarray_kind(instruction.value))
                                                     : resolve_class(frame_class(frame), instruction.index);
  op_set_class(pc, class_array_of(element));
  if (UNLIKELY(interpreter_watcher))
    interpreter_watcher->allocate_array((uint32_t)SLOT(b).i);
  else
    op_link(pc, op_new_array);
  GO(op_new_array);
}

static Object *new_multi_array(Class *class, unsigned dimensions, const Value *operands) {
  jint lengths[UINT8_MAX];
  for (unsigned i = 0; i < dimensions; i++) lengths[i] = operands[i].i;
  for (size_t i = 0, count = 1; UNLIKELY(interpreter_watcher) && i < dimensions; i++)
    interpreter_watcher->allocate_array(count *= (uint32_t)lengths[i]);
  return heap_new_multi_array(class, dimensions, lengths);
}

HANDLER(op_new_multi_array) {
  Instruction instruction = stop_at(frame, pc);
  Object *array =
      new_multi_array(resolve_class(frame_class(frame), instruction.index), (unsigned)instruction.value, &SLOT(a));
  SLOT(a).l = array;
  NEXT();
}

static HANDLER(op_check_cast_slow) {
  const Class *class = object_class(SLOT(b).l);
  frame->pc = pc;
  if (!class_is_subtype(class, op_class(pc))) throw_class_cast(class, op_class(pc));
  GO(op_move);
}

static HANDLER(op_check_cast) {
  Object *object = SLOT(b).l;
  if (object && !is_plainly_subtype(object_class(object), op_class(pc))) GO(op_check_cast_slow);
  SLOT(a).l = object;
  NEXT();
}

static HANDLER(op_instance_of) {
  SLOT(a).j = object_is_instance(SLOT(b).l, op_class(pc));
  NEXT();
}

// For a target that the display alone decides.
static HANDLER(op_instance_of_class) {
  SLOT(a).j = SLOT(b).l && is_plainly_subtype(object_class(SLOT(b).l), op_class(pc));
  NEXT();
}

HANDLER(op_link_type_test) {
  // Null passes a cast and is no instance, and neither resolves the class.
  if (!SLOT(b).l) GO(op_move);
  Instruction instruction = stop_at(frame, pc);
  Class *class = resolve_class(frame_class(frame), instruction.index);
  bool in_display = !class_is_interface(class) && !class_is_array(class) && class->depth < DISPLAY_SIZE;
  op_set_class(pc, class);
  if (instruction.opcode == OP_CHECKCAST)
    op_link(pc, op_check_cast);
  else
    op_link(pc, in_display ? op_instance_of_class : op_instance_of);
  DISPATCH();
}

HANDLER(op_throw) {
  frame->pc = pc;
  REQUIRE_NON_NULL(SLOT(a).l);
  throw_object(SLOT(a).l);
}

// Locking is structured: a frame releases only the monitors that it took, and all of them.

static void take_lock(InterpreterStack *stack, Object *object, bool of_method) {
  ROOT(object);
  monitor_enter(object);
  VECTOR_PUSH(&stack->locks, (HeldLock){object, stack_offset(stack, stack->top), of_method});
}

// Releases the top frame's latest lock on `object`, or for null the lock of its method.
static bool release_lock(InterpreterStack *stack, const Object *object) {
  HeldLock *locks = stack->locks.items;
  for (uint32_t i = stack->locks.count; i-- > 0 && locks[i].frame == stack_offset(stack, stack->top);) {
    if (object ? locks[i].object != object : !locks[i].of_method) continue;
    bool released = monitor_exit(locks[i].object);
    for (stack->locks.count--; i < stack->locks.count; i++) locks[i] = locks[i + 1];
    return released;
  }
  return false;
}

static bool frame_holds_lock(const InterpreterStack *stack) {
  return stack->locks.count && stack->locks.items[stack->locks.count - 1].frame == stack_offset(stack, stack->top);
}

bool release_frame_locks(InterpreterStack *stack) {
  bool structured = true;
  while (frame_holds_lock(stack)) {
    const HeldLock *lock = &stack->locks.items[--stack->locks.count];
    monitor_exit(lock->object);
    structured &= lock->of_method;
  }
  return structured;
}

HANDLER(op_monitor_enter) {
  frame->pc = pc;
  REQUIRE_NON_NULL(SLOT(a).l);
  take_lock(stack, SLOT(a).l, false);
  NEXT();
}

HANDLER(op_monitor_exit) {
  frame->pc = pc;
  REQUIRE_NON_NULL(SLOT(a).l);
  if (!release_lock(stack, SLOT(a).l)) throw_not_monitor_owner();
  NEXT();
}

HANDLER(op_lock_method) {
  const Method *method = frame->body->method;
  frame->pc = pc;
  take_lock(stack, method->access & ACC_STATIC ? class_mirror(method->owner) : fp[0].l, true);
  NEXT();
}

// Precedes each return of a method that takes locks.
HANDLER(op_unlock_method) {
  frame->pc = pc;
  bool synchronized = frame->body->method->access & ACC_SYNCHRONIZED;
  if ((synchronized && !release_lock(stack, NULL)) || frame_holds_lock(stack)) throw_not_monitor_owner();
  NEXT();
}
