// Gives the contents of the image their addresses, and makes the bytes of its section. That holds, in order: the Image,
// the classes, what the classes point to, the heap, and the tables.
#include "compiler/driver/build_options.h"
#include "compiler/image/image_contents.h"
#include "compiler/llvm/target.h"
#include "runtime/heap/strings.h"
#include "runtime/vm/image.h"

#include <stdlib.h>
#include <string.h>

// `brk` starts up to 1 GB after the image, and must stay clear of the card table.
#define IMAGE_CAPACITY (CARD_TABLE_ADDRESS - IMAGE_ADDRESS - (1UL << 30))

enum { PAGE = 4096 };

LowAddress image_reserve(ImageWriter *image, size_t size, size_t alignment) {
  size_t start = align_up(image->size, alignment);
  image->size = start + size;
  if (image->size > IMAGE_CAPACITY)
    build_error("the program's classes and constants take more than %lu MB", IMAGE_CAPACITY >> 20);
  return IMAGE_ADDRESS + start;
}

void image_relocate(ImageWriter *image, void *place, RelocationBase base, uint32_t addend) {
  VECTOR_PUSH(&image->relocations, (ImageRelocation){(char *)place - image->bytes, addend, base});
}

bool image_relocate_to_code(ImageWriter *image, LowAddress *place, const Method *method) {
  uint32_t offset = address_map_get(&image->code_offsets, method);
  *place = 0;
  if (offset) image_relocate(image, place, BASE_CODE, offset - 1);
  return offset != 0;
}

ImageClass *image_class_entry(const ImageWriter *image, const Class *class) {
  uint32_t number = address_map_get(&image->class_numbers, class);
  return number ? &image->classes.items[number - 1] : NULL;
}

ImageObject *image_object_entry(const ImageWriter *image, const Object *object) {
  uint32_t number = address_map_get(&image->object_numbers, object);
  return number ? &image->objects.items[number - 1] : NULL;
}

LowAddress image_class_address(const ImageWriter *image, const Class *class) {
  if (!class) return 0;
  const ImageClass *entry = image_class_entry(image, class);
  if (!entry) fatal("%s is not in the image", class->name);
  return entry->address;
}

LowAddress image_object_address(const ImageWriter *image, const Object *object) {
  if (!object) return 0;
  const ImageObject *entry = image_object_entry(image, object);
  if (!entry) fatal("an instance of %s is not in the image", object_class(object)->name);
  return entry->address;
}

static Ref translated(const ImageWriter *image, Ref ref) {
  return ref_encode(low_pointer(image_object_address(image, ref_decode(ref))));
}

static void place_objects(ImageWriter *image) {
  for (ImageGroup group = 0; group < GROUP_COUNT; group++) {
    VECTOR_EACH (index, &image->copied) {
      ImageObject *object = &image->objects.items[*index];
      if (object->group == group) object->address = image_reserve(image, object->size, OBJECT_ALIGNMENT);
    }
  }
}

static jint string_hash(const Object *string) {
  jint hash = 0;
  for (jint i = 0, length = string_length(string); i < length; i++) hash = 31 * hash + string_char_at(string, i);
  return hash;
}

// So that String.hashCode never writes to the image.
static void fill_string_hash(Object *string, jint hash) {
  FIELD_AT(jint, string, FIELD("java/lang/String", "hash")) = hash;
  FIELD_AT(jboolean, string, FIELD("java/lang/String", "hashIsZero")) = hash == 0;
}

static void write_object(ImageWriter *image, const ImageObject *entry, const Image *header, NumberList *offsets) {
  const Class *class = object_class(entry->original);
  Object *object = memcpy(image_at(image, entry->address), entry->copy, entry->size);
  object->class = image_class_address(image, class);
  object->status = entry->original->status >> STATUS_HASH_SHIFT << STATUS_HASH_SHIFT;
  if (class == CLASS("java/lang/String")) fill_string_hash(object, string_hash(entry->original));
  if (class->layout == LAYOUT_MIRROR) {
    Mirror *mirror = (Mirror *)object;
    mirror->reflected = image_class_address(image, mirror_class(entry->original));
    ((Class *)image_at(image, mirror->reflected))->mirror = ref_encode(low_pointer(entry->address));
  }

  uint8_t *reference_map = image_at(image, low_address(header->reference_map));
  list_reference_offsets(offsets, entry->copy);
  VECTOR_EACH (offset, offsets) {
    FIELD_AT(Ref, object, *offset) = translated(image, FIELD_AT(Ref, object, *offset));
    size_t word = (entry->address + *offset - low_address(header->heap_start)) / sizeof(Ref);
    reference_map[word / 8] |= 1 << word % 8;
  }
}

// The heap and its map cover whole cards, so that a collector need not check for their ends.
static void write_heap(ImageWriter *image, Image *header) {
  header->heap_start = low_pointer(image_reserve(image, 0, 1 << CARD_SHIFT));
  place_objects(image);
  header->heap_end = low_pointer(image_reserve(image, 0, 1 << CARD_SHIFT));
  size_t words = (header->heap_end - header->heap_start) / sizeof(Ref);
  header->reference_map = low_pointer(image_reserve(image, words / 8, alignof(uint64_t)));
  NumberList offsets = {0};
  VECTOR_EACH (entry, &image->objects) write_object(image, entry, header, &offsets);
  free(offsets.items);

  const Ref *roots = (const Ref *)&vm_roots;
  for (size_t i = 0; i < sizeof vm_roots / sizeof(Ref); i++) ((Ref *)&header->roots)[i] = translated(image, roots[i]);
}

// For a table that is at most half full.
static uint32_t mask_for(size_t count) {
  uint32_t capacity = 2;
  while (capacity < 2 * count) capacity *= 2;
  return capacity - 1;
}

static void insert(uint32_t *table, uint32_t mask, uint32_t hash, uint32_t value) {
  while (table[hash & mask]) hash++;
  table[hash & mask] = value;
}

static void write_class_table(ImageWriter *image, Image *header) {
  uint32_t mask = header->class_mask = mask_for(image->classes.count);
  LowAddress table = image_reserve(image, (mask + 1) * sizeof(LowAddress), alignof(LowAddress));
  header->classes = low_pointer(table);
  VECTOR_EACH (entry, &image->classes)
    insert(image_at(image, table), mask, hash_text(HASH_SEED, entry->original->name), entry->address);
}

typedef struct {
  RootVisitor visitor;
  const ImageWriter *image;
  AddressMap interned;
} InternedStrings;

static Object *note_interned(RootVisitor *visitor, Object *string) {
  InternedStrings *strings = (InternedStrings *)visitor;
  if (image_object_entry(strings->image, string)) address_map_put(&strings->interned, string, true);
  return string;
}

static void write_string_table(ImageWriter *image, Image *header) {
  InternedStrings strings = {.visitor = {note_interned}, .image = image};
  strings_visit_interned(&strings.visitor);
  uint32_t mask = header->string_mask = mask_for(strings.interned.count);
  LowAddress table = image_reserve(image, (mask + 1) * sizeof(Ref), alignof(Ref));
  header->strings = low_pointer(table);
  VECTOR_EACH (entry, &image->objects) {
    if (!address_map_get(&strings.interned, entry->original)) continue;
    insert(image_at(image, table), mask, image_string_hash(string_hash(entry->original)),
           ref_encode(low_pointer(entry->address)));
  }
  address_map_free(&strings.interned);
}

static bool same_known(const Known *a, const Known *b) {
  return strcmp(a->class_name, b->class_name) == 0 && strcmp(a->name, b->name) == 0 &&
         strcmp(a->descriptor, b->descriptor) == 0;
}

static uint32_t hash_known(const Known *known) {
  return hash_text(hash_text(hash_text(HASH_SEED, known->class_name), known->name), known->descriptor);
}

static void write_known(ImageWriter *image, ImageKnown *entry, const Known *known) {
  Class *class = low_pointer(known->answer.class);
  *entry = (ImageKnown){hash_known(known), known->answer};
  entry->answer.class = image_class_address(image, class);
  if (known->kind == KNOWN_METHOD)
    image_relocate_to_code(image, &entry->answer.machine_code, &class_members(class)->methods[known->answer.index]);
}

static uint32_t count_distinct(const Known *all, size_t count) {
  AddressMap hashes = {0};
  for (size_t i = 0; i < count; i++) address_map_put(&hashes, low_pointer(hash_known(&all[i])), true);
  uint32_t distinct = hashes.count;
  address_map_free(&hashes);
  return distinct;
}

static void write_known_table(ImageWriter *image, Image *header) {
  size_t count;
  const Known *all = known_all(&count);
  uint32_t mask = header->known_mask = mask_for(count_distinct(all, count));
  LowAddress table = image_reserve(image, (mask + 1) * sizeof(ImageKnown), alignof(ImageKnown));
  header->known = low_pointer(table);
  const Known **holders = must_allocate((mask + 1) * sizeof *holders);
  for (const Known *known = all; known < all + count; known++) {
    if (!image_class_entry(image, low_pointer(known->answer.class))) continue;
    uint32_t hash = hash_known(known), at = hash & mask;
    while (holders[at] && hash_known(holders[at]) != hash) at = (at + 1) & mask;
    if (holders[at] && !same_known(holders[at], known))
      fatal("%s.%s and %s.%s have the same hash", known->class_name, known->name, holders[at]->class_name,
            holders[at]->name);
    if (!holders[at]) write_known(image, image_at(image, table + at * sizeof(ImageKnown)), known);
    holders[at] = known;
  }
  free(holders);
}

void image_lay_out(ImageWriter *image) {
  image->bytes = must_allocate(IMAGE_CAPACITY); // Only the pages that are used take memory.
  Image *header = image_at(image, image_reserve(image, sizeof(Image), alignof(Image)));
  image_place_classes(image);
  header->cpu_features = target_required_features();
  header->checks_class_path = image->checks_class_path;
  write_heap(image, header);
  write_class_table(image, header);
  write_string_table(image, header);
  write_known_table(image, header);
}

void image_write(ImageWriter *image, ObjectFile *file, ObjectSymbol code_section) {
  Bytes contents = {(const uint8_t *)image->bytes, image->size};
  ObjectSection *section = object_file_add_section(file, IMAGE_SECTION, SECTION_WRITABLE, PAGE, contents);
  object_file_define(file, "jaotc_image", section, 0, sizeof(Image), true);
  ObjectSymbol bases[BASE_COUNT];
  bases[BASE_CODE] = code_section;
  bases[BASE_STUBS] = object_file_import(file, "arch_interpreter_stubs");
  bases[BASE_LOADERS] = object_file_import(file, "builtin_loaders");
  VECTOR_EACH (relocation, &image->relocations)
    object_section_relocate(section, relocation->offset, build_target->low_address_relocation, bases[relocation->base],
                            relocation->addend);
}
