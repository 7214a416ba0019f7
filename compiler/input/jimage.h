// Reads lib/modules, the file in which a JDK keeps the classes and resources of all its modules.
#pragma once

#include "runtime/base/arena.h"

typedef struct {
  const char *module, *folder, *stem, *extension; // The folder and the extension may be empty.
  Bytes stored;
  bool is_compressed;
} JimageResource;

typedef struct {
  const char *path;
  Bytes index; // All that precedes the contents.
  Bytes strings;
  VECTOR(JimageResource) resources;
} Jimage;

// These end the build if the file is missing or damaged.
Jimage jimage_open(const char *path);
Bytes jimage_read(Arena *arena, const Jimage *image, const JimageResource *resource);

// The resource's path in its module.
const char *jimage_name(Arena *arena, const JimageResource *resource);
