// ASCII is the same in every encoding that a Linux locale can have, so only other text goes through a Java charset.
#include "stdlib/posix/text.h"

#include <string.h>

#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/stack/throw.h"

static bool is_ascii(const char *text) {
  for (; *text; text++)
    if ((uint8_t)*text >= 0x80) return false;
  return true;
}

char *platform_text(Arena *arena, Object *string) {
  REQUIRE_NON_NULL(string);
  char *text = string_to_utf8(arena, string);
  if (is_ascii(text)) return text;
  Value bytes = call_java(METHOD("sun/nio/fs/Util", "toBytes", "(Ljava/lang/String;)[B"), string);
  return byte_array_text(arena, (ByteArray *)bytes.l);
}

Object *platform_string(const char *text) {
  if (is_ascii(text)) return string_new(text);
  return call_java(METHOD("sun/nio/fs/Util", "toString", "([B)Ljava/lang/String;"), byte_array_of_text(text)).l;
}

ByteArray *byte_array_new(const void *data, size_t size) {
  ByteArray *array = heap_new_array(CLASS("[B"), (jint)size);
  memcpy(array->elements, data, size);
  return array;
}

ByteArray *byte_array_of_text(const char *text) { return byte_array_new(text, strlen(text)); }

char *byte_array_text(Arena *arena, const ByteArray *bytes) {
  return bytes ? arena_copy(arena, bytes->elements, (size_t)bytes->length) : NULL;
}
