// Recognises a site's bootstrap, and defines the class that its lowering writes. The class's name comes from the host
// and the constant alone, so a binary finds the class that the compiler made.
#include "runtime/interp/lower.h"

#include <stdlib.h>

#include "runtime/class/loader.h"
#include "runtime/class/resolve.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/interp/lower_site.h"
#include "runtime/stack/throw.h"

// No Java compiler gives an interface method this name, so it cannot collide with a lambda's own.
#define ENTRY_NAME "call-site"

#define LOOKUP_AND_NAME "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"
#define METHOD_TYPE "Ljava/lang/invoke/MethodType;"
#define METHOD_HANDLE "Ljava/lang/invoke/MethodHandle;"
#define BOOTSTRAP(arguments) LOOKUP_AND_NAME METHOD_TYPE arguments ")Ljava/lang/invoke/CallSite;"
#define OBJECTS "[Ljava/lang/Object;"

typedef struct {
  const char *owner, *name, *descriptor;
  const char *class_suffix;
  bool (*lower)(Site *site);
} Bootstrap;

static const Bootstrap bootstraps[] = {
    {"java/lang/invoke/LambdaMetafactory", "metafactory", BOOTSTRAP(METHOD_TYPE METHOD_HANDLE METHOD_TYPE), "Lambda",
     lower_lambda},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory", BOOTSTRAP(OBJECTS), "Lambda", lower_flagged_lambda},
    {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants", BOOTSTRAP("Ljava/lang/String;" OBJECTS),
     "Concat", lower_recipe_concat},
    {"java/lang/invoke/StringConcatFactory", "makeConcat", BOOTSTRAP(""), "Concat", lower_plain_concat},
    {"java/lang/runtime/SwitchBootstraps", "typeSwitch", BOOTSTRAP(OBJECTS), "Switch", lower_type_switch},
    {"java/lang/runtime/SwitchBootstraps", "enumSwitch", BOOTSTRAP(OBJECTS), "Switch", lower_enum_switch},
    {"java/lang/runtime/ObjectMethods", "bootstrap",
     LOOKUP_AND_NAME "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;Ljava/lang/String;[" METHOD_HANDLE
                     ")Ljava/lang/Object;",
     "Record", lower_record_method},
};

uint16_t site_take(Site *site, ConstantTag tag) {
  if (!site->argument_count || constant_tag(site->file, *site->arguments) != tag) return 0;
  site->argument_count--;
  return *site->arguments++;
}

Signature site_signature(const Site *site, const char *descriptor) {
  Loader *loader = site->host->loader;
  Signature signature = {.descriptor = descriptor};
  signature.parameters = ARENA_NEW(site->builder->arena, Class *, descriptor_parameter_slots(descriptor));
  EACH_PARAMETER (type, descriptor) signature.parameters[signature.count++] = class_load_type(loader, type);
  signature.result = class_load_type(loader, descriptor_result(descriptor));
  return signature;
}

bool is_static_handle(const ClassFile *file, uint16_t index, const char *owner, const char *name) {
  const Constant *handle = &file->constants[index];
  return handle->tag == CONSTANT_METHOD_HANDLE && handle->first == REF_INVOKE_STATIC &&
         !strcmp(constant_name(file, handle->second), name) && !strcmp(constant_owner(file, handle->second), owner);
}

Method *site_origin(const Site *site) { return class_members(site->host)->methods; }

void site_begin_entry(Site *site) {
  class_builder_begin_method(site->builder, ACC_STATIC | ACC_SYNTHETIC, ENTRY_NAME, site->descriptor);
}

// Only the boot loader defines classes in java.*, so the names identify the method.
static const Bootstrap *find_bootstrap(const ClassFile *file, uint16_t handle) {
  for (const Bootstrap *known = bootstraps; known < bootstraps + COUNT_OF(bootstraps); known++)
    if (is_static_handle(file, handle, known->owner, known->name) &&
        !strcmp(constant_descriptor(file, file->constants[handle].second), known->descriptor))
      return known;
  return NULL;
}

typedef struct {
  Site site;
  const Bootstrap *bootstrap;
  Class *generated;
} Lowering;

static void generate(void *context) {
  Lowering *lowering = context;
  Site *site = &lowering->site;
  if (!lowering->bootstrap->lower(site) || site->argument_count) return;
  Bytes bytes = class_builder_finish(site->builder);
  if (!bytes.data) return;
  lowering->generated = class_define(&(ClassDefinition){.loader = site->host->loader,
                                                        .name = site->builder->name,
                                                        .bytes = bytes,
                                                        .host = site->host,
                                                        .flags = CLASS_HIDDEN | CLASS_GENERATED,
                                                        .trusted = true});
}

// Not the constant's index, which changes when the archive drops some of the host's code.
static unsigned long long site_number(const ClassFile *file, uint16_t index) {
  uint64_t hash = HASH_SEED;
  const char *texts[] = {constant_name(file, index), constant_descriptor(file, index)};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    for (const char *at = texts[i]; *at; at++) hash = (hash ^ (uint8_t)*at) * 0x100000001B3;
  return (uint64_t)file->constants[index].first << 48 | ((hash ^ hash >> 48) & 0xFFFFFFFFFFFF);
}

// A hidden class's name has a '+' where Class.getName shows '/'.
static const char *generated_name(Arena *arena, Class *host, const Bootstrap *bootstrap, uint16_t index) {
  char *name = arena_format(arena, "%s$$%s+0x%016llx", host->name, bootstrap->class_suffix,
                            site_number(class_members(host)->file, index));
  char *mark = host->flags & CLASS_HIDDEN ? memrchr(name, '+', strlen(host->name)) : NULL;
  if (mark) *mark = '_';
  return name;
}

Method *lower_call_site(Class *host, uint16_t index) {
  const ClassFile *file = class_members(host)->file;
  const BootstrapMethod *specifier = &file->bootstraps[file->constants[index].first];
  const Bootstrap *bootstrap = find_bootstrap(file, specifier->handle);
  if (!bootstrap) return NULL;

  Arena arena = {0};
  ClassBuilder builder = class_builder_new(&arena, generated_name(&arena, host, bootstrap, index));
  Lowering lowering = {.site = {host, file, constant_name(file, index), constant_descriptor(file, index),
                                specifier->arguments, specifier->argument_count, &builder},
                       .bootstrap = bootstrap,
                       .generated = class_find_generated(host->loader, builder.name)};
  Object *failure = lowering.generated ? NULL : try_call(generate, &lowering);
  arena_free(&arena);
  if (failure) throw_object(failure);
  return lowering.generated ? class_declared_method(lowering.generated, ENTRY_NAME, lowering.site.descriptor) : NULL;
}

uint16_t lowered_site_index(Class *host, const char *class_name) {
  const ClassFile *file = class_members(host)->file;
  unsigned long long number = strtoull(strrchr(class_name, 'x') + 1, NULL, 16);
  for (uint16_t i = 1; i < file->constant_count; i++)
    if (file->constants[i].tag == CONSTANT_INVOKE_DYNAMIC && file->constants[i].first == number >> 48 &&
        site_number(file, i) == number)
      return i;
  return 0;
}
