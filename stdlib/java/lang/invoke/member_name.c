// The natives of MethodHandleNatives that resolve and read MemberNames. A resolved one has the member's class and
// modifiers, the kind of reference that reaches it, and either a method or, in `vmindex`, a field's offset.
#include "runtime/interp/member_name.h"

#include "runtime/class/loader.h"
#include "runtime/class/names.h"
#include "runtime/class/native.h"
#include "runtime/class/resolve.h"
#include "runtime/classfile/opcodes.h"
#include "runtime/heap/boxes.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/stack/throw.h"
#include "stdlib/java/lang/reflect/members.h"

#include <string.h>

#define NATIVES "java/lang/invoke/MethodHandleNatives"
#define MEMBER_NAME "java/lang/invoke/MemberName"
#define RESOLVED_NAME "java/lang/invoke/ResolvedMethodName"

// The bits of MemberName.flags above the modifiers.
enum {
  IS_METHOD = 0x10000,
  IS_CONSTRUCTOR = 0x20000,
  IS_FIELD = 0x40000,
  CALLER_SENSITIVE = 0x100000,
  TRUSTED_FINAL = 0x200000,
  HIDDEN_MEMBER = 0x400000,
  KIND_SHIFT = 24,
  KIND_MASK = 15,
};

enum { FIELD_MODIFIERS = 0x50DF, METHOD_MODIFIERS = 0x1DFF, LOOKUP_UNCONDITIONAL = 0x20, LOOKUP_TRUSTED = -1 };

static jint *flags_of(Object *member) { return &FIELD_AT(jint, member, FIELD(MEMBER_NAME, "flags")); }
static jlong *vmindex_of(Object *member) { return &FIELD_AT(jlong, member, FIELD(MEMBER_NAME, "vmindex")); }
static Object *holder_of(Object *member) { return get_ref(member, FIELD(MEMBER_NAME, "clazz")); }
static ReferenceKind kind_of(Object *member) { return *flags_of(member) >> KIND_SHIFT & KIND_MASK; }

static void set_field(Object *member, const Field *field, bool is_setter) {
  jint kind = field->access & ACC_STATIC ? REF_GET_STATIC : REF_GET_FIELD;
  if (is_setter) kind += REF_PUT_FIELD - REF_GET_FIELD;
  *flags_of(member) = (field->access & FIELD_MODIFIERS) | IS_FIELD | kind << KIND_SHIFT |
                      (field_is_trusted_final(field) ? TRUSTED_FINAL : 0);
  *vmindex_of(member) = field->offset;
  set_ref(member, FIELD(MEMBER_NAME, "clazz"), class_mirror(field->owner));
}

static jint method_flags(const Method *method, ReferenceKind kind) {
  jint flags = (method->access & METHOD_MODIFIERS) | (jint)kind << KIND_SHIFT;
  if (is_invoke_intrinsic(method)) flags &= ~ACC_VARARGS;
  if (method->flags & METHOD_CALLER_SENSITIVE) flags |= CALLER_SENSITIVE;
  if (method->flags & METHOD_HIDDEN) flags |= HIDDEN_MEMBER;
  return flags | (method->flags & METHOD_CONSTRUCTOR ? IS_CONSTRUCTOR : IS_METHOD);
}

// `named` is the class through which the method was found. A special call selects nothing.
static void set_method(Object *member, const Method *method, const Class *named, bool is_special) {
  const Class *holder = method->owner;
  ReferenceKind kind = REF_INVOKE_VIRTUAL;
  if (method->access & ACC_STATIC)
    kind = REF_INVOKE_STATIC;
  else if (is_special || method->slot == NO_SLOT || (method->access | holder->access) & ACC_FINAL)
    kind = REF_INVOKE_SPECIAL;
  else if (class_is_interface(holder) && class_is_interface(named))
    kind = REF_INVOKE_INTERFACE;
  else if (class_is_interface(holder))
    holder = named;
  ROOT(member);
  Object *resolved = heap_new(CLASS(RESOLVED_NAME));
  set_ref(resolved, FIELD(RESOLVED_NAME, "vmholder"), class_mirror(method->owner));
  FIELD_AT(jlong, resolved, FIELD(RESOLVED_NAME, "vmtarget")) = method->index;
  set_ref(member, FIELD(MEMBER_NAME, "method"), resolved);
  set_ref(member, FIELD(MEMBER_NAME, "clazz"), class_mirror(holder));
  *flags_of(member) = method_flags(method, kind);
  *vmindex_of(member) = kind == REF_INVOKE_VIRTUAL || kind == REF_INVOKE_INTERFACE ? method->slot : NO_SLOT;
}

// Leaves the member unresolved for a signature-polymorphic method, which has no one type.
static void init(Object *member, Object *reflected) {
  if (object_class(reflected) == CLASS("java/lang/reflect/Field")) {
    set_field(member, reflected_field(reflected), false);
    return;
  }
  const Method *method = reflected_method(reflected);
  if (!(method->flags & METHOD_POLYMORPHIC)) set_method(member, method, method->owner, false);
}
NATIVE(NATIVES, "init", "(L" MEMBER_NAME ";Ljava/lang/Object;)V", init, NATIVE_PURE);

static const char *descriptor_of_class(Arena *arena, const Object *mirror) {
  return class_array_name(arena, mirror_class(mirror)) + 1;
}

// `type` is a Class, a MethodType, or the descriptor itself.
static const char *descriptor_of(Arena *arena, const Object *type) {
  if (object_class(type) == CLASS("java/lang/Class")) return descriptor_of_class(arena, type);
  if (object_class(type) == CLASS("java/lang/String")) return string_to_utf8(arena, type);
  if (object_class(type) != CLASS("java/lang/invoke/MethodType"))
    throw_new("java/lang/InternalError", "unrecognized type");
  const RefArray *parameters = get_ref(type, FIELD("java/lang/invoke/MethodType", "ptypes"));
  const char *text = "(";
  for (jint i = 0; i < parameters->length; i++)
    text = arena_format(arena, "%s%s", text, descriptor_of_class(arena, array_get(parameters, i)));
  return arena_format(arena, "%s)%s", text,
                      descriptor_of_class(arena, get_ref(type, FIELD("java/lang/invoke/MethodType", "rtype"))));
}

typedef struct {
  Object *member;
  Class *caller, *named; // The caller is null for a trusted look-up.
  const char *name, *descriptor;
  bool constrains_loaders;
} Resolution;

static void resolve_as_field(Resolution *request) {
  const Field *field = require_field(request->named, request->name, request->descriptor);
  if (request->constrains_loaders)
    check_member_constraints(request->caller, field->owner, field->name, field->descriptor);
  ReferenceKind kind = kind_of(request->member);
  set_field(request->member, field, kind == REF_PUT_FIELD || kind == REF_PUT_STATIC);
}

static uint8_t opcode_of(ReferenceKind kind) {
  if (kind == REF_INVOKE_VIRTUAL) return OP_INVOKEVIRTUAL;
  if (kind == REF_INVOKE_INTERFACE) return OP_INVOKEINTERFACE;
  return kind == REF_INVOKE_STATIC ? OP_INVOKESTATIC : OP_INVOKESPECIAL;
}

static void resolve_as_method(Resolution *request) {
  uint8_t opcode = opcode_of(kind_of(request->member));
  Class *named = request->named, *caller = request->caller;
  check_named_kind(named, opcode);
  Method *method = require_method(caller, named, request->name, request->descriptor);
  // The library makes its own invokers for these.
  if (method->flags & METHOD_POLYMORPHIC && !is_invoke_intrinsic(method))
    throw_new("java/lang/NoSuchMethodError", "method resolution failed");
  if (request->constrains_loaders) check_member_constraints(caller, method->owner, method->name, method->descriptor);
  check_staticness(named, method, opcode);
  if (opcode == OP_INVOKESPECIAL) method = method_select_special(caller ? caller : named, named, method);
  set_method(request->member, method, named, opcode == OP_INVOKESPECIAL);
}

static void resolve_member(void *context) {
  Resolution *request = context;
  class_link(request->named);
  if (*flags_of(request->member) & IS_FIELD)
    resolve_as_field(request);
  else
    resolve_as_method(request);
}

static bool is_resolved(Object *member) {
  return get_ref(member, FIELD(MEMBER_NAME, "method")) || (*flags_of(member) & IS_FIELD && *vmindex_of(member));
}

// The library has checked access to the class. The VM could not: a public look-up's caller is Object, which reads
// no other module.
static Object *resolve(Object *member, Object *caller, jint lookup_mode, jboolean speculative) {
  if (is_resolved(member)) return member;
  const Object *name = get_ref(member, FIELD(MEMBER_NAME, "name")), *type = get_ref(member, FIELD(MEMBER_NAME, "type"));
  if (!holder_of(member) || !name || !type) throw_new("java/lang/IllegalArgumentException", "nothing to resolve");
  SCOPED_ARENA(arena);
  Resolution request = {
      .member = member,
      .caller = caller ? mirror_class(caller) : NULL,
      .named = mirror_class(holder_of(member)),
      .name = string_to_utf8(&arena, name),
      .descriptor = descriptor_of(&arena, type),
      .constrains_loaders = caller && (lookup_mode == LOOKUP_TRUSTED || !(lookup_mode & LOOKUP_UNCONDITIONAL)),
  };
  ROOT(request.member);
  if (request.named->primitive) request.named = CLASS("java/lang/Object");
  // The library asks for many lambda forms that it has not made ahead of time, so a miss should cost no exception.
  if (speculative && !(*flags_of(request.member) & IS_FIELD) &&
      !lookup_method(request.named, request.name, request.descriptor))
    return NULL;
  Object *error = try_call(resolve_member, &request);
  if (error && !speculative) throw_object(error);
  return error ? NULL : request.member;
}
NATIVE(NATIVES, "resolve", "(L" MEMBER_NAME ";Ljava/lang/Class;IZ)L" MEMBER_NAME ";", resolve, NATIVE_PURE);

// Fills in the name and type of a method that `init` resolved. The library sets those of a field itself.
static void expand(Object *member) {
  if (!get_ref(member, FIELD(MEMBER_NAME, "method"))) throw_new("java/lang/InternalError", "nothing to expand");
  const Method *method = member_name_method(member);
  ROOT(member);
  const Object *name = string_intern_utf8(method->name);
  set_ref(member, FIELD(MEMBER_NAME, "name"), name);
  if (get_ref(member, FIELD(MEMBER_NAME, "type"))) return;
  const Object *descriptor = string_new(method->descriptor);
  set_ref(member, FIELD(MEMBER_NAME, "type"), descriptor);
}
NATIVE(NATIVES, "expand", "(L" MEMBER_NAME ";)V", expand, NATIVE_PURE);

static jlong field_offset(Object *member) { return *vmindex_of(member); }
NATIVE(NATIVES, "objectFieldOffset", "(L" MEMBER_NAME ";)J", field_offset, NATIVE_LEAF | NATIVE_PURE);
NATIVE(NATIVES, "staticFieldOffset", "(L" MEMBER_NAME ";)J", field_offset, NATIVE_LEAF | NATIVE_PURE);
NATIVE(NATIVES, "staticFieldBase", "(L" MEMBER_NAME ";)Ljava/lang/Object;", holder_of, NATIVE_LEAF | NATIVE_PURE);

// For the library's assertions: the index, and the field's class or the method's MemberName.
static RefArray *member_vm_info(Object *member) {
  ROOT(member);
  RefArray *info = heap_new_array(CLASS("[Ljava/lang/Object;"), 2);
  ROOT(info);
  const Object *index = box_value('J', (Value){.j = *vmindex_of(member)});
  array_set(info, 0, index);
  array_set(info, 1, *flags_of(member) & IS_FIELD ? holder_of(member) : member);
  return info;
}
NATIVE(NATIVES, "getMemberVMInfo", "(L" MEMBER_NAME ";)Ljava/lang/Object;", member_vm_info, NATIVE_PURE);
