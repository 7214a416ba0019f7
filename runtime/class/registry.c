// The classes and loaders that exist in this process, what they keep alive, and their unloading.
//
// A class lives as long as its mirror. The mirror refers to its loader, and a loader to the mirrors of all the classes
// in its tables, so whatever a live class has resolved is alive too.
#include "runtime/class/internal.h"
#include "runtime/diagnose/class_log.h"
#include "runtime/heap/heap.h"
#include "runtime/vm/options.h"

#include <stdlib.h>

Loader builtin_loaders[BUILTIN_LOADER_COUNT];

static VECTOR(Class *) classes;
static VECTOR(Loader *) loaders; // Those that the program made.

Loader *loader_builtin(BuiltinLoader which) { return &builtin_loaders[which]; }

BuiltinLoader loader_kind(const Loader *loader) {
  return loader_is_builtin(loader) ? (BuiltinLoader)(loader - builtin_loaders) : BUILTIN_LOADER_COUNT;
}

Object *loader_object(const Loader *loader) {
  return loader_is_builtin(loader) ? ref_decode(vm_roots.loaders[loader_kind(loader)]) : loader->object;
}

Loader *loader_of(Object *class_loader) {
  if (!class_loader) return loader_builtin(LOADER_BOOT);
  Loader **slot = &FIELD_AT(Loader *, class_loader, FIELD("java/lang/ClassLoader", "vm_loader"));
  Loader *loader = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
  if (loader) return loader;
  // These classes have one instance each, which defines modules before it gets into `vm_roots`.
  const Class *class = object_class(class_loader);
  if (class == CLASS("jdk/internal/loader/ClassLoaders$AppClassLoader")) return loader_builtin(LOADER_APP);
  if (class == CLASS("jdk/internal/loader/ClassLoaders$PlatformClassLoader")) return loader_builtin(LOADER_PLATFORM);
  HOLD_METADATA_LOCK();
  if (*slot) return *slot;
  loader = must_allocate(sizeof *loader);
  loader->object = class_loader;
  VECTOR_PUSH(&loaders, loader);
  __atomic_store_n(slot, loader, __ATOMIC_RELEASE);
  return loader;
}

void loader_keep(Loader *loader, Object *mirror) {
  ROOT(mirror);
  RefArray *link = heap_new_array(CLASS("[Ljava/lang/Object;"), 2);
  size_t list = FIELD("java/lang/ClassLoader", "vm_classes");
  array_set(link, 0, mirror);
  HOLD_METADATA_LOCK();
  array_set(link, 1, get_ref(loader->object, list));
  set_ref(loader->object, list, link);
}

static ImageClassKind image_class_kind(const Class *class) {
  if (class->primitive) return IMAGE_PRIMITIVE;
  return class->flags & (CLASS_GENERATED | CLASS_HIDDEN) ? IMAGE_GENERATED : IMAGE_NAMED;
}

static bool is_evicted(const Class *class) {
  return __atomic_load_n(&(class->host ? class->host : class)->flags, __ATOMIC_RELAXED) & CLASS_EVICTED;
}

Class *image_find_class(const Loader *loader, const char *name, ImageClassKind kind) {
  if (!vm_image || !loader_is_builtin(loader)) return NULL;
  for (uint32_t at = hash_text(HASH_SEED, name);; at++) {
    Class *class = low_pointer(vm_image->classes[at & vm_image->class_mask]);
    if (!class) return NULL;
    if (class->loader == loader && image_class_kind(class) == kind && same_text(class->name, name))
      return is_evicted(class) ? NULL : class;
  }
}

void registry_add(Class *class, Object *mirror) {
  if (mirror) mirror_attach(class, mirror);
  VECTOR_PUSH(&classes, class);
  if (vm_options.log_classes && class->members->file) class_log_loaded(class);
}

void classes_each(void (*visit)(Class *class, void *context), void *context) {
  for (uint32_t i = 0;; i++) {
    metadata_lock();
    Class *class = i < classes.count ? classes.items[i] : NULL;
    metadata_unlock();
    if (!class) return;
    visit(class, context);
  }
}

void loader_each_class(const Loader *loader, void (*visit)(Class *class, void *context), void *context) {
  for (uint32_t i = 0; vm_image && loader_is_builtin(loader) && i <= vm_image->class_mask; i++) {
    Class *class = low_pointer(vm_image->classes[i]);
    if (class && class->loader == loader && image_class_kind(class) == IMAGE_NAMED && !class_is_array(class) &&
        !is_evicted(class))
      visit(class, context);
  }
  HOLD_METADATA_LOCK();
  for (uint32_t i = 0; i < loader->classes.capacity; i++) {
    Class *class = loader->classes.entries[i].value;
    if (class && class->loader == loader) visit(class, context);
  }
}

typedef struct {
  const char *name;
  bool takes_unseen;
  Class *found;
} PackageSearch;

static void match_package(Class *class, void *context) {
  PackageSearch *search = context;
  size_t length = package_length(class->name);
  if (search->found || strncmp(class->name, search->name, length) != 0 || search->name[length]) return;
  if (!(class->flags & CLASS_UNSEEN) || (search->takes_unseen && class_counts_as_loaded(class))) search->found = class;
}

Class *loader_class_in_package(const Loader *loader, const char *package) {
  PackageSearch search = {.name = package};
  loader_each_class(loader, match_package, &search);
  search.takes_unseen = true; // Those take longer to decide.
  if (!search.found && loader_kind(loader) == LOADER_APP) loader_each_class(loader, match_package, &search);
  return search.found;
}

_Atomic unsigned class_holds;
jlong unloaded_class_count;

static void visit_permanent(RootVisitor *visitor) {
  for (size_t i = 0; i < sizeof vm_roots / sizeof(Ref); i++) visit_ref(visitor, (Ref *)&vm_roots + i);
  VECTOR_EACH (class, &classes)
    if (!((*class)->flags & CLASS_UNLOADABLE)) visit_ref(visitor, &(*class)->mirror);
}

static void visit_unloadable(RootVisitor *visitor) {
  VECTOR_EACH (class, &classes)
    if ((*class)->flags & CLASS_UNLOADABLE) visit_ref(visitor, &(*class)->mirror);
  VECTOR_EACH (loader, &loaders) visit_pointer(visitor, &(*loader)->object);
}

void classes_visit_permanent_roots(RootVisitor *visitor) {
  visit_permanent(visitor);
  if (class_holds) visit_unloadable(visitor);
}

void classes_visit_roots(RootVisitor *visitor) {
  visit_permanent(visitor);
  visit_unloadable(visitor);
}

static void free_loader(Loader *loader) {
  constraints_release(loader);
  map_free(&loader->classes);
  map_free(&loader->generated);
  free(loader);
}

void classes_unload(RootVisitor *survivor) {
  visit_unloadable(survivor);
  uint32_t live = 0;
  VECTOR_EACH (loader, &loaders) {
    if ((*loader)->object)
      loaders.items[live++] = *loader;
    else
      free_loader(*loader);
  }
  loaders.count = live;
  constraints_forget_dead_classes();

  live = 0;
  VECTOR_EACH (class, &classes) {
    if ((*class)->mirror || !((*class)->flags & CLASS_UNLOADABLE)) {
      classes.items[live++] = *class;
    } else {
      unloaded_class_count += !class_is_array(*class);
      class_destroy(*class);
    }
  }
  classes.count = live;
}
