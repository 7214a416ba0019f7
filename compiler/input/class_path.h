// The application's modules, jars and class folders, those that manifests name included, and their places in the
// archive.
#pragma once

#include "compiler/input/archive_builder.h"
#include "compiler/input/jar.h"
#include "compiler/input/manifest.h"

typedef struct {
  const char *name; // Relative to its folder. A subfolder's ends in '/'.
  Bytes contents;
} FolderFile;

typedef struct {
  const char *path, *virtual_path;
  BuiltinLoader loader;
  bool is_folder;
  bool is_listed;   // In java.class.path. The class loader finds the others through manifests, as it does under `java`.
  bool is_module;   // On the module path.
  bool is_resolved; // A module that the boot layer has. Only then can its classes be loaded.
  Jar jar;
  Manifest manifest;
  VECTOR(FolderFile) files;
} PathElement;

typedef struct {
  const char *name; // Internal, in modified UTF-8.
  const PathElement *element;
  const JarEntry *entry;  // In a jar,
  const FolderFile *file; // or in a folder.
} PathClass;

typedef struct {
  VECTOR(PathElement *) elements; // In search order.
  VECTOR(PathClass *) classes;    // In the same order, without those that an earlier one shadows.
  Map classes_by_name;
  const char *module_path; // Virtual paths joined by ':', or null.
} ClassPath;

// Ends the build if a jar or folder of the command line cannot be read.
ClassPath class_path_open(const BuildOptions *options);

// The virtual paths of a loader's listed elements, joined by ':'.
const char *class_path_text(const ClassPath *path, BuiltinLoader loader);

// Finds the classes of all elements. `is_hidden` tells those that no loader would look for on the class path.
void class_path_find_classes(ClassPath *path, bool (*is_hidden)(const char *name, void *context), void *context);
// A module's descriptor. `data` is null if it is an automatic module.
Bytes class_path_read_descriptor(Arena *arena, const PathElement *module);
// `data` is null if the class is damaged.
Bytes class_path_read(Arena *arena, const PathClass *class);
// Embeds every element whole, and indexes the classes where they lie.
void class_path_pack(const ClassPath *path, ArchiveBuilder *builder);

// Converts a name from UTF-8, as jars and command lines have it, to the modified UTF-8 of class files.
char *modified_utf8(const char *text);
