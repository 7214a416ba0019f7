// A jimage has a header, two tables of 32-bit words, the attributes of each resource, strings, and then the contents.
#include "compiler/input/jimage.h"

#include "compiler/driver/files.h"

#include <errno.h>
#include <zlib.h>

typedef struct {
  uint32_t magic, version, flags, resource_count, table_length, locations_size, strings_size;
} Header;

// Precedes the contents of a compressed resource.
typedef struct __attribute__((packed)) {
  uint32_t magic;
  uint64_t packed_size, size;
  uint32_t method, configuration;
  uint8_t is_last;
} CompressionHeader;

enum { IMAGE_MAGIC = 0xCAFEDADA, MAJOR_VERSION = 1 };
enum { END, MODULE, FOLDER, STEM, EXTENSION, OFFSET, PACKED_SIZE, SIZE, ATTRIBUTE_COUNT };

static void require(const Jimage *image, bool condition) {
  if (!condition) build_error("the JDK's %s is damaged", image->path);
}

static const char *string_at(const Jimage *image, uint64_t offset) {
  require(image, offset < image->strings.size);
  return (const char *)image->strings.data + offset;
}

// Each attribute is a byte with its kind and length, and then its value, big-endian.
static void read_attributes(const Jimage *image, Bytes locations, size_t at, uint64_t values[ATTRIBUTE_COUNT]) {
  for (;;) {
    require(image, at < locations.size);
    unsigned kind = locations.data[at] >> 3, length = (locations.data[at] & 7) + 1;
    if (kind == END) return;
    require(image, kind < ATTRIBUTE_COUNT && at + length < locations.size);
    for (at++; length--; at++) values[kind] = values[kind] << 8 | locations.data[at];
  }
}

static void add_resource(Jimage *image, Bytes contents, const uint64_t values[ATTRIBUTE_COUNT]) {
  const char *module = string_at(image, values[MODULE]);
  // These list directories for the jrt file system.
  if (!*module || strcmp(module, "modules") == 0 || strcmp(module, "packages") == 0) return;
  uint64_t size = values[PACKED_SIZE] ? values[PACKED_SIZE] : values[SIZE];
  require(image, values[OFFSET] <= contents.size && size <= contents.size - values[OFFSET]);
  VECTOR_PUSH(&image->resources,
              (JimageResource){module, string_at(image, values[FOLDER]), string_at(image, values[STEM]),
                               string_at(image, values[EXTENSION]), (Bytes){contents.data + values[OFFSET], size},
                               values[PACKED_SIZE] != 0});
}

Jimage jimage_open(const char *path) {
  Jimage image = {.path = path};
  Bytes file = file_map(path);
  if (!file.data) build_error("cannot read the JDK's %s: %s", path, strerror(errno));
  const Header *header = (const Header *)file.data;
  require(&image, file.size >= sizeof *header && header->magic == IMAGE_MAGIC);
  require(&image, header->version >> 16 == MAJOR_VERSION);
  size_t tables_end = sizeof *header + 2 * sizeof(uint32_t) * header->table_length;
  image.index = (Bytes){file.data, tables_end + header->locations_size + header->strings_size};
  require(&image, image.index.size <= file.size && file.data[image.index.size - 1] == '\0');

  const uint32_t *offsets = (const uint32_t *)(header + 1) + header->table_length;
  Bytes locations = {file.data + tables_end, header->locations_size};
  image.strings = (Bytes){locations.data + locations.size, header->strings_size};
  Bytes contents = {file.data + image.index.size, file.size - image.index.size};
  for (uint32_t i = 0; i < header->table_length; i++) {
    uint64_t values[ATTRIBUTE_COUNT] = {0};
    read_attributes(&image, locations, offsets[i], values);
    add_resource(&image, contents, values);
  }
  return image;
}

Bytes jimage_read(Arena *arena, const Jimage *image, const JimageResource *resource) {
  if (!resource->is_compressed) return resource->stored;
  const CompressionHeader *header = (const CompressionHeader *)resource->stored.data;
  require(image, resource->stored.size >= sizeof *header && header->size <= INT32_MAX);
  const char *method = string_at(image, header->method);
  if (strcmp(method, "zip") != 0 || !header->is_last)
    build_error("%s was compressed by jlink with a method other than zip; use another JDK", image->path);
  uLongf size = header->size;
  uint8_t *bytes = arena_allocate(arena, size);
  require(image, uncompress(bytes, &size, (const Bytef *)(header + 1), resource->stored.size - sizeof *header) == Z_OK);
  return (Bytes){bytes, size};
}

const char *jimage_name(Arena *arena, const JimageResource *resource) {
  return arena_format(arena, "%s%s%s%s%s", resource->folder, *resource->folder ? "/" : "", resource->stem,
                      *resource->extension ? "." : "", resource->extension);
}
