// Writes the class files of generated classes. They are read only to interpret or reflect on their classes, so they
// stay clear of the rest of the image, and where they are many they are compressed.
#include "compiler/image/image_contents.h"
#include "runtime/base/buffer.h"

#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

enum { MOST_PLAIN_BYTES = 256 << 10, BATCH_SIZE = 12 << 10, DEFAULT_MEMORY_LEVEL = 8 };

typedef struct {
  Buffer files;
  VECTOR(const ImageClass *) classes;
} Batch;

static DeflatedBytes place_stream(ImageWriter *image, Bytes plain) {
  z_stream state = {.next_in = plain.data, .avail_in = plain.size};
  if (deflateInit2(&state, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, DEFAULT_MEMORY_LEVEL, Z_DEFAULT_STRATEGY))
    fatal("out of native memory");
  state.avail_out = deflateBound(&state, plain.size);
  uint8_t *stream = state.next_out = must_allocate(state.avail_out);
  deflate(&state, Z_FINISH);
  DeflatedBytes place = {image_place_copy(image, stream, state.total_out, 1), state.total_out, 0};
  deflateEnd(&state);
  free(stream);
  return place;
}

static void place_batch(ImageWriter *image, Batch *batch) {
  if (!batch->classes.count) return;
  DeflatedBytes place = place_stream(image, buffer_bytes(&batch->files));
  VECTOR_EACH (entry, &batch->classes) {
    Class *copy = image_at(image, (*entry)->address);
    copy->flags |= CLASS_DEFLATED;
    copy->defined_bytes = low_pointer(image_place_copy(image, &place, sizeof place, alignof(DeflatedBytes)));
    place.offset += copy->defined_size;
  }
  free(batch->files.data);
  free(batch->classes.items);
  *batch = (Batch){0};
}

void image_place_class_files(ImageWriter *image) {
  size_t plain_size = 0;
  Batch batch = {0};
  VECTOR_EACH (entry, &image->classes) {
    const Class *class = entry->original;
    if (!class->defined_bytes) continue;
    if (plain_size < MOST_PLAIN_BYTES) {
      Class *copy = image_at(image, entry->address);
      copy->defined_bytes = low_pointer(image_place_copy(image, class->defined_bytes, class->defined_size, 1));
      plain_size += class->defined_size;
      continue;
    }
    buffer_append(&batch.files, class->defined_bytes, class->defined_size);
    VECTOR_PUSH(&batch.classes, entry);
    if (batch.files.size >= BATCH_SIZE) place_batch(image, &batch);
  }
  place_batch(image, &batch);
}
