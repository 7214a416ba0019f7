// Runs the main class as the `java` launcher does, and shuts the VM down.
#include "runtime/class/loader.h"
#include "runtime/class/names.h"
#include "runtime/class/resolve.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/stack/throw.h"
#include "runtime/vm/boot.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WITH_ARGUMENTS "([Ljava/lang/String;)V"

char **program_arguments = (char *[]){NULL};

typedef struct {
  Class *class;
  Method *main; // Null for a `public static void main(String[])` of the class itself, which needs no members.
} Launch;

static bool is_ascii(const char *text) {
  while (*text && !(*text & 0x80)) text++;
  return !*text;
}

static Object *decode_argument(const char *text) {
  if (is_ascii(text)) return string_new(text);
  ByteArray *bytes = heap_new_array(CLASS("[B"), (jint)strlen(text));
  ROOT(bytes);
  memcpy(bytes->elements, text, (size_t)bytes->length);
  Object *encoding = call_java(METHOD("jdk/internal/util/StaticProperty", "jnuEncoding", "()Ljava/lang/String;")).l;
  return new_object(METHOD("java/lang/String", "<init>", "([BLjava/lang/String;)V"), bytes, encoding);
}

static RefArray *argument_array(void) {
  jint count = 0;
  while (program_arguments[count]) count++;
  RefArray *array = heap_new_array(CLASS("[Ljava/lang/String;"), count);
  ROOT(array);
  for (int i = 0; i < count; i++) {
    Object *argument = decode_argument(program_arguments[i]);
    array_set(array, i, argument);
  }
  return array;
}

static Method *callable(Method *method) { return method && !(method->access & ACC_PRIVATE) ? method : NULL; }

static Method *find_main(Class *class) {
  return callable(lookup_method(class, "main", WITH_ARGUMENTS)) ?: callable(lookup_method(class, "main", "()V"));
}

static const char *refusal_of(Class *class) {
  if (class->flags & CLASS_HAS_MAIN) return NULL;
  const Method *main = find_main(class);
  if (!main) return "it has no main method; define one as: public static void main(String[] args)";
  if (main->access & ACC_STATIC) return NULL;
  if (class->access & ACC_ABSTRACT) return "its main method is not static, and the class is abstract";
  if (!callable(class_declared_method(class, "<init>", "()V")))
    return "its main method is not static, and it has no constructor without parameters that is not private";
  return NULL;
}

static void load_main_class(void *context) {
  Class **class = context;
  Object *chosen = get_ref(class_mirror(CLASS("java/lang/ClassLoader")), FIELD("java/lang/ClassLoader", "scl"));
  *class = class_for_name(chosen ? loader_of(chosen) : loader_builtin(LOADER_APP), archive_program().main_class);
  class_link(*class);
}

static Object *instantiate(Class *class) {
  Object *instance = heap_new(class);
  ROOT(instance);
  call_method(class_declared_method(class, "<init>", "()V"), &(Value){.l = instance});
  return instance;
}

static void call_main(void *context) {
  const Launch *launch = context;
  Class *class = launch->class;
  class_initialize(class);
  RefArray *arguments = argument_array();
  ROOT(arguments);
  if (!launch->main) {
    Known main = known_static_method(class, class->main_index, "main", WITH_ARGUMENTS);
    call_java(&main, arguments);
  } else if (launch->main->access & ACC_STATIC) {
    call_method(launch->main, &(Value){.l = (Object *)arguments});
  } else {
    Object *instance = instantiate(class);
    Method *selected = method_select(class, launch->main);
    if (selected->access & ACC_ABSTRACT) throw_selection_error(class, launch->main, selected);
    call_method(selected, (Value[]){{.l = instance}, {.l = (Object *)arguments}});
  }
}

const char *launch_load_main_class(Arena *arena, Class **class) {
  const Object *thrown = try_call(load_main_class, class);
  const char *cause = thrown ? exception_describe(arena, thrown) : refusal_of(*class);
  if (!cause) return NULL;
  return arena_format(arena, "cannot run main class %s: %s", dotted_name(arena, archive_program().main_class), cause);
}

// Returns the exit code.
static int run(Launch *launch) {
  SCOPED_ARENA(arena);
  const char *refusal = launch_load_main_class(&arena, &launch->class);
  if (refusal) {
    fprintf(stderr, "Error: %s\n", refusal);
    return 1;
  }
  if (!(launch->class->flags & CLASS_HAS_MAIN)) launch->main = find_main(launch->class);
  Object *thrown = try_call(call_main, launch);
  if (thrown) thread_dispatch_uncaught(thrown);
  return thrown != NULL;
}

static void run_shutdown_hooks(void *) { call_java(METHOD("java/lang/Shutdown", "shutdown", "()V")); }

void vm_exit(int code) {
  blocking_begin();
  exit(code);
}

void vm_run_main(void) {
  int code = run(&(Launch){0});
  thread_finish_main();
  try_call(run_shutdown_hooks, NULL);
  vm_exit(code);
}
