// Lowers SwitchBootstraps. The entry takes a selector and the label to start from, and returns the first label that
// matches: -1 for null, and the number of labels for none. Primitive patterns, a preview feature, are left to the JDK.
#include "runtime/class/loader.h"
#include "runtime/class/resolve.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/interp/lower_site.h"

#define EQUALS_DESCRIPTOR "(Ljava/lang/Object;)Z"

enum { SWITCH_STACK = 2 };

// Writes the test of the next label, which branches to `mismatch` or falls through.
typedef bool LabelTest(Site *site, Class *selector, Label *mismatch);

static void emit_type_test(ClassBuilder *builder, const char *name, Label *mismatch) {
  emit(builder, OP_ALOAD_0);
  emit_with_class(builder, OP_INSTANCEOF, name);
  emit_branch(builder, OP_IFEQ, mismatch);
}

static void emit_selector_call(ClassBuilder *builder, const char *owner, const char *name, const char *descriptor) {
  emit(builder, OP_ALOAD_0);
  emit_with_class(builder, OP_CHECKCAST, owner);
  emit_member(builder, OP_INVOKEVIRTUAL, owner, name, descriptor);
}

// Takes the string and the object to compare it with from the stack.
static void emit_string_test(ClassBuilder *builder, Label *mismatch) {
  emit_member(builder, OP_INVOKEVIRTUAL, "java/lang/String", "equals", EQUALS_DESCRIPTOR);
  emit_branch(builder, OP_IFEQ, mismatch);
}

static void emit_integer_test(ClassBuilder *builder, jint value, Label *mismatch) {
  Label not_number = {0}, compare = {0};
  emit_type_test(builder, "java/lang/Number", &not_number);
  emit_selector_call(builder, "java/lang/Number", "intValue", "()I");
  emit_branch(builder, OP_GOTO, &compare);
  bind_label(builder, &not_number);
  emit_type_test(builder, "java/lang/Character", mismatch);
  emit_selector_call(builder, "java/lang/Character", "charValue", "()C");
  bind_label(builder, &compare);
  emit_int(builder, value);
  emit_branch(builder, OP_IF_ICMPNE, mismatch);
}

// The selector is an instance of `type`. A constant may have been removed, or its field renamed by an obfuscator.
static void emit_constant_test(ClassBuilder *builder, Class *type, const char *name, Label *mismatch) {
  const Field *field = class_declared_field(type, name, NULL);
  if (field && (field->access & ACC_ENUM) && (field->access & ACC_STATIC) && field->kind == 'L') {
    emit(builder, OP_ALOAD_0);
    emit_member(builder, OP_GETSTATIC, type->name, name, field->descriptor);
    emit_branch(builder, OP_IF_ACMPNE, mismatch);
    return;
  }
  emit_string(builder, name);
  emit_selector_call(builder, "java/lang/Enum", "name", "()Ljava/lang/String;");
  emit_string_test(builder, mismatch);
}

static bool is_enum(const Class *class) {
  return (class->access & ACC_ENUM) && class->super && !strcmp(class->super->name, "java/lang/Enum");
}

// For a dynamic constant that is the result of `owner`.of(...), a reader of that call's arguments.
static bool open_factory_call(const Site *site, uint16_t index, const char *owner, Site *call) {
  if (!index) return false;
  const BootstrapMethod *bootstrap = &site->file->bootstraps[site->file->constants[index].first];
  *call = (Site){.file = site->file, .arguments = bootstrap->arguments, .argument_count = bootstrap->argument_count};
  return is_static_handle(site->file, bootstrap->handle, "java/lang/invoke/ConstantBootstraps", "invoke") &&
         is_static_handle(site->file, site_take(call, CONSTANT_METHOD_HANDLE), owner, "of");
}

// javac writes a qualified enum constant as EnumDesc.of(ClassDesc.of("p.Type"), "NAME").
static bool test_enum_description(Site *site, Label *mismatch) {
  Site constant, class;
  if (!open_factory_call(site, site_take(site, CONSTANT_DYNAMIC), "java/lang/Enum$EnumDesc", &constant) ||
      !open_factory_call(site, site_take(&constant, CONSTANT_DYNAMIC), "java/lang/constant/ClassDesc", &class))
    return false;
  uint16_t name = site_take(&constant, CONSTANT_STRING), binary_name = site_take(&class, CONSTANT_STRING);
  if (!name || !binary_name || constant.argument_count || class.argument_count) return false;
  char *class_name = arena_text(site->builder->arena, constant_text(site->file, binary_name));
  if (strpbrk(class_name, "/;[")) return false;
  for (char *dot = class_name; (dot = strchr(dot, '.'));) *dot = '/';
  Class *type = class_find(site->host->loader, class_name);
  if (!type || !is_enum(type) || !class_is_accessible(site->host, type)) return false;
  emit_type_test(site->builder, type->name, mismatch);
  emit_constant_test(site->builder, type, constant_text(site->file, name), mismatch);
  return true;
}

static bool test_type_label(Site *site, Class *, Label *mismatch) {
  ClassBuilder *builder = site->builder;
  ConstantTag tag = constant_tag(site->file, *site->arguments);
  if (tag == CONSTANT_DYNAMIC) return test_enum_description(site, mismatch);
  uint16_t label = site_take(site, tag);
  switch (tag) {
  case CONSTANT_CLASS: emit_type_test(builder, resolve_class(site->host, label)->name, mismatch); return true;
  case CONSTANT_INTEGER: emit_integer_test(builder, site->file->constants[label].number.i, mismatch); return true;
  case CONSTANT_STRING:
    emit_string(builder, constant_text(site->file, label));
    emit(builder, OP_ALOAD_0);
    emit_string_test(builder, mismatch);
    return true;
  default: return false;
  }
}

static bool test_enum_label(Site *site, Class *selector, Label *mismatch) {
  uint16_t label = site_take(site, CONSTANT_CLASS);
  if (label) return resolve_class(site->host, label) == selector;
  label = site_take(site, CONSTANT_STRING);
  if (label) emit_constant_test(site->builder, selector, constant_text(site->file, label), mismatch);
  return label;
}

static void emit_result(ClassBuilder *builder, jint result) {
  emit_int(builder, result);
  emit(builder, OP_IRETURN);
}

static void emit_argument_checks(ClassBuilder *builder, unsigned label_count) {
  Label not_null = {0};
  emit(builder, OP_ILOAD_1);
  emit_int(builder, (jint)label_count + 1);
  emit_member(builder, OP_INVOKESTATIC, "java/util/Objects", "checkIndex", "(II)I");
  emit(builder, OP_POP);
  emit(builder, OP_ALOAD_0);
  emit_branch(builder, OP_IFNONNULL, &not_null);
  emit_result(builder, -1);
  bind_label(builder, &not_null);
}

static bool lower_switch(Site *site, LabelTest *test) {
  if (descriptor_kind(site->descriptor + 1) != 'L' || strcmp(descriptor_skip(site->descriptor + 1), "I)I") != 0)
    return false;
  Class *selector = site_signature(site, site->descriptor).parameters[0];
  if (test == test_enum_label && !is_enum(selector)) return false;
  ClassBuilder *builder = site->builder;
  unsigned count = site->argument_count;
  site_begin_entry(site);
  emit_argument_checks(builder, count);
  if (count) {
    emit(builder, OP_ILOAD_1);
    size_t restart = emit_table_switch(builder, count);
    for (unsigned i = 0; i < count; i++) {
      Label mismatch = {0};
      bind_case(builder, restart, i);
      if (!test(site, selector, &mismatch)) return false;
      emit_result(builder, (jint)i);
      bind_label(builder, &mismatch);
    }
    bind_case(builder, restart, count);
  }
  emit_result(builder, (jint)count);
  class_builder_end_method(builder, SWITCH_STACK);
  return true;
}

bool lower_type_switch(Site *site) { return lower_switch(site, test_type_label); }
bool lower_enum_switch(Site *site) { return lower_switch(site, test_enum_label); }
