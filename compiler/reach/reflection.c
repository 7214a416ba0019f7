#include "compiler/reach/reflection.h"

#include "compiler/driver/files.h"
#include "compiler/image/address_map.h"
#include "compiler/ir/vm_queries.h"
#include "runtime/base/map.h"
#include "runtime/class/loader.h"

#include <string.h>

static Arena name_arena;
static Map classes_by_name; // As Class.forName takes it.
static AddressMap named, inspected, running;
static VECTOR(const Listing *) waiting; // Null once it has been followed.

void reflection_add_class(Class *class) { map_put(&classes_by_name, class_external_name(&name_arena, class), class); }

static void follow_listing(Reach *reach, const Listing **place) {
  const Listing *listing = *place;
  *place = NULL;
  VECTOR_EACH (name, &listing->classes)
    reflection_on_class(reach, query_class_named(loader_builtin(LOADER_APP), *name));
}

void reflection_add_listing(Reach *reach, const Listing *listing) {
  if (listing->path)
    VECTOR_PUSH(&waiting, listing);
  else
    follow_listing(reach, &listing);
}

void reflection_on_string(Reach *reach, const char *text) {
  for (uint32_t i = 0; i < waiting.count; i++)
    if (waiting.items[i] && text_ends_with(text, strrchr(waiting.items[i]->path, '/') + 1))
      follow_listing(reach, &waiting.items[i]);
  reflection_on_class(reach, map_get(&classes_by_name, text));
}

// Marks a class of the application, and returns whether that is new.
static bool is_first_visit(AddressMap *visited, const Class *class) {
  if (!class || class_is_library(class) || address_map_get(visited, class)) return false;
  address_map_put(visited, class, 1);
  return true;
}

void reflection_on_code(Reach *reach, const Class *class) {
  size_t length = package_length(class->name);
  if (!length || !is_first_visit(&running, class)) return;
  for (uint32_t i = 0; i < waiting.count; i++)
    if (waiting.items[i] && strncmp(waiting.items[i]->path, class->name, length + 1) == 0)
      follow_listing(reach, &waiting.items[i]);
}

// Takes every 'c' that a class's descriptor follows for a class value. A mistake only compiles more.
// Returns whether there are annotations.
static bool follow_annotations(Reach *reach, Class *class, Attributes attributes) {
  const ClassFile *file = class_members(class)->file;
  Bytes body = classfile_attribute(file, attributes, "RuntimeVisibleAnnotations");
  for (size_t at = 0; at + 3 <= body.size; at++) {
    uint16_t index = read_u16(body.data + at + 1);
    if (body.data[at] != 'c' || constant_tag(file, index) != CONSTANT_UTF8) continue;
    const char *type = constant_utf8(file, index), *end = strchr(type, ';');
    if (*type == 'L' && end && !end[1]) reflection_on_class(reach, query_type(class, type));
  }
  return body.data;
}

// The classes among the arguments of a generic type, as in List<Order>.
static void follow_type_arguments(Reach *reach, Class *class, Attributes attributes) {
  const ClassFile *file = class_members(class)->file;
  Bytes body = classfile_attribute(file, attributes, "Signature");
  if (body.size != 2 || constant_tag(file, read_u16(body.data)) != CONSTANT_UTF8) return;
  for (const char *at = strchr(constant_utf8(file, read_u16(body.data)), '<'); at && (at = strchr(at, 'L'));) {
    size_t length = strcspn(++at, "<;");
    char *name = arena_copy(&name_arena, at, length);
    for (char *slash = name; (slash = strchr(slash, '/'));) *slash = '.';
    reflection_on_string(reach, name);
    at += length;
  }
}

// Frameworks get hold of a class through its instances too, and then go by its annotations. A class that has nothing
// but a constructor may be a type token.
void reflection_on_instance(Reach *reach, Class *class) {
  if (class_is_array(class) || !is_first_visit(&inspected, class)) return;
  const ClassMembers *members = class_members(class);
  const ClassFile *file = members->file;
  follow_annotations(reach, class, file->attributes);
  if (members->method_count == 1) follow_type_arguments(reach, class, file->attributes);
  for (uint32_t i = 0; i < file->field_count; i++) follow_annotations(reach, class, file->fields[i].attributes);
  for (Method *method = members->methods; method < members->methods + members->method_count; method++)
    if (follow_annotations(reach, class, method->info->attributes)) reach_root(reach, method);
}

// Reflection on a class can go on to its supertypes, to the types of its fields, and to what its annotations name.
void reflection_on_class(Reach *reach, Class *class) {
  while (class && class_is_array(class)) class = class_element(class);
  if (!class || !is_first_visit(&named, class)) return;
  ClassMembers *members = class_members(class);
  for (uint32_t i = 0; i < members->method_count; i++) reach_root(reach, &members->methods[i]);
  reflection_on_class(reach, class->super);
  for (const Field *field = members->fields; field < members->fields + members->field_count; field++) {
    if (field->kind != 'L' || field->access & (ACC_STATIC | ACC_SYNTHETIC)) continue;
    reflection_on_class(reach, query_type(class, field->descriptor));
    follow_type_arguments(reach, class, field->info->attributes);
  }
  reflection_on_instance(reach, class);
}
