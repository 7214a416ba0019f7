// The JNI functions that call Java methods and constructors.
#include "runtime/classfile/descriptor.h"
#include "runtime/interp/call.h"
#include "runtime/interp/select.h"
#include "runtime/jni/functions.h"
#include "runtime/stack/throw.h"

typedef enum { CALL_VIRTUAL, CALL_EXACT, CALL_ON_NEW_OBJECT } CallKind;

// The parameters come from the list if there is one.
typedef struct {
  va_list *list;
  const jvalue *array;
} Parameters;

static Value next_from_list(va_list *list, char kind) {
  switch (kind) {
  case 'L': return (Value){.l = jni_object(va_arg(*list, jobject))};
  case 'J': return (Value){.j = va_arg(*list, jlong)};
  case 'F': return (Value){.f = (jfloat)va_arg(*list, double)};
  case 'D': return (Value){.d = va_arg(*list, double)};
  default: return (Value){.i = va_arg(*list, jint)};
  }
}

// Both unions hold a narrow value in their first bytes, and call_method widens it.
static Value from_jvalue(jvalue value, char kind) {
  return kind == 'L' ? (Value){.l = jni_object(value.l)} : (Value){.j = value.j};
}

static jvalue to_jvalue(Value value, char kind) {
  return kind == 'L' ? (jvalue){.l = jni_local(value.l)} : (jvalue){.j = value.j};
}

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

static jvalue run(Method *method, Object *receiver, Parameters parameters) {
  Value arguments[method->argument_slots + 1], *next = arguments;
  if (receiver) next++->l = receiver;
  EACH_PARAMETER (type, method->descriptor) {
    char kind = descriptor_kind(type);
    *next++ = parameters.list ? next_from_list(parameters.list, kind) : from_jvalue(*parameters.array++, kind);
  }
  return to_jvalue(call_method(method, arguments), method->result_kind);
}

// `target` is the receiver, or else the class.
static jvalue call(CallKind kind, jobject target, jmethodID id, Parameters parameters) {
  JNI_ENTRY_OR_RETURN((jvalue){.j = 0});
  Method *method = jni_required(id, "method ID");
  if (method->access & ACC_STATIC) return run(method, NULL, parameters);
  if (kind == CALL_ON_NEW_OBJECT) {
    Object *made = jni_reflection.allocate_instance(jni_class(target));
    ROOT(made);
    run(method, made, parameters);
    return (jvalue){.l = jni_local(made)};
  }
  Object *receiver = jni_object(target);
  if (!receiver) throw_new("java/lang/NullPointerException", NULL);
  return run(kind == CALL_VIRTUAL ? select_or_throw(object_class(receiver), method) : method, receiver, parameters);
}

static jvalue call_with_list(CallKind kind, jobject target, jmethodID method, va_list list) {
  va_list copy;
  va_copy(copy, list);
  jvalue result = call(kind, target, method, (Parameters){.list = &copy});
  va_end(copy);
  return result;
}

// The three forms of one function. `RETURN` ends it, given `result`, and the last arguments declare its leading
// parameters.
#define CALL_FORMS(name, type, RETURN, kind, ...)                                              \
  type jni_##name(JNIEnv *, __VA_ARGS__, jmethodID method, ...) {                              \
    va_list list;                                                                              \
    va_start(list, method);                                                                    \
    [[maybe_unused]] jvalue result = call(kind, target, method, (Parameters){.list = &list});  \
    va_end(list);                                                                              \
    RETURN;                                                                                    \
  }                                                                                            \
  type jni_##name##V(JNIEnv *, __VA_ARGS__, jmethodID method, va_list list) {                  \
    [[maybe_unused]] jvalue result = call_with_list(kind, target, method, list);               \
    RETURN;                                                                                    \
  }                                                                                            \
  type jni_##name##A(JNIEnv *, __VA_ARGS__, jmethodID method, const jvalue *array) {           \
    [[maybe_unused]] jvalue result = call(kind, target, method, (Parameters){.array = array}); \
    RETURN;                                                                                    \
  }

#define CALL_FUNCTIONS(Type, type, RETURN)                                                   \
  CALL_FORMS(Call##Type##Method, type, RETURN, CALL_VIRTUAL, jobject target)                 \
  CALL_FORMS(CallNonvirtual##Type##Method, type, RETURN, CALL_EXACT, jobject target, jclass) \
  CALL_FORMS(CallStatic##Type##Method, type, RETURN, CALL_EXACT, jclass target)
#define VALUE_CALL_FUNCTIONS(Type, type, kind, member) CALL_FUNCTIONS(Type, type, return result.member)

JNI_VALUES(VALUE_CALL_FUNCTIONS)
CALL_FUNCTIONS(Void, void, (void)0)
CALL_FORMS(NewObject, jobject, return result.l, CALL_ON_NEW_OBJECT, jclass target)
