// The archive holds the class files, resources and JDK data files of one program. The compiler builds it first and runs
// its own VM on it, so classes load the same way at build time and at run time.
// Nothing here collects or throws, and any thread may call it.
#pragma once

#include "runtime/base/arena.h"

// Files in the archive appear to the program under this directory, read-only.
#define VIRTUAL_ROOT "/.jaotc"
#define VIRTUAL_JAVA_HOME VIRTUAL_ROOT "/jdk"

typedef enum : uint8_t { LOADER_BOOT, LOADER_PLATFORM, LOADER_APP, BUILTIN_LOADER_COUNT } BuiltinLoader;

typedef uint32_t ArchiveEntry;
enum { ARCHIVE_NONE = 0 };

// Checks nothing and touches only the header. The bytes stay for the life of the process.
void archive_open(Bytes archive);

// The class that this loader itself defines under an internal name, without asking its parents.
ArchiveEntry archive_find_class(BuiltinLoader loader, const char *name);
// A class file or resource of a JDK module, by its path in the module.
ArchiveEntry archive_find_resource(const char *module, const char *path);
// A file or directory, by its normalised absolute path under VIRTUAL_ROOT.
ArchiveEntry archive_find_file(const char *path);

// Whether a jar or folder of the application has a file of this name, which starts with SERVICES_FOLDER.
#define SERVICES_FOLDER "META-INF/services/"
bool archive_has_service_file(const char *name);

// Whether an entry of the JDK was dropped from the program, which leaves only its name.
bool archive_has_dropped(ArchiveEntry entry);
// The result is in the archive itself or in the arena. Its `data` is null if the entry is damaged or was dropped.
// A JDK class is equivalent to the original, but not the same: see pack_format.h.
Bytes archive_read(Arena *arena, ArchiveEntry entry);
// The same as a program should see it: a JDK class gets stack maps.
Bytes archive_read_resource(Arena *arena, ArchiveEntry entry);
bool archive_is_directory(ArchiveEntry entry);
size_t archive_size(ArchiveEntry entry);
// The last component of the name of a directory's child number `index`, or null after the last.
const char *archive_child(ArchiveEntry directory, uint32_t index);

// The JDK module that holds a class, or null.
const char *archive_module(ArchiveEntry class);
// The virtual path of the jar or folder that holds a class of the application, or null.
const char *archive_code_source(ArchiveEntry class);

// The name of JDK module number `index` among those that the archive has, or null after the last.
const char *archive_included_module(uint32_t index);
// The JDK module that has the package of a class, if that module was left out of the archive. Otherwise null.
const char *archive_omitted_module(const char *class_name);
// Walks a module's class files and resources: start from ARCHIVE_NONE, which also marks the end.
ArchiveEntry archive_next_resource(const char *module, ArchiveEntry previous);
// The path of a class file or resource in its module or jar, or the absolute path of a file.
const char *archive_name(Arena *arena, ArchiveEntry entry);

// What the command line said about the program.
typedef struct {
  const char *main_class; // Its internal name.
  const char *class_path; // Virtual paths joined by ':', as java.class.path shows them.
  const char *options;    // The built-in JVM options. Each ends in a zero byte, and an empty one ends the list.
} ArchiveProgram;

ArchiveProgram archive_program(void);
