// A class file that a program reads needs the stack maps that its pack left out: tools find branch targets by them.
#include "runtime/archive/archive.h"
#include "runtime/base/map.h"
#include "runtime/classfile/verifier.h"

#include <string.h>

// It reads class files, so that nothing gets loaded. A class that the archive lacks passes for an interface.
typedef struct {
  ClassOracle questions;
  Arena *arena;
  Map files;
} Oracle;

static const ClassFile *file_named(ClassOracle *questions, const char *name) {
  static const ClassFile unknown = {.access = ACC_INTERFACE, .super_name = "java/lang/Object"};
  Oracle *oracle = (Oracle *)questions;
  const ClassFile *file = map_get(&oracle->files, name);
  for (BuiltinLoader loader = LOADER_BOOT; !file && loader < BUILTIN_LOADER_COUNT; loader++) {
    ArchiveEntry entry = archive_find_class(loader, name);
    Bytes bytes = entry && archive_module(entry) ? archive_read(oracle->arena, entry) : (Bytes){0};
    ClassError error;
    if (bytes.data) file = classfile_parse(oracle->arena, bytes, true, &error);
  }
  if (!file) file = &unknown;
  map_put(&oracle->files, name, (void *)file);
  return file;
}

static bool is_interface(ClassOracle *oracle, const char *name) {
  return file_named(oracle, name)->access & ACC_INTERFACE;
}

static const char *super_name(ClassOracle *oracle, const char *name) { return file_named(oracle, name)->super_name; }

static bool is_subclass(ClassOracle *oracle, const char *name, const char *ancestor) {
  while (name && strcmp(name, ancestor) != 0) name = super_name(oracle, name);
  return name;
}

static bool is_protected_elsewhere(ClassOracle *, const char *, const char *, const char *) { return false; }

Bytes archive_read_resource(Arena *arena, ArchiveEntry entry) {
  Bytes bytes = archive_read(arena, entry);
  if (!archive_module(entry) || bytes.size < 4 || read_u32(bytes.data) != CLASSFILE_MAGIC) return bytes;
  Oracle oracle = {{is_interface, super_name, is_subclass, is_protected_elsewhere}, .arena = arena};
  bytes = add_stack_maps(arena, bytes, &oracle.questions);
  map_free(&oracle.files);
  return bytes;
}
