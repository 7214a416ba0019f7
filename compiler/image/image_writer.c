// Finds all that the image must hold, and refuses what it must not.
#include "compiler/driver/build_options.h"
#include "compiler/image/base_heap.h"
#include "compiler/image/image_contents.h"
#include "runtime/class/loader.h"
#include "runtime/class/native.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/layout.h"
#include "runtime/vm/image.h"

#include <stdlib.h>

enum { GATHERED_DEPTH = 3 };

typedef struct {
  NumberList *offsets;
  const char *object;
} OffsetListing;

static void list_offset(Ref *slot, void *context) {
  OffsetListing *listing = context;
  VECTOR_PUSH(listing->offsets, (char *)slot - listing->object);
}

void list_reference_offsets(NumberList *offsets, Object *object) {
  offsets->count = 0;
  each_slot(object, object_class(object), list_offset, &(OffsetListing){offsets, (char *)object});
}

static bool is_mirror(const Object *object) { return object_class(object)->layout == LAYOUT_MIRROR; }

static const char *field_name_at(Class *class, uint32_t offset, uint16_t static_flag) {
  for (; class; class = class->super) {
    const ClassMembers *members = class_members(class);
    for (const Field *field = members->fields; field < members->fields + members->field_count; field++)
      if (field->offset == offset && (field->access & ACC_STATIC) == static_flag) return field->name;
  }
  return "?";
}

static const char *describe_slot(Arena *arena, const Object *holder, uint32_t offset) {
  Class *class = object_class(holder);
  if (class_is_array(class)) return arena_format(arena, "[%zu]", (offset - class->instance_size) / sizeof(Ref));
  bool is_static = offset >= class->instance_size;
  return arena_format(arena, ".%s",
                      is_static ? field_name_at(mirror_class(holder), offset, ACC_STATIC)
                                : field_name_at(class, offset, 0));
}

// As "java/lang/System.bootLayer.parents[0]".
static const char *describe_path(ImageWriter *image, const ImageObject *object) {
  const char *path = "";
  while (object->holder && !is_mirror(object->original)) {
    const ImageObject *holder = &image->objects.items[object->holder - 1];
    const char *slot = describe_slot(&image->arena, holder->original, object->holder_offset);
    path = arena_format(&image->arena, "%s%s", slot, path);
    object = holder;
  }
  if (is_mirror(object->original))
    return arena_format(&image->arena, "%s%s", mirror_class(object->original)->name, path);
  return arena_format(&image->arena, "(a root of class %s)%s", object_class(object->original)->name, path);
}

static void find_object(ImageWriter *image, Object *object, uint32_t holder, uint32_t holder_offset) {
  if (!object || address_map_get(&image->object_numbers, object)) return;
  VECTOR_PUSH(&image->pending, image->objects.count);
  VECTOR_PUSH(&image->objects,
              (ImageObject){object, .group = GROUP_OTHER, .holder = holder, .holder_offset = holder_offset});
  address_map_put(&image->object_numbers, object, image->objects.count);
}

static uint32_t find_class(ImageWriter *image, Class *class);

// Linking a class loads these, and an image class is not linked again.
static void find_replacement_classes(ImageWriter *image, Class *class) {
  const ClassMembers *members = class_members(class);
  for (Method *method = members->methods; method < members->methods + members->method_count; method++)
    if (method->binding && method->binding->replacement_class) find_class(image, native_replacement(method)->owner);
}

// Returns its index.
static uint32_t find_class(ImageWriter *image, Class *class) {
  uint32_t number = address_map_get(&image->class_numbers, class);
  if (number) return number - 1;
  ClassState state = base_heap_state(class);
  uint32_t index = image->classes.count;
  VECTOR_PUSH(&image->classes, (ImageClass){class, .group = GROUP_OTHER, .state = state});
  address_map_put(&image->class_numbers, class, index + 1);

  Class *related[] = {class->super, class_element(class), class->host};
  for (size_t i = 0; i < COUNT_OF(related); i++)
    if (related[i]) find_class(image, related[i]);
  for (uint32_t i = 0; i < class->interface_count; i++) find_class(image, class->interfaces[i]);
  for (uint32_t i = 0; i < DISPLAY_SIZE && class->display[i]; i++) find_class(image, low_pointer(class->display[i]));
  for (uint32_t i = 0; base_heap_source(class, i); i++) find_class(image, base_heap_source(class, i));
  if (state != CLASS_LOADED) find_replacement_classes(image, class);
  find_object(image, class_mirror(class), 0, 0);
  return index;
}

static void find_class_of_object(ImageWriter *image, uint32_t index) {
  Class *class = object_class(image->objects.items[index].original);
  uint32_t class_index = find_class(image, class);
  if (image->classes.items[class_index].instantiated) return;
  const char *refusal = base_heap_refusal(class);
  if (refusal)
    build_error("the image cannot hold %s: its class %s %s", describe_path(image, &image->objects.items[index]),
                class->name, refusal);
  image->classes.items[class_index].instantiated = true;
  VECTOR_PUSH(&image->instantiated, class);
}

static void copy_object(ImageWriter *image, uint32_t index, NumberList *offsets) {
  Object *original = image->objects.items[index].original;
  find_class_of_object(image, index);
  if (is_mirror(original)) find_class(image, mirror_class(original));
  size_t size = object_size(original);
  const ImageObject *earlier = image->whole ? image_object_entry(image->whole, original) : NULL;
  Object *copy = earlier ? earlier->copy : arena_copy(&image->arena, original, size);
  if (!earlier) base_heap_reset_fields(copy);
  image->objects.items[index].copy = copy;
  image->objects.items[index].size = size;
  VECTOR_PUSH(&image->copied, index);

  list_reference_offsets(offsets, copy);
  for (uint32_t i = offsets->count; i-- > 0;)
    find_object(image, get_ref(copy, offsets->items[i]), index + 1, offsets->items[i]);
}

static void copy_pending(ImageWriter *image) {
  NumberList offsets = {0};
  while (image->pending.count) copy_object(image, image->pending.items[--image->pending.count], &offsets);
  free(offsets.items);
}

static void promote(ImageGroup *group, ImageGroup to) {
  if (to < *group) *group = to;
}

// Takes along its small parts, such as the bytes of a string or the objects in a class's statics.
static void gather_object(ImageWriter *image, const Object *object, unsigned depth) {
  enum { LARGEST_PART = 512 };
  ImageObject *entry = image_object_entry(image, object);
  if (!entry || (depth < GATHERED_DEPTH && (entry->size > LARGEST_PART || is_mirror(object)))) return;
  promote(&entry->group, GROUP_READ_EARLY);
  promote(&image_class_entry(image, object_class(object))->group, GROUP_READ_EARLY);
  if (depth == 0) return;
  NumberList offsets = {0};
  list_reference_offsets(&offsets, entry->copy);
  VECTOR_EACH (offset, &offsets) gather_object(image, get_ref(entry->copy, *offset), depth - 1);
  free(offsets.items);
}

static void gather_class(ImageWriter *image, Class *class, ImageGroup group) {
  ImageObject *mirror = image_object_entry(image, class_mirror(class));
  promote(&image_class_entry(image, class)->group, group);
  if (mirror->group == GROUP_OTHER) gather_object(image, mirror->original, GATHERED_DEPTH);
  promote(&mirror->group, group);
}

void image_gather_early(ImageWriter *image, bool on) { image->gathers_early = on; }

void image_check_class_path(ImageWriter *image) { image->checks_class_path = true; }

void image_add_class(ImageWriter *image, Class *class) {
  find_class(image, class);
  copy_pending(image);
  if (base_heap_is_set_at_start(class)) gather_class(image, class, GROUP_WRITTEN_EARLY);
  if (image->gathers_early) gather_class(image, class, GROUP_READ_EARLY);
}

void image_add_object(ImageWriter *image, Object *object) {
  find_object(image, object, 0, 0);
  copy_pending(image);
  if (image->gathers_early) gather_object(image, object, GATHERED_DEPTH);
}

Class *image_instantiated_class(const ImageWriter *image, uint32_t index) {
  return index < image->instantiated.count ? image->instantiated.items[index] : NULL;
}

void image_set_code(ImageWriter *image, Method *method, uint32_t offset) {
  image_add_class(image, method->owner);
  image_class_entry(image, method->owner)->has_code = true;
  address_map_put(&image->code_offsets, method, offset + 1);
}

static void add_primitives(ImageWriter *image) {
  for (const char *kind = "ZBCSIJFDV"; *kind; kind++) image_add_class(image, class_primitive(*kind));
}

static void add_vm_roots(ImageWriter *image) {
  const Ref *roots = (const Ref *)&vm_roots;
  for (size_t i = 0; i < sizeof vm_roots / sizeof(Ref); i++) image_add_object(image, ref_decode(roots[i]));
}

ImageWriter *image_writer_new(void) {
  ImageWriter *image = must_allocate(sizeof *image);
  add_primitives(image);
  for (uint32_t i = 0; base_heap_class(i); i++) image_add_class(image, base_heap_class(i));

  size_t known_count;
  const Known *known = known_all(&known_count);
  for (size_t i = 0; i < known_count; i++)
    if (known[i].answer.class) image_add_class(image, low_pointer(known[i].answer.class));
  add_vm_roots(image);
  return image;
}

ImageWriter *image_writer_subset(const ImageWriter *whole) {
  ImageWriter *image = must_allocate(sizeof *image);
  image->whole = whole;
  add_primitives(image);
  add_vm_roots(image);
  return image;
}

const ImageWriter *image_whole(const ImageWriter *image) { return image->whole; }

Class *image_class_at(const ImageWriter *image, uint32_t index) {
  return index < image->classes.count ? image->classes.items[index].original : NULL;
}

bool image_class_is_initialized(const ImageWriter *image, const Class *class) {
  return image_class_entry(image, class)->state == CLASS_INITIALIZED;
}
