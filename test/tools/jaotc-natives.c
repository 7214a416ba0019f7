// Compares stdlib's bindings with the JDK. It fails, naming each, if a binding matches no method.
//
//   jaotc-natives              prints the native methods that are not bound, as docs/unbound-natives.txt has them
//   jaotc-natives FILE         also fails if that list is out of date
//
// A list that was made from another release of the JDK is out of date only where it names something that is bound.
#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"
#include "compiler/input/jdk.h"
#include "runtime/class/native.h"
#include "runtime/classfile/classfile.h"

#include <stdio.h>
#include <stdlib.h>

static Jdk *jdk;
static Map classes; // ClassFiles by name: all of stdlib's, and those of the JDK that have bindings.
static int faults;

#define FAULT(format, ...) (faults++, fprintf(stderr, format "\n", __VA_ARGS__))

static const ClassFile *parse(Arena *arena, Bytes bytes) {
  ClassError error;
  const ClassFile *file = classfile_parse(arena, bytes, true, &error);
  if (!file) build_error("%s", error.message);
  return file;
}

static void read_stdlib(void) {
  const char *folder = installation_path("classes");
  TextList names = folder_list(folder);
  VECTOR_EACH (name, &names) {
    if (!text_ends_with(*name, ".class")) continue;
    const ClassFile *file = parse(&jdk->arena, file_contents(lasting_format("%s/%s", folder, *name)));
    map_put(&classes, file->name, (void *)file);
  }
}

// The VM links the signature-polymorphic methods itself.
static bool needs_binding(const ClassFile *file, const MemberInfo *method) {
  bool is_polymorphic = text_after(file->name, "java/lang/invoke/") && method->access & ACC_VARARGS;
  return method->access & ACC_NATIVE && !is_polymorphic;
}

static void list_class(TextList *lines, const ClassFile *file) {
  bool has_bindings = native_next_of_class(file->name, NULL);
  for (const MemberInfo *method = file->methods; method < file->methods + file->method_count; method++) {
    if (!needs_binding(file, method) || native_find(file->name, method->name, method->descriptor)) continue;
    VECTOR_PUSH(lines, has_bindings ? lasting_format("%s.%s%s", file->name, method->name, method->descriptor)
                                    : lasting_format("%s.*", file->name));
    if (!has_bindings) return;
  }
}

static int compare_lines(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

static void list_module(TextList *lines, const JdkModule *module) {
  TextList found = {0};
  VECTOR_EACH (resource, &module->resources) {
    if (strcmp((*resource)->extension, "class") != 0) continue;
    Arena arena = {0};
    const ClassFile *file = parse(&arena, jimage_read(&arena, &jdk->image, *resource));
    const ClassFile *own = map_get(&classes, file->name);
    list_class(&found, own ? own : file);
    if (!own && native_next_of_class(file->name, NULL))
      map_put(&classes, file->name, (void *)file);
    else
      arena_free(&arena);
  }
  if (!found.count) return;
  qsort((void *)found.items, found.count, sizeof *found.items, compare_lines);
  VECTOR_PUSH(lines, lasting_format("# %s", module->name));
  VECTOR_EACH (line, &found) VECTOR_PUSH(lines, *line);
}

static const MemberInfo *find_method(const char *class_name, const char *name, const char *descriptor) {
  const ClassFile *file = map_get(&classes, class_name);
  for (unsigned i = 0; file && i < file->method_count; i++)
    if (!strcmp(file->methods[i].name, name) && !strcmp(file->methods[i].descriptor, descriptor))
      return &file->methods[i];
  return NULL;
}

static const char *binding_fault(const NativeBinding *binding) {
  const MemberInfo *method = find_method(binding->class_name, binding->name, binding->descriptor);
  if (!method) return "there is no such method";
  if (!(method->access & ACC_NATIVE) && !(binding->flags & NATIVE_REPLACES)) return "the method is not native";
  if (!binding->replacement_class) return NULL;
  const char *descriptor = method->access & ACC_STATIC
                               ? binding->descriptor
                               : lasting_format("(L%s;%s", binding->class_name, binding->descriptor + 1);
  const MemberInfo *replacement = find_method(binding->replacement_class, binding->name, descriptor);
  return replacement && replacement->access & ACC_STATIC ? NULL : "its replacement has no such static method";
}

static void check_bindings(void) {
  size_t count;
  const NativeBinding *all = native_all(&count);
  for (const NativeBinding *binding = all; binding < all + count; binding++) {
    const char *fault = binding_fault(binding);
    if (fault) FAULT("%s.%s%s is bound, but %s", binding->class_name, binding->name, binding->descriptor, fault);
  }
}

static bool names_something_bound(const char *line) {
  const char *dot = strchr(line, '.'), *descriptor = strchr(line, '(');
  if (line[0] == '#' || !dot) return false;
  const char *class_name = lasting_format("%.*s", (int)(dot - line), line);
  if (!descriptor) return native_next_of_class(class_name, NULL);
  return native_find(class_name, lasting_format("%.*s", (int)(descriptor - dot - 1), dot + 1), descriptor);
}

static void check_list(const char *path, const TextList *wanted) {
  TextList lines = {0};
  text_split(&lines, (const char *)file_contents(path).data, "\n");
  Map listed = {0};
  VECTOR_EACH (line, &lines) {
    map_put(&listed, *line, (void *)*line);
    if (names_something_bound(*line)) FAULT("%s is out of date: it lists %s", path, *line);
  }
  bool is_of_this_release = map_get(&listed, wanted->items[0]);
  VECTOR_EACH (line, wanted)
    if (is_of_this_release && !map_get(&listed, *line)) FAULT("%s is out of date: it lacks %s", path, *line);
}

static const char *release_value(const char *key) {
  const char *release = (const char *)file_contents(lasting_format("%s/release", jdk->home)).data;
  const char *line = strstr(release, lasting_format("%s=\"", key));
  const char *value = line ? strchr(line, '"') + 1 : "";
  return lasting_format("%.*s", (int)strcspn(value, "\""), value);
}

int main(int argument_count, char **arguments) {
  if (argument_count > 2) build_error("usage: jaotc-natives [FILE]");
  jdk = jdk_open(NULL);
  read_stdlib();
  TextList lines = {0};
  VECTOR_PUSH(&lines, lasting_format("# The native methods of JDK %s (%s) that throw UnsatisfiedLinkError, by module.",
                                     release_value("JAVA_VERSION"), release_value("IMPLEMENTOR")));
  VECTOR_PUSH(&lines, "# Written by build/bin/jaotc-natives. native-code.md says which of them a program can meet.");
  VECTOR_EACH (module, &jdk->modules) list_module(&lines, *module);
  check_bindings();
  if (argument_count == 2)
    check_list(arguments[1], &lines);
  else
    VECTOR_EACH (line, &lines) printf("%s%s\n", line > lines.items + 1 && **line == '#' ? "\n" : "", *line);
  return faults != 0;
}
