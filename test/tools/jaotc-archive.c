// Builds a program's archive and answers questions about it, one line for each.
//
//   jaotc-archive [options] (app.jar | -cp PATH MainClass) QUESTION...
//
// The questions are: program, modules, options, class=NAME, resource=MODULE/PATH, file=PATH, dump=CLASS, and
// extract=MODULE, which writes the path, size and bytes of each entry as DataOutputStream would.
#include "compiler/driver/files.h"
#include "compiler/input/inputs.h"
#include "runtime/archive/archive.h"
#include "runtime/vm/options.h"

#include <stdio.h>

static Arena arena;

static ArchiveEntry find_class(const char *name, BuiltinLoader *loader) {
  for (*loader = LOADER_BOOT; *loader < BUILTIN_LOADER_COUNT; ++*loader) {
    ArchiveEntry entry = archive_find_class(*loader, name);
    if (entry) return entry;
  }
  return ARCHIVE_NONE;
}

static void describe_class(const char *name) {
  static const char *const loader_names[] = {"boot", "platform", "app"};
  BuiltinLoader loader;
  ArchiveEntry entry = find_class(name, &loader);
  if (entry)
    printf(" %s %s%s", loader_names[loader], archive_module(entry) ?: archive_code_source(entry),
           archive_read(&arena, entry).data ? "" : " damaged");
  else if (archive_omitted_module(name))
    printf(" omitted with %s", archive_omitted_module(name));
  else
    printf(" absent");
}

static void describe_file(ArchiveEntry entry) {
  if (!entry)
    printf(" absent");
  else if (!archive_is_directory(entry))
    printf(" %zu bytes", archive_read(&arena, entry).size);
  else
    for (uint32_t i = 0; archive_child(entry, i); i++) printf(" %s", archive_child(entry, i));
}

static void describe_options(void) {
  options_load(false);
  printf(" heap=%zu stack=%zu", vm_options.maximum_heap, vm_options.thread_stack);
  VECTOR_EACH (property, &vm_options.properties) printf(" [%s]", *property);
  VECTOR_EACH (option, &vm_options.assertions) printf(" %s", *option);
}

static void answer(const char *question) {
  const char *name;
  printf("%s:", question);
  if (strcmp(question, "program") == 0)
    printf(" %s %s", archive_program().main_class, archive_program().class_path);
  else if (strcmp(question, "modules") == 0)
    for (uint32_t i = 0; archive_included_module(i); i++) printf(" %s", archive_included_module(i));
  else if (strcmp(question, "options") == 0)
    describe_options();
  else if ((name = text_after(question, "class=")))
    describe_class(name);
  else if ((name = text_after(question, "file=")))
    describe_file(archive_find_file(name));
  else if ((name = text_after(question, "resource=")) && strchr(name, '/'))
    describe_file(archive_find_resource(arena_copy(&arena, name, strcspn(name, "/")), strchr(name, '/') + 1));
  else
    build_error("unknown question: %s", question);
  putchar('\n');
}

static void dump_class(const char *name) {
  BuiltinLoader loader;
  ArchiveEntry entry = find_class(name, &loader);
  Bytes bytes = entry ? archive_read(&arena, entry) : (Bytes){0};
  if (!bytes.data) build_error("cannot read the class %s", name);
  fwrite(bytes.data, 1, bytes.size, stdout);
}

static void put_big_endian(size_t value, int size) {
  while (size--) putchar((uint8_t)(value >> 8 * size));
}

static void extract_module(const char *module) {
  for (ArchiveEntry entry = ARCHIVE_NONE; (entry = archive_next_resource(module, entry)); arena_free(&arena)) {
    const char *path = archive_name(&arena, entry);
    Bytes bytes = archive_read_resource(&arena, archive_find_resource(module, path));
    put_big_endian(strlen(path), 2);
    fputs(path, stdout);
    put_big_endian(bytes.size, 4);
    fwrite(bytes.data, 1, bytes.size, stdout);
  }
}

int main(int argument_count, char **arguments) {
  int used;
  BuildOptions options = command_line_parse_launch(argument_count, arguments, &used);
  archive_open(inputs_read(&options).archive);
  for (int i = used; i < argument_count; i++) {
    const char *name = text_after(arguments[i], "dump=");
    if (name)
      dump_class(name);
    else if ((name = text_after(arguments[i], "extract=")))
      extract_module(name);
    else
      answer(arguments[i]);
  }
}
