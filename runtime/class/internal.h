// What the files of this folder share.
#pragma once

#include "runtime/class/loader.h"
#include "runtime/stack/throw.h"
#include "runtime/vm/image.h"

#include <string.h>

// The metadata lock guards the tables of classes, loaders and interned strings. It is recursive. Its holder never
// collects, throws or blocks, so no thread holds it at a safepoint, and a collector reads the tables without it.
void metadata_lock(void);
void metadata_unlock(void);
static inline void metadata_unlock_at_exit(const bool *) { metadata_unlock(); }
#define HOLD_METADATA_LOCK() \
  __attribute__((cleanup(metadata_unlock_at_exit), unused)) const bool UNIQUE(locked_) = (metadata_lock(), true)

static inline bool same_text(const char *a, const char *b) { return a == b || strcmp(a, b) == 0; }

// metaspace.c. Zeroed memory below 2 GB, or null when there is no more.
void *metaspace_allocate(size_t size);
void metaspace_free(void *memory);

// layout.c. Free space in an object: all from `end`, which is aligned, and at most one hole of 1, 2 and 4 bytes.
typedef struct {
  uint32_t end;
  uint32_t holes[3];
} FieldSpace;

typedef struct {
  Class *interface;
  uint16_t *slots; // As in an ItableEntry; null where the superclass's serve.
} Implementation;

// A class's members, with what only this folder needs. It lives in its own arena.
typedef struct {
  ClassMembers members;
  Arena arena;
  FieldSpace instance_space;
  uint32_t mirror_size, static_ref_count; // The size is 0 for a class without static fields.
  Implementation *implementations;        // All its superinterfaces, those of the superclass first.
  uint32_t implementation_count;
  bool owns_itable;
  Class *nest_host; // Once known.
  size_t charge;    // What it counts for against the metaspace limit.
} Metadata;

static inline Metadata *class_metadata(Class *class) { return (Metadata *)class_members(class); }

// members.c
// Takes over the arena, which holds `file`.
Metadata *metadata_new(Arena *arena, const ClassFile *file);
void metadata_free(Metadata *metadata);
// Null for array and primitive classes.
const ClassFile *class_parse_again(Arena *arena, const Class *class);
// Needs the class's name, loader, flags, access and direct supertypes.
void metadata_derive(Metadata *metadata, Class *class);
static inline uint32_t signature_hash(const char *name, const char *descriptor) {
  return hash_text(hash_text(HASH_SEED, name), descriptor);
}
static inline bool same_signature(const Method *a, const Method *b) {
  return a->hash == b->hash && same_text(a->name, b->name) && same_text(a->descriptor, b->descriptor);
}
// Whether virtual and interface calls can select it.
static inline bool method_is_virtual(const Method *method) {
  return !(method->access & (ACC_STATIC | ACC_PRIVATE)) && method->name[0] != '<';
}
// The declared method with the name, descriptor and hash of `like`, or null.
Method *members_find_method(const ClassMembers *members, const Method *like);

// layout.c
void layout_fields(Metadata *metadata, Class *class);
// Fills in the layout, the instance size and the reference map.
void layout_describe_instances(Metadata *metadata, Class *class);

// vtable.c
void vtable_derive(Metadata *metadata, Class *class);
// Whether `method` overrides `inherited`, which has its name and descriptor, without a third method's help.
bool method_overrides(const Method *method, const Method *inherited);
// Among the maximally specific superinterface methods (JVMS 5.4.3.3): one that is not abstract if there is one, else
// any, else null. `rival` gets a second one that is not abstract, or null.
Method *most_specific_method(const Metadata *metadata, const Method *like, Method **rival);

// itable.c. False when metaspace is full.
bool itable_build(Metadata *metadata, Class *class);

// mirror.c
// The mirror and its class know nothing of each other until they are attached. Null before `mirrors_start`.
Object *mirror_create(Class *class);
void mirror_attach(Class *class, Object *mirror);
// For the primordial classes, which are loaded before a mirror can be made. Later classes get theirs at once.
void mirrors_start(void);

// create.c. These may collect and throw. They neither publish the class nor give it a mirror.
Class *class_create(const ClassDefinition *definition, ArchiveEntry origin);
Class *class_create_array(Class *element);
Class *class_create_primitive(char kind, const char *name);
void class_destroy(Class *class);

// registry.c
typedef enum { IMAGE_NAMED, IMAGE_PRIMITIVE, IMAGE_GENERATED } ImageClassKind;
Class *image_find_class(const Loader *loader, const char *name, ImageClassKind kind);
// With the metadata lock held.
void registry_add(Class *class, Object *mirror);
// A loader that the program made keeps the mirror alive from now on. May collect.
void loader_keep(Loader *loader, Object *mirror);
static inline bool loader_is_builtin(const Loader *loader) {
  return (uintptr_t)loader - (uintptr_t)builtin_loaders < sizeof builtin_loaders;
}

// visibility.c. None of these collects or throws.
bool class_is_withheld(const char *name);
bool class_loads_ahead(const Loader *loader, const char *name);
bool class_see_slow(Class *class);
// Notes that the program has loaded the class. False if it was evicted first.
static inline bool class_see(Class *class) {
  return LIKELY(!(__atomic_load_n(&class->flags, __ATOMIC_RELAXED) & CLASS_UNSEEN)) || class_see_slow(class);
}
// Frees the name of an unseen class, unless a seen class is bound to it, perhaps through others. Returns that one.
Class *image_evict(Class *class);

// constraints.c
// With the metadata lock held. Notes that the loader gives this class for its name; false if it must not.
bool constraints_admit(Loader *loader, Class *class);
// Makes the two loaders agree on the classes in a descriptor (JVMS 5.3.4). Returns the name of one on which they
// cannot, or null. Never collects.
const char *constraints_impose(Arena *arena, Loader *a, Loader *b, const char *descriptor);
void constraints_release(Loader *loader);
// While classes are unloaded: forgets those that have lost their mirror.
void constraints_forget_dead_classes(void);

// access.c
// Null if `from` may use `target`. Otherwise why the modules forbid it, or "" where the class is not public.
const char *class_access_refusal(Arena *arena, const Class *from, const Class *target);
// Whether an attribute that lists classes, such as NestMembers, has this name.
bool class_list_contains(const ClassFile *file, Bytes list, const char *name);

// hierarchy_checks.c. Throws unless the class may extend and implement what it does.
void check_supertypes(Class *class);

static inline bool class_is_named(const Class *class, const char *name) {
  return class->loader == &builtin_loaders[LOADER_BOOT] && same_text(class->name, name);
}
static inline bool class_declares_polymorphic_methods(const Class *class) {
  return class_is_named(class, "java/lang/invoke/MethodHandle") || class_is_named(class, "java/lang/invoke/VarHandle");
}
