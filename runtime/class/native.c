#include "runtime/class/native.h"

#include "runtime/class/internal.h"

extern const NativeBinding bindings_start[] __asm__("__start_jaotc_natives");
extern const NativeBinding bindings_stop[] __asm__("__stop_jaotc_natives");

const NativeBinding *native_all(size_t *count) {
  *count = (size_t)(bindings_stop - bindings_start);
  return bindings_start;
}

// Neighbours mostly share one copy of their class's name, so few texts are compared.
const NativeBinding *native_next_of_class(const char *class_name, const NativeBinding *previous) {
  const char *other_name = NULL;
  for (const NativeBinding *binding = previous ? previous + 1 : bindings_start; binding < bindings_stop; binding++) {
    if (binding->class_name == other_name) continue;
    if (same_text(binding->class_name, class_name)) return binding;
    other_name = binding->class_name;
  }
  return NULL;
}

const NativeBinding *native_find(const char *class_name, const char *name, const char *descriptor) {
  for (const NativeBinding *binding = NULL; (binding = native_next_of_class(class_name, binding));)
    if (same_text(binding->name, name) && same_text(binding->descriptor, descriptor)) return binding;
  return NULL;
}

Method *native_replacement(Method *method) {
  Class *class = class_load(loader_builtin(LOADER_BOOT), method->binding->replacement_class);
  Arena arena = {0};
  const char *descriptor = method->descriptor;
  if (!(method->access & ACC_STATIC)) descriptor = arena_format(&arena, "(L%s;%s", method->owner->name, descriptor + 1);
  Method *replacement = class_declared_method(class, method->name, descriptor);
  if (!replacement) fatal("%s has no method %s%s", class->name, method->name, descriptor);
  arena_free(&arena);
  return replacement;
}
