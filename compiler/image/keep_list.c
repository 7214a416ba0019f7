#include "compiler/image/keep_list.h"

#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"
#include "runtime/class/loader.h"

#include <stdlib.h>

#define FILE_NAME "base_heap.txt"

typedef struct {
  KeepList list;
  const char *package;
  unsigned line;
} Reader;

static Class *load(const Reader *reader, const char *name) {
  Class *class = class_find(loader_builtin(LOADER_BOOT), name);
  if (!class) build_error(FILE_NAME ":%u: the JDK has no class %s", reader->line, name);
  return class;
}

static Class *find_class(const Reader *reader, const char *simple_name) {
  char *name = lasting_format("%s/%.*s", reader->package, (int)strcspn(simple_name, "*"), simple_name);
  if (text_ends_with(name, "$")) name[strlen(name) - 1] = '\0';
  Class *class = load(reader, name);
  free(name);
  return class;
}

static void add_nested_classes(const Reader *reader, ClassList *classes, Class *host) {
  const ClassFile *file = class_members(host)->file;
  Bytes members = classfile_attribute(file, file->attributes, "NestMembers");
  for (size_t at = 2; at < members.size; at += 2) {
    Class *nested = load(reader, constant_text(file, read_u16(members.data + at)));
    if (nested->flags & CLASS_HAS_INITIALIZER) VECTOR_PUSH(classes, nested);
  }
}

static void read_classes(const Reader *reader, ClassList *classes, const TextList *words) {
  for (uint32_t i = 1; i < words->count; i++) {
    Class *class = find_class(reader, words->items[i]);
    VECTOR_PUSH(classes, class);
    if (text_ends_with(words->items[i], "$*")) add_nested_classes(reader, classes, class);
  }
}

static void read_fields(const Reader *reader, FieldList *fields, const TextList *words) {
  Class *class = find_class(reader, words->items[1]);
  for (uint32_t i = 2; i < words->count; i++) {
    const Field *field = class_declared_field(class, words->items[i], NULL);
    if (!field) build_error(FILE_NAME ":%u: the JDK's %s has no field %s", reader->line, class->name, words->items[i]);
    VECTOR_PUSH(fields, field);
  }
}

static void read_methods(Reader *reader, const TextList *words) {
  Class *class = find_class(reader, words->items[1]);
  for (uint32_t i = 2; i < words->count; i++) {
    const Method *method = class_declared_method(class, words->items[i], NULL);
    if (!method)
      build_error(FILE_NAME ":%u: the JDK's %s has no method %s", reader->line, class->name, words->items[i]);
    VECTOR_PUSH(&reader->list.callable, method);
  }
}

static void read_line(Reader *reader, const TextList *words) {
  const char *keyword = words->count > 1 ? words->items[0] : "";
  if (strcmp(keyword, "package") == 0) {
    reader->package = words->items[1];
  } else if (strcmp(keyword, "keep") == 0) {
    read_classes(reader, &reader->list.kept, words);
  } else if (strcmp(keyword, "forbid") == 0) {
    read_classes(reader, &reader->list.forbidden, words);
  } else if (strcmp(keyword, "reset") == 0) {
    read_fields(reader, &reader->list.reset, words);
  } else if (strcmp(keyword, "share") == 0) {
    read_fields(reader, &reader->list.shared, words);
  } else if (strcmp(keyword, "call") == 0) {
    read_methods(reader, words);
  } else {
    build_error(FILE_NAME ":%u: expected a keyword and a name", reader->line);
  }
}

KeepList keep_list_read(void) {
  Reader reader = {.package = ""};
  char *rest = (char *)file_contents(installation_path(FILE_NAME)).data;
  for (char *line; (line = strsep(&rest, "\n"));) {
    reader.line++;
    TextList words = {0};
    text_split(&words, strsep(&line, "#"), " ");
    if (words.count) read_line(&reader, &words);
    free(words.items);
  }
  return reader.list;
}

bool keep_list_forbids(const KeepList *list, const Class *class) {
  VECTOR_EACH (forbidden, &list->forbidden)
    if (class_is_subtype(class, *forbidden)) return true;
  return false;
}
