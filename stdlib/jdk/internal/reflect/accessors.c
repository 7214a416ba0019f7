// Method.invoke and Constructor.newInstance, without method handles or generated classes.
// The JDK's accessors stay in charge of the checks and of wrapping exceptions, so messages and stack traces are the
// JDK's. Only their hidden last step, which would call a method handle, is replaced.
#include "runtime/class/native.h"
#include "runtime/class/resolve.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/heap/boxes.h"
#include "runtime/interp/call.h"
#include "runtime/stack/throw.h"
#include "stdlib/java/lang/class.h"
#include "stdlib/java/lang/reflect/members.h"

#define PACKAGE "jdk/internal/reflect/"
#define FACTORY PACKAGE "MethodHandleAccessorFactory"
#define ACCESSORS PACKAGE "Accessors"
#define METHOD_ACCESSOR PACKAGE "PlainMethodAccessor"
#define CONSTRUCTOR_ACCESSOR PACKAGE "PlainConstructorAccessor"
#define JAVA_OBJECT "Ljava/lang/Object;"
#define JAVA_CLASS "Ljava/lang/Class;"
#define JAVA_CONSTRUCTOR "Ljava/lang/reflect/Constructor;"

REPLACE(FACTORY, "newMethodAccessor", "(Ljava/lang/reflect/Method;Z)L" PACKAGE "MethodAccessorImpl;", ACCESSORS);
REPLACE(FACTORY, "newFieldAccessor", "(Ljava/lang/reflect/Field;Z)L" PACKAGE "FieldAccessorImpl;", ACCESSORS);
REPLACE(FACTORY, "newConstructorAccessor", "(" JAVA_CONSTRUCTOR ")L" PACKAGE "ConstructorAccessorImpl;", ACCESSORS);
REPLACE(FACTORY, "newSerializableConstructorAccessor",
        "(" JAVA_CLASS JAVA_CONSTRUCTOR ")L" PACKAGE "ConstructorAccessorImpl;", ACCESSORS);

static Value convert_argument(Object *type, Object *argument) {
  const Class *class = mirror_class(type);
  Value value = {.l = argument};
  if (class->primitive ? widen_value(unbox_value(argument, &value), class->primitive, &value)
                       : !argument || object_is_instance(argument, class))
    return value;
  throw_object(call_java(METHOD(ACCESSORS, "mismatch", "(" JAVA_CLASS JAVA_OBJECT ")Ljava/lang/RuntimeException;"),
                         type, argument)
                   .l);
}

// The accessor has checked the number of arguments. Collects only when it throws. Returns the end of the values.
static Value *convert_arguments(Value *values, const RefArray *types, const RefArray *arguments) {
  for (jint i = 0; i < types->length; i++) *values++ = convert_argument(array_get(types, i), array_get(arguments, i));
  return values;
}

static Method *select_target(Method *method, const Object *receiver) {
  if (method->access & (ACC_STATIC | ACC_PRIVATE | ACC_FINAL)) return method;
  Method *selected = method_select(object_class(receiver), method);
  if (!selected || selected->access & ACC_ABSTRACT) throw_selection_error(object_class(receiver), method, selected);
  return selected;
}

// `caller` follows the arguments, for a method that takes it.
static Object *call_reflected(Method *method, const Object *accessor, Object *receiver, const RefArray *arguments,
                              Object *caller) {
  if (UNLIKELY(method->flags & METHOD_POLYMORPHIC))
    throw_new("java/lang/UnsupportedOperationException", "%s.%s cannot be invoked reflectively",
              strrchr(method->owner->name, '/') + 1, method->name);
  const RefArray *types = get_ref(accessor, FIELD(METHOD_ACCESSOR, "parameterTypes"));
  Value values[1 + types->length + 1];
  Value *next = values;
  if (!(method->access & ACC_STATIC)) *next++ = (Value){.l = receiver};
  next = convert_arguments(next, types, arguments);
  *next = (Value){.l = caller};
  return box_value(method->result_kind, call_method(select_target(method, receiver), values));
}

static Method *method_of(const Object *accessor) {
  return reflected_method(get_ref(accessor, FIELD(METHOD_ACCESSOR, "method")));
}

static Object *invoke(Object *self, Object *receiver, RefArray *arguments) {
  return call_reflected(method_of(self), self, receiver, arguments, NULL);
}
NATIVE(PACKAGE "DirectMethodHandleAccessor", "invokeImpl", "(" JAVA_OBJECT "[" JAVA_OBJECT ")" JAVA_OBJECT, invoke,
       NATIVE_REPLACES | NATIVE_PURE);

// The overload of a caller-sensitive method that is told its caller, or null.
static Method *caller_adapter(const Method *method) {
  SCOPED_ARENA(arena);
  const char *result = descriptor_result(method->descriptor);
  int parameters = (int)(result - 1 - method->descriptor);
  const char *descriptor = arena_format(&arena, "%.*s" JAVA_CLASS ")%s", parameters, method->descriptor, result);
  Method *adapter = class_declared_method(method->owner, method->name, descriptor);
  return adapter && (adapter->access & ACC_STATIC) == (method->access & ACC_STATIC) ? adapter : NULL;
}

// A method without an adapter finds its caller on the stack, where the frames of reflection are skipped.
static Object *invoke_for_caller(Object *self, Object *receiver, RefArray *arguments, Object *caller) {
  Method *method = method_of(self);
  Method *adapter = caller_adapter(method);
  return call_reflected(adapter ? adapter : method, self, receiver, arguments, caller);
}
NATIVE(PACKAGE "DirectMethodHandleAccessor", "invokeImpl", "(" JAVA_OBJECT "[" JAVA_OBJECT JAVA_CLASS ")" JAVA_OBJECT,
       invoke_for_caller, NATIVE_REPLACES | NATIVE_PURE);

static Object *construct(Object *self, RefArray *arguments) {
  ROOT(self);
  ROOT(arguments);
  Object *instance = class_allocate_instance(mirror_class(get_ref(self, FIELD(CONSTRUCTOR_ACCESSOR, "instantiated"))));
  ROOT(instance);
  const RefArray *types = get_ref(self, FIELD(CONSTRUCTOR_ACCESSOR, "parameterTypes"));
  Value values[1 + types->length];
  values[0].l = instance;
  convert_arguments(values + 1, types, arguments);
  call_method(reflected_method(get_ref(self, FIELD(CONSTRUCTOR_ACCESSOR, "constructor"))), values);
  return instance;
}
NATIVE(PACKAGE "DirectConstructorHandleAccessor", "invokeImpl", "([" JAVA_OBJECT ")" JAVA_OBJECT, construct,
       NATIVE_REPLACES | NATIVE_PURE);
