// The natives of Throwable, NullPointerException and StackTraceElement.
#include "stdlib/java/lang/stack_trace.h"

#include "runtime/class/known.h"
#include "runtime/class/loader.h"
#include "runtime/class/native.h"
#include "runtime/classfile/null_message.h"
#include "runtime/diagnose/frames.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/stack/throw.h"
#include "stdlib/java/lang/class.h"

#define ELEMENT "java/lang/StackTraceElement"

static Object *fill_in_stack_trace(Object *throwable, jint) {
  ROOT(throwable);
  backtrace_fill(throwable);
  return throwable;
}
NATIVE("java/lang/Throwable", "fillInStackTrace", "(I)Ljava/lang/Throwable;", fill_in_stack_trace, 0);

static Object *extended_null_message(Object *exception) {
  const Object *stored = get_ref(exception, FIELD("java/lang/Throwable", "backtrace"));
  if (!stored || !backtrace_depth(stored) || backtrace_starts_hidden(stored)) return NULL;
  JavaFrame frame = backtrace_frame(stored, 0);
  const Method *method = frame_method(&frame);
  if (frame.bci == NATIVE_BCI || !method->code) return NULL;
  SCOPED_ARENA(arena);
  return string_new(null_message(&arena, class_members(frame.owner)->file, method->info, frame.bci));
}
NATIVE("java/lang/NullPointerException", "getExtendedNPEMessage", "()Ljava/lang/String;", extended_null_message, 0);

static Object *source_file_name(Class *class) {
  const char *name = class_source_file(class);
  return name ? string_intern_utf8(name) : NULL;
}

// Null unless the module is named and has a version.
static Object *module_version(const Object *module) {
  const Object *descriptor = get_ref(module, FIELD("java/lang/Module", "descriptor"));
  if (!descriptor) return NULL;
  const Object *version = get_ref(descriptor, FIELD("java/lang/module/ModuleDescriptor", "version"));
  return version ? get_ref(version, FIELD("java/lang/module/ModuleDescriptor$Version", "version")) : NULL;
}

// Never collects.
static void describe_origin(Object *element, const Class *class) {
  const Object *mirror = class_mirror(class);
  set_ref(element, FIELD(ELEMENT, "declaringClassObject"), mirror);
  const Object *loader = loader_object(class->loader);
  if (loader)
    set_ref(element, FIELD(ELEMENT, "classLoaderName"), get_ref(loader, FIELD("java/lang/ClassLoader", "name")));
  const Object *module = get_ref(mirror, FIELD("java/lang/Class", "module"));
  if (!module) return;
  set_ref(element, FIELD(ELEMENT, "moduleName"), get_ref(module, FIELD("java/lang/Module", "name")));
  set_ref(element, FIELD(ELEMENT, "moduleVersion"), module_version(module));
}

void stack_trace_describe(Object *element, JavaFrame frame) {
  ROOT(element);
  Object *text = class_name_string(frame.owner);
  set_ref(element, FIELD(ELEMENT, "declaringClass"), text);
  text = string_intern_utf8(frame_method(&frame)->name);
  set_ref(element, FIELD(ELEMENT, "methodName"), text);
  text = source_file_name(frame.owner);
  set_ref(element, FIELD(ELEMENT, "fileName"), text);
  FIELD_AT(jint, element, FIELD(ELEMENT, "lineNumber")) = frame_line(&frame);
  describe_origin(element, frame.owner);
}

static void init_elements(RefArray *elements, Object *stored, jint depth) {
  ROOT(elements);
  ROOT(stored);
  for (jint i = 0; i < depth; i++) stack_trace_describe(array_get(elements, i), backtrace_frame(stored, i));
}
NATIVE(ELEMENT, "initStackTraceElements", "([L" ELEMENT ";Ljava/lang/Object;I)V", init_elements, 0);

RefArray *stack_trace_elements(const Backtrace *backtrace) {
  Object *stored = backtrace_store(backtrace);
  ROOT(stored);
  RefArray *elements = heap_new_array(CLASS("[L" ELEMENT ";"), backtrace->depth);
  ROOT(elements);
  for (jint i = 0; i < backtrace->depth; i++) {
    Object *element = class_allocate_instance(CLASS(ELEMENT));
    array_set(elements, i, element);
  }
  init_elements(elements, stored, backtrace->depth);
  return elements;
}
