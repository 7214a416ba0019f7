// The slow paths of compiled code. compiler/llvm calls these by name.
#include "runtime/vm/compiled_calls.h"
#include "runtime/class/resolve.h"
#include "runtime/classfile/opcodes.h"
#include "runtime/heap/heap.h"
#include "runtime/interp/call.h"
#include "runtime/interp/interpreter.h"
#include "runtime/stack/throw.h"
#include "runtime/thread/mapped_faults.h"
#include "runtime/thread/monitor.h"

static inline Object *fenced(Object *object) {
  store_fence();
  return object;
}

// A new object may be old, and compiled code fills its first bytes without barriers.
static Object *with_cards_marked(Object *object) {
  if (object_class(object)->layout == LAYOUT_PRIMITIVE_ARRAY) return object;
  size_t size = object_size(object);
  heap_mark_cards((const Ref *)object, (size < FRESH_BYTES ? size : FRESH_BYTES) / sizeof(Ref));
  return object;
}

// Code that is compiled for size comes here for every object, so these two try the thread's buffer first.
static inline Object *from_buffer(LowAddress class, size_t size) {
  Thread *thread = current_thread;
  Object *object = (Object *)thread->allocation_top;
  if (UNLIKELY((uintptr_t)object + size > (uintptr_t)thread->allocation_end)) return NULL;
  thread->allocation_top += size;
  object->class = class;
  return object;
}

JAVA_CALL Object *compiled_new(LowAddress class) {
  Object *object = from_buffer(class, ((const Class *)low_pointer(class))->instance_size);
  return fenced(LIKELY(object) ? object : with_cards_marked(heap_new(low_pointer(class))));
}

JAVA_CALL Object *compiled_new_array(LowAddress class, jint length) {
  const Class *metadata = low_pointer(class);
  Object *array =
      from_buffer(class, align_up(metadata->instance_size + ((size_t)(uint32_t)length << metadata->element_shift),
                                  OBJECT_ALIGNMENT));
  if (UNLIKELY(!array)) return fenced(with_cards_marked(heap_new_array(low_pointer(class), length)));
  ((ByteArray *)array)->length = length;
  return fenced(array);
}

JAVA_CALL Object *compiled_new_matrix(LowAddress class, jint rows, jint columns) {
  return fenced(heap_new_multi_array(low_pointer(class), 2, (jint[]){rows, columns}));
}

JAVA_CALL void compiled_register_finalizer(Object *object) {
  call_java(METHOD("java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V"), object);
}

JAVA_CALL void compiled_array_copy(Object *source, jint source_at, Object *target, jint target_at, jint count) {
  array_copy(source, source_at, target, target_at, count);
}

JAVA_CALL void compiled_initialize(LowAddress class) { class_initialize(low_pointer(class)); }

// With -g, each line starts with a call of this. A debugger steps over what it has no lines for.
[[gnu::nodebug]] JAVA_CALL void compiled_mark_line(void) {}

JAVA_CALL void compiled_poll(void) { thread_poll(); }

JAVA_CALL void compiled_monitor_enter(Object *object) { monitor_enter(object); }

JAVA_CALL void compiled_monitor_exit(Object *object) {
  if (!monitor_exit(object)) throw_not_monitor_owner();
}

jint compiled_is_subtype(LowAddress class, LowAddress target) {
  return class_is_subtype(low_pointer(class), low_pointer(target));
}

JAVA_CALL void compiled_check_store(Object *array, Object *value) {
  if (!object_is_instance(value, class_element(object_class(array)))) throw_array_store(object_class(value));
}

JAVA_CALL void compiled_throw(Object *exception) { throw_object(exception); }

JAVA_CALL void compiled_throw_null(void) { throw_null_pointer(); }

JAVA_CALL void compiled_throw_index(Object *array, jint index) {
  REQUIRE_NON_NULL(array);
  throw_index_out_of_bounds(index, array_length(array));
}

JAVA_CALL void compiled_throw_division(void) { throw_division_by_zero(); }

JAVA_CALL void compiled_throw_cast(Object *object, LowAddress target) {
  throw_class_cast(object_class(object), low_pointer(target));
}

static bool take_frame(const JavaFrame *frame, void *result) {
  *(JavaFrame *)result = *frame;
  return false;
}

// Called in place of an interface's method when the receiver does not implement the interface.
JAVA_CALL void compiled_throw_not_implemented(Object *receiver) {
  Class *class = object_class(receiver);
  JavaFrame frame;
  stack_walk(current_thread, take_frame, &frame);
  Method *caller = frame_method(&frame);
  Instruction call = instruction_at(caller->code, frame.bci);
  throw_selection_error(class, resolve_method(caller, call.index, call.opcode), NULL);
}

// The same, where compiled code calls it by name.
JAVA_CALL Object *compiled_refuse_interface_call(Object *receiver) {
  compiled_throw_not_implemented(receiver);
  return NULL;
}

void compiled_entry_check_failed(const char *entry, CallRegisters *arguments) {
  if ((uintptr_t)arguments->stack < current_thread->stack_limit + sizeof(NativeFrame)) throw_stack_overflow();
  if (current_thread->has_faulted) mapped_faults_throw();
  uint32_t references = arch_entry_references(entry);
  if (references & ENTRY_STACK_REFERENCES) return;
  Object *roots[JAVA_INTEGER_REGISTERS];
  for (unsigned i = 0; i < JAVA_INTEGER_REGISTERS; i++)
    roots[i] = references >> i & 1 ? arguments->integers[i].l : NULL;
  ROOT_ARRAY(roots, JAVA_INTEGER_REGISTERS);
  thread_poll();
  for (unsigned i = 0; i < JAVA_INTEGER_REGISTERS; i++)
    if (references >> i & 1) arguments->integers[i].l = roots[i];
}
