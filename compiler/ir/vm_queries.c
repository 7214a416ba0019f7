#include "compiler/ir/vm_queries.h"

#include "runtime/class/loader.h"
#include "runtime/class/resolve.h"
#include "runtime/interp/lower.h"
#include "runtime/stack/throw.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  void *subject;
  const char *text;
  uint16_t index;
  uint8_t opcode;
  void *answer;
} Query;

#define QUERY_BODY(name, expression) \
  static void name(void *context) {  \
    Query *query = context;          \
    query->answer = (expression);    \
  }

QUERY_BODY(find_class, class_find(query->subject, query->text))
QUERY_BODY(load_type, class_load_type(query->subject, query->text))
QUERY_BODY(make_array_class, class_array_of(query->subject))
QUERY_BODY(link_class, (class_link(query->subject), query->subject))
QUERY_BODY(resolve_class_constant, resolve_class(query->subject, query->index))
QUERY_BODY(resolve_field_constant, resolve_field(query->subject, query->index, query->opcode))
QUERY_BODY(resolve_method_constant, resolve_method(query->subject, query->index, query->opcode))
QUERY_BODY(lower_site, lower_call_site(query->subject, query->index))

static void *ask(void (*body)(void *), Query query) { return try_call(body, &query) ? NULL : query.answer; }

Class *query_class_named(Loader *loader, const char *name) {
  Class *class = ask(find_class, (Query){.subject = loader, .text = name});
  for (const char *kind = "ZBCSIJFDV"; *kind && !class; kind++)
    if (strcmp(class_primitive(*kind)->name, name) == 0) class = class_primitive(*kind);
  return class;
}

Class *query_type(const Class *from, const char *type) {
  return ask(load_type, (Query){.subject = from->loader, .text = type});
}

Class *query_array_of(Class *element) { return ask(make_array_class, (Query){.subject = element}); }

bool query_link(Class *class) { return class->state != CLASS_LOADED || ask(link_class, (Query){.subject = class}); }

Class *query_class(Class *from, uint16_t index) {
  return ask(resolve_class_constant, (Query){.subject = from, .index = index});
}

Field *query_field(Method *from, uint16_t index, uint8_t opcode) {
  return ask(resolve_field_constant, (Query){.subject = from, .index = index, .opcode = opcode});
}

Method *query_method(Method *from, uint16_t index, uint8_t opcode) {
  return ask(resolve_method_constant, (Query){.subject = from, .index = index, .opcode = opcode});
}

Method *query_call_site(Class *host, uint16_t index) {
  return ask(lower_site, (Query){.subject = host, .index = index});
}

Class *query_generated_class(Class *host, const char *name) {
  const ClassFile *file = class_members(host)->file;
  uint16_t index = lowered_site_index(host, name);
  if (index < file->constant_count && file->constants[index].tag == CONSTANT_INVOKE_DYNAMIC)
    query_call_site(host, index);
  return class_find_generated(host->loader, name);
}

bool class_is_library(const Class *class) {
  if (class->flags & CLASS_GENERATED) return class_is_library(class->host);
  return loader_kind(class->loader) != LOADER_APP || (class->origin != ARCHIVE_NONE && archive_module(class->origin));
}

const char *method_full_name(Arena *arena, const Method *method) {
  return arena_format(arena, "%s.%s%s", method->owner->name, method->name, method->descriptor);
}
