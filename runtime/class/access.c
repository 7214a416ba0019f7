// Access control (JVMS 5.4.4): packages, modules and nests.
#include "runtime/archive/pack_format.h"
#include "runtime/class/internal.h"
#include "runtime/class/module.h"
#include "runtime/class/names.h"
#include "runtime/class/resolve.h"

typedef enum { ALLOWED, NOT_PUBLIC, NOT_READ, NOT_EXPORTED } Verdict;

static Verdict judge(const Class *from, const Class *target) {
  if (from == target || target->primitive || from->flags & CLASS_GENERATED) return ALLOWED;
  if (!(target->access & ACC_PUBLIC)) return class_same_package(from, target) ? ALLOWED : NOT_PUBLIC;
  const Object *user = class_module(from), *provider = class_module(target);
  if (user == provider || !user || !provider) return ALLOWED;
  if (same_text(target->name, DROPPED_CODE_CLASS)) return ALLOWED;
  if (!module_reads(user, provider)) return NOT_READ;
  return module_exports(target, user) ? ALLOWED : NOT_EXPORTED;
}

bool class_is_accessible(Class *from, Class *target) { return judge(from, class_base_element(target)) == ALLOWED; }

const char *class_access_refusal(Arena *arena, const Class *from, const Class *target) {
  target = class_base_element(target);
  Verdict verdict = judge(from, target);
  if (verdict == ALLOWED) return NULL;
  if (verdict == NOT_PUBLIC) return "";
  const char *user = module_describe(arena, class_module(from)),
             *provider = module_describe(arena, class_module(target));
  const char *reason = verdict == NOT_READ ? arena_format(arena, "%s does not read %s", user, provider)
                                           : arena_format(arena, "%s does not export %s to %s", provider,
                                                          class_package_name(arena, target), user);
  return arena_format(arena, "class %s (in %s) cannot access class %s (in %s) because %s",
                      class_external_name(arena, from), user, class_external_name(arena, target), provider, reason);
}

bool class_list_contains(const ClassFile *file, Bytes list, const char *name) {
  for (size_t at = 2; at + 2 <= list.size; at += 2)
    if (same_text(constant_text(file, read_u16(list.data + at)), name)) return true;
  return false;
}

typedef struct {
  Class *member, *host;
  uint16_t index;
} NestClaim;

static void resolve_claim(void *context) {
  NestClaim *claim = context;
  claim->host = resolve_class(claim->member, claim->index);
}

// A class whose claim fails is its own host.
static Class *find_nest_host(Class *class) {
  const ClassFile *file = class_members(class)->file;
  Bytes attribute = classfile_attribute(file, file->attributes, "NestHost");
  if (!attribute.data) return class;
  NestClaim claim = {class, NULL, read_u16(attribute.data)};
  Object *thrown = try_call(resolve_claim, &claim);
  if (object_is_instance(thrown, CLASS("java/lang/VirtualMachineError"))) throw_object(thrown);
  if (thrown || class_is_array(claim.host) || !class_same_package(class, claim.host)) return class;
  file = class_members(claim.host)->file;
  Bytes members = classfile_attribute(file, file->attributes, "NestMembers");
  return class_list_contains(file, members, class->name) ? claim.host : class;
}

Class *class_nest_host(Class *class) {
  if (class->host) return class_nest_host(class->host);
  if (class->primitive || class_is_array(class) || class->flags & CLASS_HIDDEN) return class;
  Metadata *metadata = class_metadata(class);
  Class *host = __atomic_load_n(&metadata->nest_host, __ATOMIC_ACQUIRE);
  if (!host) __atomic_store_n(&metadata->nest_host, host = find_nest_host(class), __ATOMIC_RELEASE);
  return host;
}

bool member_is_accessible(Class *from, Class *named, Class *owner, uint16_t access) {
  if (access & ACC_PUBLIC || from == owner || from->flags & CLASS_GENERATED) return true;
  if (access & ACC_PRIVATE) return class_same_package(from, owner) && class_nest_host(from) == class_nest_host(owner);
  if (class_same_package(from, owner)) return true;
  if (!(access & ACC_PROTECTED) || !class_is_subtype(from, owner)) return false;
  return access & ACC_STATIC || class_is_subtype(named, from) || class_is_subtype(from, named);
}
