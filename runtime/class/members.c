// Derives the members of a class from its class file: when the class is created, or on first use for an image class.
#include "runtime/archive/format.h"
#include "runtime/class/internal.h"
#include "runtime/class/native.h"
#include "runtime/classfile/descriptor.h"

Metadata *metadata_new(Arena *arena, const ClassFile *file) {
  Metadata *metadata = ARENA_NEW(arena, Metadata, 1);
  metadata->members.file = file;
  metadata->arena = *arena;
  *arena = (Arena){0};
  return metadata;
}

void metadata_free(Metadata *metadata) {
  Arena arena = metadata->arena;
  arena_free(&arena);
}

void *class_allocate(Class *class, size_t size) {
  Metadata *metadata = class_metadata(class);
  HOLD_METADATA_LOCK();
  return arena_allocate(&metadata->arena, size);
}

static uint16_t flags_of_all_methods(const Class *class) {
  uint16_t flags = class->flags & CLASS_HIDDEN ? METHOD_HIDDEN : 0;
  for (const Class *super = class; super; super = super->super)
    if (class_is_named(super, "jdk/internal/reflect/MethodAccessorImpl")) flags |= METHOD_REFLECTIVE;
  return flags;
}

static uint16_t flags_from_annotations(const ClassFile *file, Attributes attributes) {
  static const struct {
    const char *type;
    uint16_t flags;
  } meanings[] = {
      {"Ljdk/internal/vm/annotation/Hidden;", METHOD_HIDDEN},
      {"Ljava/lang/invoke/LambdaForm$Compiled;", METHOD_REFLECTIVE},
      {"Ljdk/internal/reflect/CallerSensitive;", METHOD_CALLER_SENSITIVE},
  };
  uint16_t flags = 0;
  if (!classfile_attribute(file, attributes, "RuntimeVisibleAnnotations").data) return 0;
  for (size_t i = 0; i < COUNT_OF(meanings); i++)
    if (classfile_has_annotation(file, attributes, meanings[i].type)) flags |= meanings[i].flags;
  return flags;
}

static uint16_t flags_from_declaration(const Class *class, const MemberInfo *info) {
  if (same_text(info->name, "<init>")) return METHOD_CONSTRUCTOR;
  if (same_text(info->name, "fillInStackTrace")) return METHOD_FILLS_TRACE;
  if (same_text(info->name, "invoke") && class_is_named(class, "java/lang/reflect/Method")) return METHOD_REFLECTIVE;
  bool is_native_varargs = (info->access & (ACC_NATIVE | ACC_VARARGS)) == (ACC_NATIVE | ACC_VARARGS);
  return is_native_varargs && class_declares_polymorphic_methods(class) ? METHOD_POLYMORPHIC : 0;
}

static void derive_methods(Metadata *metadata, Class *class) {
  const ClassFile *file = metadata->members.file;
  Method *methods = ARENA_NEW(&metadata->arena, Method, file->method_count);
  uint16_t shared_flags = flags_of_all_methods(class);
  for (uint16_t i = 0; i < file->method_count; i++) {
    const MemberInfo *info = &file->methods[i];
    methods[i] = (Method){
        .owner = class,
        .name = info->name,
        .descriptor = info->descriptor,
        .info = info,
        .code = info->code,
        .machine_code = class->machine_code ? class->machine_code[i] : 0,
        .slot = NO_SLOT,
        .hash = signature_hash(info->name, info->descriptor),
        .access = info->access,
        .flags = shared_flags | flags_from_declaration(class, info),
        .index = i,
        .argument_slots = (uint16_t)(descriptor_parameter_slots(info->descriptor) + !(info->access & ACC_STATIC)),
        .result_kind = descriptor_kind(descriptor_result(info->descriptor)),
    };
    if (class->flags & CLASS_TRUSTED) methods[i].flags |= flags_from_annotations(file, info->attributes);
  }
  metadata->members.methods = methods;
  metadata->members.method_count = file->method_count;
}

static void bind_methods(ClassMembers *members, const Class *class) {
  for (const NativeBinding *binding = NULL; (binding = native_next_of_class(class->name, binding));) {
    Method key = {.name = binding->name, .descriptor = binding->descriptor};
    key.hash = signature_hash(key.name, key.descriptor);
    Method *method = members_find_method(members, &key);
    if (method) method->binding = binding;
  }
}

void metadata_derive(Metadata *metadata, Class *class) {
  const ClassFile *file = metadata->members.file;
  if (file) {
    metadata->members.resolved = ARENA_NEW(&metadata->arena, void *, file->constant_count);
    layout_fields(metadata, class);
    derive_methods(metadata, class);
    if (class->flags & CLASS_HAS_BINDINGS) bind_methods(&metadata->members, class);
  }
  vtable_derive(metadata, class);
}

static Bytes inflate_defined_bytes(Arena *arena, const Class *class) {
  SCOPED_ARENA(scratch);
  const DeflatedBytes *place = (const DeflatedBytes *)class->defined_bytes;
  Bytes stream = {low_pointer(place->stream), place->stream_size};
  Bytes all = archive_inflate(&scratch, stream, place->offset + class->defined_size);
  return all.data ? (Bytes){arena_copy(arena, all.data + place->offset, class->defined_size), class->defined_size}
                  : all;
}

// The compiler has accepted this file, so it is parsed without checks.
const ClassFile *class_parse_again(Arena *arena, const Class *class) {
  if (class->primitive || class_is_array(class)) return NULL;
  Bytes bytes = {class->defined_bytes, class->defined_size};
  if (class->origin != ARCHIVE_NONE) bytes = archive_read(arena, class->origin);
  if (class->flags & CLASS_DEFLATED) bytes = inflate_defined_bytes(arena, class);
  ClassError error;
  const ClassFile *file = bytes.data ? classfile_parse(arena, bytes, true, &error) : NULL;
  if (!file) fatal("the class file of %s is damaged", class->name);
  return file;
}

[[gnu::noinline]] static ClassMembers *derive_for_image_class(Class *class) {
  HOLD_METADATA_LOCK();
  if (class->members) return class->members;
  class_see(class);
  Arena arena = {0};
  const ClassFile *file = class_parse_again(&arena, class);
  Metadata *metadata = metadata_new(&arena, file);
  metadata_derive(metadata, class);
  __atomic_store_n(&class->members, &metadata->members, __ATOMIC_RELEASE);
  return class->members;
}

ClassMembers *class_members(Class *class) {
  ClassMembers *members = __atomic_load_n(&class->members, __ATOMIC_ACQUIRE);
  return LIKELY(members) ? members : derive_for_image_class(class);
}
