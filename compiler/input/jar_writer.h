// Writes a jar in memory, with its entries stored.
#pragma once

#include "runtime/base/buffer.h"

// Empty when zeroed.
typedef struct {
  Buffer entries, directory;
  uint32_t count;
} JarWriter;

void jar_writer_add(JarWriter *writer, const char *name, Bytes contents);
// The result lasts.
Bytes jar_writer_finish(JarWriter *writer);
