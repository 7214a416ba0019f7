// The installed JDK whose class library goes into the program.
#pragma once

#include "compiler/driver/build_options.h"
#include "compiler/driver/cache.h"
#include "compiler/input/archive_builder.h"
#include "compiler/input/jimage.h"
#include "compiler/pack/pack_writer.h"
#include "runtime/base/map.h"

typedef struct {
  const char *service, *name;
} JdkProvider;

typedef struct {
  const char *name;
  BuiltinLoader loader;
  TextList packages; // Internal names, as are those of the services.
  TextList
    requires,
  uses, provides; // `requires` lacks the modules that are needed only to compile.
  VECTOR(JdkProvider) providers;
  VECTOR(const JimageResource *) resources;
  bool is_included;
  bool only_helps_javac; // Nothing runs its own tool.
} JdkModule;

// One of the packs in the archive.
typedef struct {
  JdkModule *module;   // Null for stdlib's classes and for the files in the JDK's folder.
  PackEntries entries; // Use jdk_pack_entries.
  CacheKey key;
  Bytes bytes;
} JdkPack;

typedef struct {
  const char *home;
  CacheKey key; // Of its modules.
  Jimage image;
  VECTOR(JdkModule *) modules; // Sorted by name.
  Map modules_by_name, modules_by_package;
  VECTOR(JdkPack) packs;
  unsigned jobs; // How many threads may make one.
  Arena arena;
} Jdk;

// The argument is null unless the user chose a JDK. These end the build if there is no JDK 25.
const char *jdk_find_home(const char *chosen);
Jdk *jdk_open(const char *home);

// The module that has the package of a class, or null. The name, which may have dots for slashes, is `length` long.
JdkModule *jdk_module_of_class(const Jdk *jdk, const char *name, size_t length);

// Adds the included modules, stdlib's Java classes and the JDK's data files. Returns the key of the class library.
CacheKey jdk_pack(Jdk *jdk, ArchiveBuilder *builder);
// What a pack was made from, in its order.
const PackEntries *jdk_pack_entries(Jdk *jdk, JdkPack *pack);
