// What an ImageWriter has gathered. image_writer.c fills it; image_layout.c and image_classes.c turn it into bytes.
#pragma once

#include "compiler/image/address_map.h"
#include "compiler/image/image_writer.h"

// Classes and objects are laid out in this order. A page that start-up writes costs a fault and a copy, and one that it
// reads maps its neighbours too.
typedef enum : uint8_t { GROUP_WRITTEN_EARLY, GROUP_READ_EARLY, GROUP_OTHER, GROUP_COUNT } ImageGroup;

typedef struct {
  Class *original;
  ImageGroup group;
  ClassState state; // When the binary starts.
  bool instantiated, has_code;
  LowAddress address;
} ImageClass;

typedef struct {
  Object *original;
  // The object as it was when it was added, without what the image leaves out. Its references are still the originals.
  Object *copy;
  uint32_t size;
  ImageGroup group;
  // For error messages: the object through which it was found, as an index plus one, and the offset in that.
  uint32_t holder, holder_offset;
  LowAddress address;
} ImageObject;

typedef enum : uint8_t { BASE_CODE, BASE_STUBS, BASE_LOADERS, BASE_COUNT } RelocationBase;

// A 32-bit address that only the linker knows.
typedef struct {
  uint32_t offset; // In the section.
  uint32_t addend;
  RelocationBase base;
} ImageRelocation;

typedef VECTOR(uint32_t) NumberList;

struct ImageWriter {
  const ImageWriter *whole; // Null unless this is a subset.
  Arena arena;
  VECTOR(ImageClass) classes;
  VECTOR(ImageObject) objects;
  AddressMap class_numbers, object_numbers; // From an original to its index plus one.
  AddressMap code_offsets;                  // From a Method to its offset plus one.
  VECTOR(Class *) instantiated;
  bool gathers_early, checks_class_path;
  NumberList pending; // Objects that are not yet copied.
  NumberList copied;  // The others, depth first, which keeps an object close to its parts.

  char *bytes; // Of the section, once it is laid out.
  size_t size;
  VECTOR(ImageRelocation) relocations;
};

// Replaces the list with the offsets of all the references in an object. The referent of a Reference is one of them:
// nothing in the image ever dies.
void list_reference_offsets(NumberList *offsets, Object *object);

// Where the byte that will have this address is now. It does not move.
static inline void *image_at(const ImageWriter *image, LowAddress address) {
  return image->bytes + (address - IMAGE_ADDRESS);
}

// Appends zeroed bytes to the section.
LowAddress image_reserve(ImageWriter *image, size_t size, size_t alignment);

// These take a place in the section's bytes.
void image_relocate(ImageWriter *image, void *place, RelocationBase base, uint32_t addend);
// Returns false, and stores 0, for a method without machine code.
bool image_relocate_to_code(ImageWriter *image, LowAddress *place, const Method *method);

// Null for what is not in the image.
ImageObject *image_object_entry(const ImageWriter *image, const Object *object);
ImageClass *image_class_entry(const ImageWriter *image, const Class *class);

// Gives each class its address, then fills in all but the mirrors and appends the tables that classes point to.
LowAddress image_place_copy(ImageWriter *image, const void *data, size_t size, size_t alignment);
void image_place_class_files(ImageWriter *image);
void image_place_classes(ImageWriter *image);
