// System.arraycopy, with HotSpot's messages.
#include "runtime/class/class.h"
#include "runtime/heap/heap.h"
#include "runtime/stack/throw.h"

#include <string.h>

#define STORE_ERROR "java/lang/ArrayStoreException"
#define BOUNDS_ERROR "java/lang/ArrayIndexOutOfBoundsException"

static const char *element_kind(const Class *array_class) {
  return array_class->layout == LAYOUT_REF_ARRAY ? "object array" : class_element(array_class)->name;
}

[[gnu::cold]] static _Noreturn void throw_wrong_types(const Class *from, const Class *to) {
  SCOPED_ARENA(arena);
  if (!class_is_array(from))
    throw_new(STORE_ERROR, "arraycopy: source type %s is not an array", class_external_name(&arena, from));
  if (!class_is_array(to))
    throw_new(STORE_ERROR, "arraycopy: destination type %s is not an array", class_external_name(&arena, to));
  throw_new(STORE_ERROR, "arraycopy: type mismatch: can not copy %s[] into %s[]", element_kind(from), element_kind(to));
}

[[gnu::cold]] static _Noreturn void throw_wrong_element(const Class *from, const Class *to) {
  SCOPED_ARENA(arena);
  const char *source = class_external_name(&arena, from), *target = class_external_name(&arena, to);
  if (!class_is_subtype(to, from))
    throw_new(STORE_ERROR, "arraycopy: type mismatch: can not copy %s[] into %s[]", source, target);
  throw_new(STORE_ERROR,
            "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the destination "
            "array, %s",
            source, target);
}

static _Noreturn void throw_bad_index(const char *which, jlong index, const Object *array) {
  throw_new(BOUNDS_ERROR, "arraycopy: %s index %lld out of bounds for %s[%d]", which, (long long)index,
            element_kind(object_class(array)), array_length(array));
}

[[gnu::cold]] static _Noreturn void throw_wrong_range(const Object *source, jlong source_at, const Object *target,
                                                      jlong target_at, jint count) {
  if (source_at < 0) throw_bad_index("source", source_at, source);
  if (target_at < 0) throw_bad_index("destination", target_at, target);
  if (count < 0) throw_new(BOUNDS_ERROR, "arraycopy: length %d is negative", count);
  if (source_at + count > array_length(source)) throw_bad_index("last source", source_at + count, source);
  throw_bad_index("last destination", target_at + count, target);
}

// Copies up to the first element that does not fit.
static void copy_checked(const Ref *from, Ref *to, jint count, const Class *from_type, const Class *to_type) {
  const Class *accepted = to_type;
  for (jint i = 0; i < count; i++) {
    Object *element = ref_decode(__atomic_load_n(&from[i], __ATOMIC_RELAXED));
    if (element && object_class(element) != accepted) {
      accepted = object_class(element);
      if (!class_is_subtype(accepted, to_type)) throw_wrong_element(from_type, to_type);
    }
    ref_store(&to[i], element);
  }
}

void array_copy(Object *source, jint source_at, Object *target, jint target_at, jint count) {
  REQUIRE_NON_NULL(source);
  REQUIRE_NON_NULL(target);
  const Class *from = object_class(source), *to = object_class(target);
  bool references = from->layout == LAYOUT_REF_ARRAY;
  if (UNLIKELY(references ? to->layout != LAYOUT_REF_ARRAY : from != to || !class_is_array(from)))
    throw_wrong_types(from, to);
  if (UNLIKELY((source_at | target_at | count) < 0 || count > array_length(source) - source_at ||
               count > array_length(target) - target_at))
    throw_wrong_range(source, source_at, target, target_at, count);

  unsigned shift = from->element_shift;
  const void *first = (char *)source + from->instance_size + ((size_t)source_at << shift);
  void *destination = (char *)target + from->instance_size + ((size_t)target_at << shift);
  if (from != to && !class_is_subtype(from, to)) {
    copy_checked(first, destination, count, class_element(from), class_element(to));
    return;
  }
  // libc moves aligned elements whole, so a racing thread sees no torn reference.
  memmove(destination, first, (size_t)count << shift);
  if (references) heap_mark_cards(destination, count);
}
