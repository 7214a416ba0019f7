// Places fields in instances and mirrors. Larger fields go first, and smaller ones fill the holes, also those that a
// superclass left. Among fields of one size, references go first, and the order is that of the class file.
#include "runtime/class/internal.h"
#include "runtime/classfile/descriptor.h"

// Fields that the VM adds to classes of the JDK. C code finds them with FIELD.
static const struct {
  const char *class_name, *name, *descriptor;
} injected_fields[] = {
    {"java/lang/Class", "vm_initialization_error", "Ljava/lang/Throwable;"},
    {"java/lang/Class", "vm_kept_count", "I"},
    {"java/lang/ClassLoader", "vm_loader", "J"}, // Stays 0 in the built-in loaders.
    {"java/lang/ClassLoader", "vm_classes", "[Ljava/lang/Object;"},
    {"java/lang/ClassLoader", "vm_packages", "[Ljava/lang/Object;"},
    {"java/lang/Module", "vm_id", "I"},
    {"java/lang/Module", "vm_open", "Z"},
    {"java/lang/Module", "vm_reads", "[I"},
    {"java/lang/invoke/MemberName", "vmindex", "J"},
    {"java/lang/invoke/ResolvedMethodName", "vmtarget", "J"},
};

static void list_fields(Metadata *metadata, Class *class) {
  ClassMembers *members = &metadata->members;
  const ClassFile *file = members->file;
  uint32_t injected[COUNT_OF(injected_fields)], injected_count = 0;
  for (uint32_t i = 0; i < COUNT_OF(injected_fields); i++)
    if (class_is_named(class, injected_fields[i].class_name)) injected[injected_count++] = i;

  members->field_count = file->field_count + injected_count;
  members->fields = ARENA_NEW(&metadata->arena, Field, members->field_count);
  for (uint32_t i = 0; i < members->field_count; i++) {
    Field *field = &members->fields[i];
    if (i < file->field_count) {
      const MemberInfo *info = &file->fields[i];
      *field = (Field){.name = info->name, .descriptor = info->descriptor, .info = info, .access = info->access};
    } else {
      field->name = injected_fields[injected[i - file->field_count]].name;
      field->descriptor = injected_fields[injected[i - file->field_count]].descriptor;
      field->access = ACC_PRIVATE | ACC_SYNTHETIC;
    }
    field->owner = class;
    field->index = (uint16_t)i;
    field->kind = descriptor_kind(field->descriptor);
  }
}

// Takes 2^shift bytes: a hole of that size, or the first half of the next larger size.
static uint32_t take_space(FieldSpace *space, unsigned shift) {
  if (shift == 3) return (space->end += 8) - 8;
  uint32_t offset = space->holes[shift];
  space->holes[shift] = 0;
  if (offset) return offset;
  offset = take_space(space, shift + 1);
  space->holes[shift] = offset + (1U << shift);
  return offset;
}

// `groups` lists field kinds, with a space after each group. Returns how many fields it placed.
static uint32_t place_fields(ClassMembers *members, FieldSpace *space, uint16_t staticness, const char *groups) {
  uint32_t count = 0;
  for (const char *kinds = groups, *end; (end = strchr(kinds, ' ')); kinds = end + 1) {
    for (uint32_t i = 0; i < members->field_count; i++) {
      Field *field = &members->fields[i];
      if ((field->access & ACC_STATIC) != staticness || (field->kind != kinds[0] && field->kind != end[-1])) continue;
      field->offset = take_space(space, kind_shift(field->kind));
      count++;
    }
  }
  return count;
}

static bool has_static_fields(const ClassMembers *members) {
  for (uint32_t i = 0; i < members->field_count; i++)
    if (members->fields[i].access & ACC_STATIC) return true;
  return false;
}

void layout_fields(Metadata *metadata, Class *class) {
  list_fields(metadata, class);
  ClassMembers *members = &metadata->members;
  bool is_mirror = class_is_named(class, "java/lang/Class");
  if (is_mirror || !class->super)
    metadata->instance_space.end = is_mirror ? sizeof(Mirror) : sizeof(Object);
  else
    metadata->instance_space = class_metadata(class->super)->instance_space;
  place_fields(members, &metadata->instance_space, 0, "JD L IF SC BZ ");

  // No supertype of java.lang.Class has static fields, so that class is loaded before it is asked for here.
  if (!has_static_fields(members)) return;
  FieldSpace statics = {.end = is_mirror ? metadata->instance_space.end : CLASS("java/lang/Class")->instance_size};
  metadata->static_ref_count = place_fields(members, &statics, ACC_STATIC, "L ");
  place_fields(members, &statics, ACC_STATIC, "JD IF SC BZ ");
  metadata->mirror_size = statics.end;
}

static ClassLayout layout_of(const Class *class) {
  static const char *const roots[] = {
      [LAYOUT_INSTANCE] = "java/lang/Object",
      [LAYOUT_MIRROR] = "java/lang/Class",
      [LAYOUT_SOFT_REFERENCE] = "java/lang/ref/SoftReference",
      [LAYOUT_WEAK_REFERENCE] = "java/lang/ref/WeakReference",
      [LAYOUT_FINAL_REFERENCE] = "java/lang/ref/FinalReference",
      [LAYOUT_PHANTOM_REFERENCE] = "java/lang/ref/PhantomReference",
  };
  for (size_t layout = 0; layout < COUNT_OF(roots); layout++)
    if (class_is_named(class, roots[layout])) return (ClassLayout)layout;
  return class->super->layout;
}

static bool is_in_reference_map(const Field *field) {
  if (field->kind != 'L' || field->access & ACC_STATIC) return false;
  return !class_is_named(field->owner, "java/lang/ref/Reference") ||
         !(same_text(field->name, "referent") || same_text(field->name, "discovered"));
}

static size_t mask_words(const Class *class) { return (class->instance_size + 255) / 256; }

static void mark_reference(uint64_t *mask, size_t offset) { mask[offset / 256] |= 1ULL << (offset / 4 % 64); }

void layout_describe_instances(Metadata *metadata, Class *class) {
  class->layout = layout_of(class);
  class->instance_size = metadata->instance_space.end;
  uint64_t *mask = ARENA_NEW(&metadata->arena, uint64_t, mask_words(class));
  const Class *super = class->super;
  if (super)
    memcpy(mask, super->long_ref_mask ? super->long_ref_mask : &super->ref_mask, mask_words(super) * sizeof *mask);
  if (class->layout == LAYOUT_MIRROR) mark_reference(mask, offsetof(Mirror, constants));
  for (uint32_t i = 0; i < metadata->members.field_count; i++)
    if (is_in_reference_map(&metadata->members.fields[i])) mark_reference(mask, metadata->members.fields[i].offset);
  class->ref_mask = mask[0];
  if (mask_words(class) > 1) class->long_ref_mask = mask;
}
