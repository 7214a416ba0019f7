// Lowers StringConcatFactory. The code converts its operands from left to right, adds up the exact length, allocates
// once, and fills the array from its end. StringConcatHelper's steps pass a long: the coder above a length or an index.
#include "runtime/classfile/descriptor.h"
#include "runtime/interp/lower_site.h"

#define HELPER "java/lang/StringConcatHelper"
#define STRING "Ljava/lang/String;"
#define UTF16_CODER ((jlong)1 << 32)

enum { RECIPE_OPERAND = 1, RECIPE_CONSTANT = 2, MAX_OPERAND_SLOTS = 200, CONCAT_STACK = 7 };

static jlong text_length(const char *text) {
  jlong length = 0;
  for (; *text; text++) length += (*text & 0xC0) != 0x80;
  return length;
}

// Characters above Latin-1 are those whose first byte is above 0xC3.
static jlong text_coder(const char *text) {
  for (; *text; text++)
    if ((uint8_t)*text > 0xC3) return UTF16_CODER;
  return 0;
}

// The type that the JDK's overloads have for a kind.
static const char *operand_type(Arena *arena, char kind, const char *reference_type) {
  if (kind == 'L') return reference_type;
  return arena_format(arena, "%c", kind == 'B' || kind == 'S' ? 'I' : kind);
}

static void emit_helper(ClassBuilder *builder, const char *name, const char *descriptor) {
  emit_member(builder, OP_INVOKESTATIC, HELPER, name, descriptor);
}

static void emit_to_string(ClassBuilder *builder, const ConcatPart *part, const char *owner, const char *name) {
  emit_load(builder, part->kind, part->local);
  const char *type = operand_type(builder->arena, part->kind, "Ljava/lang/Object;");
  emit_member(builder, OP_INVOKESTATIC, owner, name, arena_format(builder->arena, "(%s)" STRING, type));
}

// Integers, characters and booleans are written straight into the result. The rest become strings first.
static void stringify(ClassBuilder *builder, ConcatPart *part) {
  if (!strchr("LFD", part->kind)) return;
  emit_to_string(builder, part, HELPER, "stringOf");
  part->kind = 'L';
  part->local = emit_store(builder, 'L');
}

// Leaves the coder, and the length without the suffix.
static void emit_measure(ClassBuilder *builder, const ConcatPart *parts, unsigned count, const char *suffix) {
  jlong measure = text_coder(suffix);
  for (unsigned i = 0; i < count; i++) measure = (measure + text_length(parts[i].prefix)) | text_coder(parts[i].prefix);
  emit_long(builder, measure);
  for (const ConcatPart *part = parts; part < parts + count; part++) {
    emit_load(builder, part->kind, part->local);
    emit_helper(builder, "mix",
                arena_format(builder->arena, "(J%s)J", operand_type(builder->arena, part->kind, STRING)));
  }
}

static void emit_join(ClassBuilder *builder, ConcatPart *parts, unsigned count, const char *suffix) {
  for (unsigned i = 0; i < count; i++) stringify(builder, &parts[i]);
  emit_measure(builder, parts, count, suffix);
  unsigned measure = emit_store(builder, 'J');
  if (*suffix) emit_string(builder, suffix);
  emit_load(builder, 'J', measure);
  if (*suffix)
    emit_helper(builder, "newArrayWithSuffix", "(" STRING "J)[B");
  else
    emit_helper(builder, "newArray", "(J)[B");
  emit(builder, OP_DUP);
  unsigned bytes = emit_store(builder, 'L');
  emit_load(builder, 'J', measure);
  for (const ConcatPart *part = parts + count; part-- > parts;) {
    emit_load(builder, 'L', bytes);
    emit_load(builder, part->kind, part->local);
    emit_string(builder, part->prefix);
    const char *type = operand_type(builder->arena, part->kind, STRING);
    emit_helper(builder, "prepend", arena_format(builder->arena, "(J[B%s" STRING ")J", type));
  }
  emit_helper(builder, "newString", "([BJ)" STRING);
}

void end_with_concat(ClassBuilder *builder, ConcatPart *parts, unsigned count, const char *suffix) {
  if (count != 1 || *parts->prefix || *suffix)
    emit_join(builder, parts, count, suffix);
  else if (parts->kind == 'L')
    emit_to_string(builder, parts, HELPER, "newStringOf");
  else
    emit_to_string(builder, parts, "java/lang/String", "valueOf");
  emit(builder, OP_ARETURN);
  class_builder_end_method(builder, CONCAT_STACK);
}

// Reads the recipe up to its next operand or its end, with constants filled in. Null if one is not a string.
static const char *take_text(Site *site, const char **recipe) {
  const char *text = "";
  for (;;) {
    int length = (int)strcspn(*recipe, (const char[]){RECIPE_OPERAND, RECIPE_CONSTANT, 0});
    text = arena_format(site->builder->arena, "%s%.*s", text, length, *recipe);
    *recipe += length;
    if (**recipe != RECIPE_CONSTANT) return text;
    ++*recipe;
    uint16_t constant = site_take(site, CONSTANT_STRING);
    if (!constant || strlen(text) > UINT16_MAX) return NULL;
    text = arena_format(site->builder->arena, "%s%s", text, constant_text(site->file, constant));
  }
}

static bool lower_concat(Site *site, const char *recipe) {
  Signature signature = site_signature(site, site->descriptor);
  if (strcmp(signature.result->name, "java/lang/String") != 0) return false;
  if (descriptor_parameter_slots(site->descriptor) > MAX_OPERAND_SLOTS) return false;
  ConcatPart *parts = ARENA_NEW(site->builder->arena, ConcatPart, signature.count);
  for (unsigned i = 0, local = 0; i < signature.count; i++) {
    parts[i] = (ConcatPart){take_text(site, &recipe), class_kind(signature.parameters[i]), local};
    if (!parts[i].prefix || *recipe++ != RECIPE_OPERAND) return false;
    local += kind_slots(parts[i].kind);
  }
  const char *suffix = take_text(site, &recipe);
  if (!suffix || *recipe) return false;
  site_begin_entry(site);
  end_with_concat(site->builder, parts, signature.count, suffix);
  return true;
}

bool lower_recipe_concat(Site *site) {
  uint16_t recipe = site_take(site, CONSTANT_STRING);
  return recipe && lower_concat(site, constant_text(site->file, recipe));
}

bool lower_plain_concat(Site *site) {
  char *recipe = ARENA_NEW(site->builder->arena, char, strlen(site->descriptor)), *end = recipe;
  EACH_PARAMETER (type, site->descriptor) *end++ = RECIPE_OPERAND;
  return lower_concat(site, recipe);
}
