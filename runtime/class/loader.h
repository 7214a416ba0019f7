// Class loaders, as the VM knows them, and the creation of classes (JVMS 5.3).
// - The three built-in loaders find their classes in the image and then the archive, without running Java code.
// - Every function here may collect and throw, unless it says otherwise.
#pragma once

#include "runtime/base/map.h"
#include "runtime/class/class.h"

// Only runtime/class looks inside, holding the metadata lock.
struct Loader {
  Object *object;  // Of a loader that the program made. The built-in ones are in `vm_roots`.
  Map classes;     // Those that it defined. For a loader that the program made, also those that it got from others.
  Map generated;   // By name.
  Map constraints; // By class name.
};

// Empty when zeroed. Image classes point here.
extern Loader builtin_loaders[BUILTIN_LOADER_COUNT];

// Never collect.
Loader *loader_builtin(BuiltinLoader which);
// BUILTIN_LOADER_COUNT for a loader that the program made.
BuiltinLoader loader_kind(const Loader *loader);
// Null for the boot loader.
Object *loader_object(const Loader *loader);
Loader *loader_of(Object *class_loader);
Class *class_primitive(char kind);

// `name` is a class's internal name or an array's descriptor. Throws NoClassDefFoundError where `class_find` gives
// null.
Class *class_find(Loader *loader, const char *name);
Class *class_load(Loader *loader, const char *name);
// Throws ClassNotFoundException instead: the loader's own, if it threw one.
Class *class_for_name(Loader *loader, const char *name);
// The class that the loader has already bound to this name, or null. Never collects.
Class *class_find_loaded(Loader *loader, const char *name);
// False for a class of the image that the program has not come to load yet. Never collects.
bool class_counts_as_loaded(const Class *class);
// The class that a built-in loader itself defines under this name, without asking its parents, or null.
Class *class_find_own(BuiltinLoader which, const char *name);
// The class of the field type that starts at `type`, primitives and void included.
Class *class_load_type(Loader *loader, const char *type);
Class *class_array_of(Class *element);

typedef struct {
  Loader *loader;
  const char *name;                       // The name that the file must have, or null.
  Bytes bytes;                            // Copied.
  Class *host;                            // For a hidden nestmate or a generated class.
  uint16_t flags;                         // CLASS_HIDDEN, CLASS_GENERATED.
  bool trusted;                           // Skips verification, and honours the JDK's internal annotations.
  bool weak;                              // A hidden class that its loader does not keep alive.
  Object *protection_domain, *class_data; // For the mirror. They need no roots.
} ClassDefinition;

// A generated class has a name that is unique in its loader and the same in every run. If one of that name is in the
// image or already defined, that one is the result.
Class *class_define(const ClassDefinition *definition);
// The generated class of this name, or null. Never collects.
Class *class_find_generated(Loader *loader, const char *name);

// Shows every class that was created in this process, in order of creation. Never collects.
void classes_each(void (*visit)(Class *class, void *context), void *context);
// Shows the named classes that a loader has defined, the image's included. `visit` must not collect or throw.
void loader_each_class(const Loader *loader, void (*visit)(Class *class, void *context), void *context);
// One of those that counts as loaded, in the package of this internal name, or null. Never collects.
Class *loader_class_in_package(const Loader *loader, const char *package);
// The mirrors of the classes that were created in this process, the loaders' objects, and `vm_roots`.
void classes_visit_roots(RootVisitor *visitor);

// A collection that unloads classes starts from these instead. It must reach a CLASS_UNLOADABLE class's mirror from
// each of the class's instances and frames.
void classes_visit_permanent_roots(RootVisitor *visitor);
// Shows the roots that the above leaves out; `survivor` returns null for a dead object. Frees the dead classes and
// loaders, so their instances must not be looked at again.
void classes_unload(RootVisitor *survivor);
extern jlong unloaded_class_count; // Without array classes.

// Until the scope ends, no class is unloaded. For C code that keeps the frames of another thread, which runs on.
#define HOLD_CLASSES() \
  class_holds++;       \
  DEFER(classes_release, NULL)
extern _Atomic unsigned class_holds;
static inline void classes_release(void *) { class_holds--; }

// For the compiler's VM, once it has loaded what the launcher does. Further classes of the class path will not count as
// loaded until the program uses them. Those in `names`, which must last, are not found before run time.
void classes_load_ahead(const Map *names);

// Loads the classes that C code names, before there can be any object, and then gives them mirrors.
void classes_bootstrap(void);
