#include "compiler/image/counters.h"

#include "runtime/vm/profile.h"

void counters_add(Counters *counters, ImageWriter *image, Method *method) {
  if (counters_offset(counters, method)) return;
  VECTOR_PUSH(&counters->methods, method);
  address_map_put(&counters->offsets, method, counters->size + sizeof(MethodCounters));
  counters->size += sizeof(MethodCounters) + profile_method_words(method->code) * sizeof(uint64_t);
  image_add_class(image, method->owner);
}

ObjectSymbol counters_write(const Counters *counters, const ImageWriter *image, ObjectFile *file) {
  if (!counters->size) return 0;
  uint8_t *bytes = must_allocate(counters->size);
  VECTOR_EACH (method, &counters->methods)
    *(MethodCounters *)(bytes + counters_offset(counters, *method) - sizeof(MethodCounters)) = (MethodCounters){
        image_class_address(image, (*method)->owner), (*method)->index, profile_method_words((*method)->code)};
  ObjectSection *section = object_file_add_section(file, ".data.counters", SECTION_WRITABLE, alignof(MethodCounters),
                                                   (Bytes){bytes, counters->size});
  object_file_define(file, "jaotc_counters", section, 0, counters->size, true);
  object_file_define(file, "jaotc_counters_end", section, counters->size, 0, true);
  return object_section_symbol(section);
}
