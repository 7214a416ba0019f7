// An archive is under 2 GB, so only the count of entries can outgrow its field. Readers then count for themselves.
#include "compiler/input/jar_writer.h"

#include <stdlib.h>
#include <zlib.h>

enum { ZIP_VERSION = 10, FLAG_UTF8 = 0x800, FIRST_OF_2000 = 20 << 9 | 1 << 5 | 1 };

static void put(Buffer *buffer, uint64_t value, int size) {
  for (; size--; value >>= 8) buffer_append(buffer, &(uint8_t){value}, 1);
}

// The fields that a local header and a central one share.
static void put_description(Buffer *buffer, const char *name, size_t size, uint32_t checksum) {
  put(buffer, ZIP_VERSION, 2);
  put(buffer, FLAG_UTF8, 2);
  put(buffer, 0, 4); // The method, and the time of day.
  put(buffer, FIRST_OF_2000, 2);
  put(buffer, checksum, 4);
  put(buffer, size, 4);
  put(buffer, size, 4);
  put(buffer, strlen(name), 2);
  put(buffer, 0, 2); // The size of the extra fields.
}

void jar_writer_add(JarWriter *writer, const char *name, Bytes contents) {
  uint32_t checksum = crc32_z(0, contents.data, contents.size);
  uint32_t position = buffer_append(&writer->entries, "PK\3\4", 4);
  put_description(&writer->entries, name, contents.size, checksum);
  buffer_append(&writer->entries, name, strlen(name));
  buffer_append(&writer->entries, contents.data, contents.size);

  buffer_append(&writer->directory, "PK\1\2", 4);
  put(&writer->directory, ZIP_VERSION, 2);
  put_description(&writer->directory, name, contents.size, checksum);
  put(&writer->directory, 0, 10); // The size of the comment, the disk and the attributes.
  put(&writer->directory, position, 4);
  buffer_append(&writer->directory, name, strlen(name));
  writer->count++;
}

Bytes jar_writer_finish(JarWriter *writer) {
  Buffer *jar = &writer->entries;
  uint32_t position = buffer_append(jar, writer->directory.data, writer->directory.size);
  free(writer->directory.data);
  buffer_append(jar, "PK\5\6", 4);
  put(jar, 0, 4); // The disks.
  put(jar, writer->count, 2);
  put(jar, writer->count, 2);
  put(jar, writer->directory.size, 4);
  put(jar, position, 4);
  put(jar, 0, 2); // The size of the comment.
  return buffer_bytes(jar);
}
