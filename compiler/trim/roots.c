#include "compiler/trim/roots.h"

#include "compiler/driver/files.h"
#include "compiler/ir/vm_queries.h"
#include "compiler/trim/needs_internal.h"
#include "compiler/trim/runtime_parts.h"
#include "runtime/class/known.h"
#include "runtime/class/loader.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/stack/throw.h"

#include <stdlib.h>

// Only the verifier tells whether a class's code is well-formed enough to read. One that fails never runs.
static bool can_run(const ClassFile *file) {
  Class *class = query_class_named(loader_builtin(LOADER_APP), file->name);
  return class && query_link(class);
}

static void note_initialized(Needs *needs, const ImageWriter *image) {
  Class *class;
  for (uint32_t i = 0; (class = image_class_at(image, i)); i++) {
    Part *part = needs_part(needs, class->name);
    if (part && part->entry) part->is_preinitialized = image_class_is_initialized(image, class);
  }
}

void need_application(Needs *needs, const ImageWriter *image, const ClassFiles *application) {
  static const Map none_withheld;
  classes_load_ahead(&none_withheld);
  VECTOR(Part *) parts = {0};
  VECTOR_EACH (file, application)
    if (can_run(*file)) VECTOR_PUSH(&parts, needs_add_class(needs, *file));
  note_initialized(needs, image_whole(image));
  note_initialized(needs, image);
  VECTOR_EACH (part, &parts) need_whole(needs, *part);
  free(parts.items);
}

bool need_image(Needs *needs, ImageWriter *image) {
  Class *class;
  for (uint32_t i = 0; (class = image_class_at(image_whole(image), i)); i++) {
    const Part *part = needs_part(needs, class->name);
    if (part && part->is_present) image_add_class(image, class);
  }
  uint32_t first = needs->image_class_count;
  for (; (class = image_class_at(image, needs->image_class_count)); needs->image_class_count++)
    if (class->defined_bytes) needs_add_class(needs, class_members(class)->file);
  for (uint32_t i = first; (class = image_class_at(image, i)); i++)
    (class->defined_bytes ? need_whole : need_part)(needs, needs_part(needs, class->name));
  for (uint32_t i = 0; (class = image_instantiated_class(image, i)); i++)
    need_instance(needs, needs_part(needs, class->name));
  return needs->pending.count || needs->image_class_count > first;
}

static void need_compiled(Method *method, void *needs) {
  need_method(needs, needs_part(needs, method->owner->name), method->index);
}

void need_compiled_code(Needs *needs, const Program *program) { program_each_method(program, need_compiled, needs); }

bool need_runtime(Needs *needs, ImageWriter *image) {
  size_t count;
  const Known *all = known_all(&count);
  for (const Known *known = all; known < all + count; known++) {
    if (!runtime_uses_known(known)) continue;
    if (known->answer.class) image_add_class(image, low_pointer(known->answer.class));
    if (known->kind == KNOWN_METHOD)
      need_call(needs, needs_part(needs, known->class_name), known->name, known->descriptor);
    else if (known->kind == KNOWN_CLASS)
      need_instance(needs, needs_part(needs, known->class_name));
  }
  meet_conditions(needs, "always");
  return needs->pending.count;
}

typedef struct {
  const char *name;
  Class *class;
} CharsetQuery;

static void find_charset(void *context) {
  CharsetQuery *query = context;
  Class *owner = query_class_named(loader_builtin(LOADER_BOOT), "java/nio/charset/Charset");
  Method *lookup = class_declared_method(owner, "lookup", "(Ljava/lang/String;)Ljava/nio/charset/Charset;");
  Object *charset = call_method(lookup, &(Value){.l = string_new(query->name)}).l;
  query->class = charset ? object_class(charset) : NULL;
}

// The library knows the aliases.
static bool need_charset(Needs *needs, const char *name) {
  CharsetQuery query = {name, NULL};
  try_call(find_charset, &query);
  if (query.class) need_by_name(needs, needs_part(needs, query.class->name));
  return query.class;
}

void need_named_charsets(Needs *needs, const ClassFiles *application) {
  enum { SHORTEST_NAME = 3, LONGEST_NAME = 24 };
  VECTOR_EACH (file, application) {
    for (uint16_t i = 1; i < (*file)->constant_count; i++) {
      const char *text = (*file)->constants[i].tag == CONSTANT_STRING ? constant_text(*file, i) : "";
      if (strlen(text) >= SHORTEST_NAME && strlen(text) <= LONGEST_NAME && !strpbrk(text, " /%=\n"))
        need_charset(needs, text);
    }
  }
}

// A language comes with all its scripts and regions.
static bool need_locale(Needs *needs, const char *tag) {
  const char *start = lasting_format("sun/*/resources/*_%.*s", (int)strcspn(tag, "-_"), tag);
  uint32_t count = need_matching(needs, start) + need_matching(needs, lasting_format("%s[_.]*", start));
  if (text_after(tag, "th")) need_matching(needs, "sun/text/resources/ext/thai_dict.");
  return count;
}

void need_named_locales(Needs *needs, const ClassFiles *application) {
  static const struct {
    const char *part_of_field, *language;
  } constants[] = {{"FRAN", "fr"}, {"FRENCH", "fr"}, {"GERMAN", "de"}, {"ITAL", "it"}, {"JAPAN", "ja"}, {"KOREA", "ko"},
                   {"CHIN", "zh"}, {"PRC", "zh"},    {"TAIWAN", "zh"}, {"UK", "en"},   {"CANADA", "en"}};
  VECTOR_EACH (file, application) {
    for (uint16_t i = 1; i < (*file)->constant_count; i++) {
      if ((*file)->constants[i].tag != CONSTANT_FIELD || strcmp(constant_owner(*file, i), "java/util/Locale") != 0)
        continue;
      for (size_t j = 0; j < COUNT_OF(constants); j++)
        if (strstr(constant_name(*file, i), constants[j].part_of_field)) need_locale(needs, constants[j].language);
    }
  }
}

// A class, with its nested classes; or a resource.
static bool need_named(Needs *needs, const char *word) {
  if (strchr(word, '/')) return need_matching(needs, lasting_format("%s" RESOURCE_KEY_SUFFIX, word));
  char *pattern = lasting_format("%s", word);
  for (char *dot = pattern; (dot = strchr(dot, '.'));) *dot = '/';
  need_matching(needs, lasting_format("%s$*", pattern));
  return need_matching(needs, pattern);
}

void need_kept(Needs *needs, const char *word) {
  const char *locale = text_after(word, "locale:"), *charset = text_after(word, "charset:");
  needs->is_keeping = true;
  if (charset && strcmp(charset, "*") == 0)
    need_matching(needs, "sun/nio/cs/*");
  else if (!(locale ? need_locale(needs, locale) : charset ? need_charset(needs, charset) : need_named(needs, word)))
    build_error("--keep: the JDK's modules in this program have nothing that %s names", word);
  needs->is_keeping = false;
}
