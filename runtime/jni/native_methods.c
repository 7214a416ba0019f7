// Calls from Java into JNI libraries: finding a native method's function, and running it.
#include "runtime/class/loader.h"
#include "runtime/class/names.h"
#include "runtime/class/resolve.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/interp/marshal.h"
#include "runtime/jni/functions.h"
#include "runtime/stack/throw.h"

#include <stdlib.h>

typedef void Function(void);

typedef struct JniMethod {
  Function *function; // Null until it is registered or found.
  CallPlan plan;
  char kinds[]; // Of the C function's parameters, which start with the JNIEnv and the receiver or class.
} JniMethod;

// What a call of foreign code sets aside, for the native method further out.
typedef struct {
  LocalFrame frame;
  uint32_t outer_frame_floor, critical_regions;
  jobject pending;
} OuterCall;

static OuterCall call_begin(JniThread *jni) {
  OuterCall outer = {jni_open_frame(jni), jni->outer_frame_floor, jni->critical_regions,
                     UNLIKELY(jni->pending) ? jni_local(jni->pending) : NULL};
  jni->outer_frame_floor = jni->outer_frames.count;
  jni->critical_regions = 0;
  jni->pending = NULL;
  return outer;
}

// Drops the call's local references, with any frames that it did not pop, and throws what it left pending.
static void call_end(JniThread *jni, const OuterCall *outer) {
  Object *thrown = jni->pending;
  jni->pending = jni_object(outer->pending);
  if (UNLIKELY(jni->outer_frames.count > jni->outer_frame_floor)) {
    jni->frame = jni->outer_frames.items[jni->outer_frame_floor];
    jni->outer_frames.count = jni->outer_frame_floor;
  }
  jni_close_frame(jni, outer->frame);
  jni->outer_frame_floor = outer->outer_frame_floor;
  jni->critical_regions = outer->critical_regions;
  if (UNLIKELY(thrown)) throw_object(thrown);
}

jint jni_call_on_load(void *function) {
  JniThread *jni = jni_thread();
  OuterCall outer = call_begin(jni);
  jint version = FOREIGN(((jint (*)(JavaVM *, void *))function)(&jni_vm, NULL));
  call_end(jni, &outer);
  return version;
}

void jni_call_on_unload(void *function) {
  JniThread *jni = jni_thread();
  OuterCall outer = call_begin(jni);
  foreign_begin();
  ((void (*)(JavaVM *, void *))function)(&jni_vm, NULL);
  foreign_end();
  call_end(jni, &outer);
}

static JniMethod *jni_method(const Body *body) {
  JniMethod *method = __atomic_load_n(&body->jni_method, __ATOMIC_ACQUIRE);
  if (LIKELY(method)) return method;
  const char *prefix = body->method->access & ACC_STATIC ? "LL" : "L";
  size_t size = strlen(prefix) + strlen(body->kinds) + 1;
  method = class_allocate(body->method->owner, sizeof *method + size);
  snprintf(method->kinds, size, "%s%s", prefix, body->kinds);
  method->plan = plan_call(method->kinds, body->result_kind);
  JniMethod *first = NULL;
  return __atomic_compare_exchange_n(&((Body *)body)->jni_method, &first, method, false, __ATOMIC_ACQ_REL,
                                     __ATOMIC_ACQUIRE)
             ? method
             : first;
}

static void set_function(const Body *body, Function *function) {
  __atomic_store_n(&jni_method(body)->function, function, __ATOMIC_RELEASE);
}

// Escapes a name or a list of parameter types as the JNI specification says.
static const char *mangle(Arena *arena, const char *text, size_t size) {
  const Object *string = string_new(arena_copy(arena, text, size));
  char *mangled = arena_allocate(arena, sizeof "_0abcd" * size + 1), *at = mangled;
  for (jint i = 0; i < string_length(string); i++) {
    static const char numbered[] = "_;[";
    jchar c = string_char_at(string, i);
    const char *special = c && c < 0x80 ? strchr(numbered, c) : NULL;
    if ((c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z'))
      *at++ = (char)c;
    else if (c == '/')
      *at++ = '_';
    else if (special)
      at += sprintf(at, "_%d", (int)(special - numbered) + 1);
    else
      at += sprintf(at, "_0%04x", c);
  }
  return mangled;
}

// Asks the libraries that the method's class loader has loaded.
static Function *find_symbol(const Method *method, const char *symbol) {
  Object *entry_name = string_new(symbol);
  ROOT(entry_name);
  Object *java_name = string_new(method->name);
  return (Function *)call_java(
             METHOD("java/lang/ClassLoader", "findNative",
                    "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J"),
             loader_object(method->owner->loader), class_mirror(method->owner), entry_name, java_name)
      .j;
}

void throw_unsatisfied_link(const Method *method) {
  SCOPED_ARENA(arena);
  throw_new("java/lang/UnsatisfiedLinkError", "'%s'", method_describe(&arena, method));
}

static Function *link_by_name(const Body *body) {
  const Method *method = body->method;
  SCOPED_ARENA(arena);
  const char *owner = mangle(&arena, method->owner->name, strlen(method->owner->name));
  const char *name = arena_format(&arena, "Java_%s_%s", owner, mangle(&arena, method->name, strlen(method->name)));
  Function *function = find_symbol(method, name);
  if (!function) {
    const char *first = method->descriptor + 1, *end = descriptor_result(method->descriptor) - 1;
    function = find_symbol(method, arena_format(&arena, "%s__%s", name, mangle(&arena, first, (size_t)(end - first))));
  }
  if (!function) throw_unsatisfied_link(method);
  set_function(body, function);
  return function;
}

// The frame's own slots serve as the arguments' local references.
static void pass_arguments(Value *arguments, const char *kinds, Value *slots) {
  for (uint32_t i = 0; *kinds; i += kind_slots(*kinds++))
    arguments[i] = *kinds == 'L' && slots[i].l ? (Value){.j = (jlong)&slots[i]} : slots[i];
}

Value jni_call_method(const Body *body, Value *slots) {
  const JniMethod *method = jni_method(body);
  Function *function = __atomic_load_n(&method->function, __ATOMIC_ACQUIRE);
  if (UNLIKELY(!function)) function = link_by_name(body);
  JniThread *jni = jni_thread();
  OuterCall outer = call_begin(jni);
  Value arguments[2 + body->method->argument_slots], *next = arguments;
  next++->j = (jlong)&jni->functions;
  if (body->method->access & ACC_STATIC) next++->j = (jlong)jni_local(class_mirror(body->method->owner));
  pass_arguments(next, body->kinds, slots);
  Value result = FOREIGN(call_native_by(method->plan, function, method->kinds, arguments, body->result_kind));
  // With an exception pending, the function may have returned anything.
  if (body->result_kind == 'L' && !jni->pending) result.l = jni_object((jobject)result.j);
  call_end(jni, &outer);
  return result;
}

static Method *require_native(Class *class, const JNINativeMethod *entry) {
  Method *method = lookup_method(class, jni_required(entry->name, "name"), jni_required(entry->signature, "signature"));
  if (method && method->access & ACC_NATIVE && !(method->flags & METHOD_POLYMORPHIC)) return method;
  SCOPED_ARENA(arena);
  if (method)
    throw_new("java/lang/NoSuchMethodError", "Method '%s' is not declared as native",
              signature_describe(&arena, class, method->name, method->descriptor));
  throw_new("java/lang/NoSuchMethodError", "Method %s.%s%s not found", class_external_name(&arena, class), entry->name,
            entry->signature);
}

jint jni_RegisterNatives(JNIEnv *, jclass class, const JNINativeMethod *methods, jint count) {
  JNI_ENTRY_OR_RETURN(JNI_ERR);
  for (jint i = 0; i < count; i++)
    set_function(method_body(require_native(jni_class(class), &methods[i])), (Function *)methods[i].fnPtr);
  return JNI_OK;
}

jint jni_UnregisterNatives(JNIEnv *, jclass class) {
  JNI_ENTRY();
  const ClassMembers *members = class_members(jni_class(class));
  for (const Method *method = members->methods; method < members->methods + members->method_count; method++)
    if (method->access & ACC_NATIVE && method_body_if_made(method)) set_function(method_body_if_made(method), NULL);
  return JNI_OK;
}
