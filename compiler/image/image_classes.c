// Writes the Class structs of the image, and the tables that they point to.
#include "compiler/image/image_contents.h"
#include "compiler/llvm/target.h"
#include "runtime/arch/arch.h"
#include "runtime/class/loader.h"

#include <stdlib.h>
#include <string.h>

// What the originals share, their copies share too.
typedef struct {
  AddressMap tables;  // From an original table to the address of its copy.
  AddressMap itables; // From an itable's original entries to the address of the first class that has the copy.
} Shared;

LowAddress image_place_copy(ImageWriter *image, const void *data, size_t size, size_t alignment) {
  LowAddress address = image_reserve(image, size, alignment);
  memcpy(image_at(image, address), data, size);
  return address;
}

static LowAddress place_shared(ImageWriter *image, Shared *shared, const void *table, size_t size, size_t alignment) {
  // An empty table can have the address of another.
  if (size == 0) return IMAGE_ADDRESS;
  LowAddress address = address_map_get(&shared->tables, table);
  if (!address) address = image_place_copy(image, table, size, alignment);
  address_map_put(&shared->tables, table, address);
  return address;
}

static Class *translated(const ImageWriter *image, const Class *class) {
  return low_pointer(image_class_address(image, class));
}

static void translate_all(const ImageWriter *image, LowAddress *classes, size_t count) {
  for (size_t i = 0; i < count; i++) classes[i] = image_class_address(image, low_pointer(classes[i]));
}

static Itable shape_itable(const ImageWriter *image, const ItableEntry *entries, uint32_t entry_count) {
  LowAddress *interfaces = must_allocate(entry_count * sizeof *interfaces);
  uint32_t count = 0;
  for (uint32_t i = 0; i < entry_count; i++)
    if (entries[i].interface) interfaces[count++] = entries[i].interface;
  translate_all(image, interfaces, count);
  Itable itable = itable_shape(interfaces, count);
  free(interfaces);
  return itable;
}

// The slot lists follow in the order of the new table, since that of the original depends on the compiler's addresses.
static Itable place_itable(ImageWriter *image, Shared *shared, const Class *class) {
  const Itable *original = &class->itable;
  const ItableEntry *old_entries = low_pointer(original->entries);
  uint32_t old_count = original->mask / sizeof(ItableEntry) + 1;
  Itable itable = shape_itable(image, old_entries, old_count);
  itable.entries = image_reserve(image, itable.mask + sizeof(ItableEntry), sizeof(ItableEntry));
  for (const ItableEntry *old = old_entries; old < old_entries + old_count; old++) {
    if (!old->interface) continue;
    uint32_t offset = itable_offset(&itable, image_class_address(image, low_pointer(old->interface)));
    *(ItableEntry *)image_at(image, itable.entries + offset) = *old;
  }
  for (uint32_t offset = 0; offset <= itable.mask; offset += sizeof(ItableEntry)) {
    ItableEntry *entry = image_at(image, itable.entries + offset);
    if (!entry->interface) continue;
    // An interface's table has no slots, only addresses that are not null.
    size_t size =
        class_is_interface(class) ? 0 : class_members(low_pointer(entry->interface))->slot_count * sizeof(uint16_t);
    entry->slots = place_shared(image, shared, low_pointer(entry->slots), size, alignof(uint16_t));
    translate_all(image, &entry->interface, 1);
  }
  return itable;
}

static void write_itable(ImageWriter *image, Shared *shared, const ImageClass *entry, Class *copy) {
  const void *key = low_pointer(entry->original->itable.entries);
  LowAddress first = address_map_get(&shared->itables, key);
  copy->itable = first ? ((Class *)image_at(image, first))->itable : place_itable(image, shared, entry->original);
  if (!first) address_map_put(&shared->itables, key, entry->address);
}

static void write_supertypes(ImageWriter *image, const Class *class, Class *copy) {
  copy->super = translated(image, class->super);
  translate_all(image, copy->display, DISPLAY_SIZE);
  if (class->deep_display) {
    size_t count = class->depth + 1;
    LowAddress display = image_place_copy(image, class->deep_display, count * sizeof(LowAddress), alignof(LowAddress));
    translate_all(image, image_at(image, display), count);
    copy->deep_display = low_pointer(display);
  }
  copy->interfaces = NULL;
  if (class->interface_count) {
    LowAddress list = image_reserve(image, class->interface_count * sizeof(Class *), alignof(Class *));
    for (uint32_t i = 0; i < class->interface_count; i++)
      ((Class **)image_at(image, list))[i] = translated(image, class->interfaces[i]);
    copy->interfaces = low_pointer(list);
  }
}

static void write_code(ImageWriter *image, const ImageClass *entry, Class *copy) {
  const ClassMembers *members = class_members(entry->original);
  for (uint32_t slot = 0; slot < copy->vtable_length; slot++)
    if (!image_relocate_to_code(image, &copy->vtable[slot], members->vtable[slot]))
      image_relocate(image, &copy->vtable[slot], BASE_STUBS,
                     (interpreter_stub(slot) - interpreter_stub(0)) / INTERPRETER_STUB_SIZE *
                         build_target->interpreter_stub_size);
  if (!entry->has_code) return;
  LowAddress table = image_reserve(image, members->method_count * sizeof(LowAddress), alignof(LowAddress));
  for (uint32_t i = 0; i < members->method_count; i++)
    image_relocate_to_code(image, image_at(image, table + i * sizeof(LowAddress)), &members->methods[i]);
  copy->machine_code = low_pointer(table);
}

static void write_class(ImageWriter *image, Shared *shared, const ImageClass *entry) {
  const Class *class = entry->original;
  Class *copy = memcpy(image_at(image, entry->address), class, offsetof(Class, vtable));
  copy->state = entry->state;
  copy->members = NULL;
  copy->loader = NULL;
  image_relocate(image, &copy->loader, BASE_LOADERS, (char *)class->loader - (char *)builtin_loaders);
  copy->name = low_pointer(image_place_copy(image, class->name, strlen(class->name) + 1, 1));
  copy->element = image_class_address(image, class_element(class));
  copy->array = image_class_entry(image, class->array) ? translated(image, class->array) : NULL;
  copy->host = translated(image, class->host);
  if (class->long_ref_mask) {
    size_t size = align_up(class->instance_size / sizeof(Ref), 64) / 8;
    copy->long_ref_mask = low_pointer(image_place_copy(image, class->long_ref_mask, size, alignof(uint64_t)));
  }
  write_supertypes(image, class, copy);
  write_itable(image, shared, entry, copy);
  write_code(image, entry, copy);
}

static void give_address(ImageWriter *image, ImageClass *entry) {
  size_t size = offsetof(Class, vtable) + entry->original->vtable_length * sizeof(LowAddress);
  entry->address = image_reserve(image, size, alignof(Class));
}

void image_place_classes(ImageWriter *image) {
  VECTOR(ImageClass *) ordered = {0};
  for (ImageGroup group = 0; group < GROUP_COUNT; group++) {
    VECTOR_EACH (entry, &image->classes)
      if (entry->group == group) VECTOR_PUSH(&ordered, entry);
  }
  VECTOR_EACH (entry, &ordered) give_address(image, *entry);
  Shared shared = {0};
  VECTOR_EACH (entry, &ordered) write_class(image, &shared, *entry);
  free(ordered.items);
  image_place_class_files(image);
  address_map_free(&shared.tables);
  address_map_free(&shared.itables);
}
