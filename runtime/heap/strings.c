#include "runtime/heap/strings.h"

#include "runtime/class/internal.h"
#include "runtime/heap/heap.h"

#include <stdlib.h>

enum { CODER_LATIN1, CODER_UTF16 };
enum { REPLACEMENT_CHARACTER = 0xFFFD, FIRST_SUPPLEMENTARY = 0x10000, FIRST_TABLE_CAPACITY = 256 };

// The contents of a string. They are UTF-16 only if some character needs that, so equal texts have equal bytes.
typedef struct {
  const void *data;
  size_t size;
  jbyte coder;
} Text;

static Text text_of(const Object *string) {
  const ByteArray *value = get_ref(string, FIELD("java/lang/String", "value"));
  return (Text){value->elements, (size_t)value->length, FIELD_AT(jbyte, string, FIELD("java/lang/String", "coder"))};
}

static jchar text_char_at(Text text, size_t index) {
  return text.coder == CODER_UTF16 ? ((const jchar *)text.data)[index] : ((const uint8_t *)text.data)[index];
}

jint string_length(const Object *string) {
  Text text = text_of(string);
  return (jint)(text.size >> text.coder);
}

jchar string_char_at(const Object *string, jint index) { return text_char_at(text_of(string), (size_t)index); }

// The text is outside the heap.
static Object *string_from_text(Text text) {
  if (text.size > INT32_MAX) throw_new("java/lang/OutOfMemoryError", "Requested string size exceeds VM limit");
  ByteArray *value = heap_new_array(CLASS("[B"), (jint)text.size);
  ROOT(value);
  if (text.size) memcpy(value->elements, text.data, text.size);
  Object *string = heap_new(CLASS("java/lang/String"));
  set_ref(string, FIELD("java/lang/String", "value"), value);
  FIELD_AT(jbyte, string, FIELD("java/lang/String", "coder")) = text.coder;
  return string;
}

static Text text_from_chars(Arena *arena, const jchar *chars, size_t length) {
  for (size_t i = 0; i < length; i++)
    if (chars[i] > UINT8_MAX) return (Text){chars, 2 * length, CODER_UTF16};
  uint8_t *narrow = arena_allocate(arena, length);
  for (size_t i = 0; i < length; i++) narrow[i] = (uint8_t)chars[i];
  return (Text){narrow, length, CODER_LATIN1};
}

// Returns the next code point, or lone surrogate, and moves past it. A malformed byte is replaced.
static uint32_t decode(const uint8_t **at) {
  const uint8_t *bytes = (*at)++;
  if (bytes[0] < 0x80) return bytes[0];
  int length = __builtin_clz(~((unsigned)bytes[0] << 24));
  if (length < 2 || length > 4) return REPLACEMENT_CHARACTER;
  uint32_t point = bytes[0] & (0x7F >> length);
  for (int i = 1; i < length; i++) {
    if ((bytes[i] & 0xC0) != 0x80) return REPLACEMENT_CHARACTER;
    point = point << 6 | (bytes[i] & 0x3F);
  }
  *at = bytes + length;
  return point > 0x10FFFF ? REPLACEMENT_CHARACTER : point;
}

static Text text_from_utf8(Arena *arena, const char *utf8) {
  size_t size = 0;
  uint8_t all_bits = 0;
  for (; utf8[size]; size++) all_bits |= (uint8_t)utf8[size];
  if (all_bits < 0x80) return (Text){utf8, size, CODER_LATIN1};
  jchar *chars = ARENA_NEW(arena, jchar, size);
  size_t length = 0;
  for (const uint8_t *at = (const uint8_t *)utf8; *at;) {
    uint32_t point = decode(&at);
    if (point >= FIRST_SUPPLEMENTARY) {
      chars[length++] = (jchar)(0xD800 + ((point - FIRST_SUPPLEMENTARY) >> 10));
      point = 0xDC00 + (point & 0x3FF);
    }
    chars[length++] = (jchar)point;
  }
  return text_from_chars(arena, chars, length);
}

Object *string_new(const char *utf8) {
  if (!utf8) return NULL;
  SCOPED_ARENA(arena);
  return string_from_text(text_from_utf8(&arena, utf8));
}

Object *string_from_chars(const jchar *chars, jint length) {
  SCOPED_ARENA(arena);
  return string_from_text(text_from_chars(&arena, chars, (size_t)length));
}

static size_t encoded_size(jchar c) {
  if (c >= 0x800) return 3;
  return c && c < 0x80 ? 1 : 2;
}

size_t string_utf8_size(const Object *string) {
  Text text = text_of(string);
  size_t length = text.size >> text.coder, size = 0;
  for (size_t i = 0; i < length; i++) size += encoded_size(text_char_at(text, i));
  return size;
}

void string_copy_chars(const Object *string, jint start, jint count, jchar *chars) {
  Text text = text_of(string);
  for (jint i = 0; i < count; i++) chars[i] = text_char_at(text, (size_t)start + (size_t)i);
}

void string_copy_utf8(const Object *string, jint start, jint count, char *utf8) {
  Text text = text_of(string);
  char *at = utf8;
  for (jint i = start; i < start + count; i++) {
    jchar c = text_char_at(text, (size_t)i);
    size_t rest = encoded_size(c) - 1;
    static const uint8_t lead_bits[] = {0, 0xC0, 0xE0};
    *at++ = (char)(lead_bits[rest] | c >> (6 * rest));
    while (rest--) *at++ = (char)(0x80 | (c >> (6 * rest) & 0x3F));
  }
  *at = 0;
}

char *string_to_utf8(Arena *arena, const Object *string) {
  char *utf8 = arena_allocate(arena, string_utf8_size(string) + 1);
  string_copy_utf8(string, 0, string_length(string), utf8);
  return utf8;
}

// The table is open-addressed, and guarded by the metadata lock. An entry whose string has died keeps its hash, which
// is never 0, so that probes go past it.
typedef struct {
  Ref string;
  uint32_t hash;
} Interned;

static Interned *table;
static uint32_t capacity, used;

static jint java_hash(Text text) {
  jint hash = 0;
  for (size_t i = 0; i < text.size >> text.coder; i++) hash = 31 * hash + text_char_at(text, i);
  return hash;
}

// Unlike the image's, it has bits for a table of any size.
static uint32_t table_hash(jint hash) { return (uint32_t)((uint32_t)hash * 0x9E3779B97F4A7C15ULL >> 32) | 1U << 31; }

static bool has_text(Ref string, Text text) {
  Text other = text_of(ref_decode(string));
  return other.size == text.size && other.coder == text.coder && memcmp(other.data, text.data, text.size) == 0;
}

static Object *find_interned(Text text, jint hash) {
  for (uint32_t at = image_string_hash(hash); vm_image && vm_image->strings[at & vm_image->string_mask]; at++)
    if (has_text(vm_image->strings[at & vm_image->string_mask], text))
      return ref_decode(vm_image->strings[at & vm_image->string_mask]);
  HOLD_METADATA_LOCK();
  for (uint32_t at = table_hash(hash); table && table[at & (capacity - 1)].hash; at++) {
    Interned entry = table[at & (capacity - 1)];
    if (entry.hash == table_hash(hash) && entry.string && has_text(entry.string, text)) return ref_decode(entry.string);
  }
  return NULL;
}

static void insert(Interned entry) {
  uint32_t at = entry.hash;
  while (table[at & (capacity - 1)].string) at++;
  used += !table[at & (capacity - 1)].hash;
  table[at & (capacity - 1)] = entry;
}

// Drops the dead entries, and leaves the table at most a quarter full.
static void rebuild_table(void) {
  Interned *old = table;
  uint32_t old_capacity = capacity, live = 0;
  for (uint32_t i = 0; i < old_capacity; i++) live += old[i].string != 0;
  for (capacity = FIRST_TABLE_CAPACITY; capacity / 4 < live;) capacity *= 2;
  table = must_allocate(capacity * sizeof *table);
  used = 0;
  for (uint32_t i = 0; i < old_capacity; i++)
    if (old[i].string) insert(old[i]);
  free(old);
}

Object *string_intern(Object *string) {
  Text text = text_of(string);
  jint hash = java_hash(text);
  HOLD_METADATA_LOCK();
  Object *interned = find_interned(text, hash);
  if (interned) return interned;
  if (used >= capacity / 2) rebuild_table();
  insert((Interned){ref_encode(string), table_hash(hash)});
  return string;
}

Object *string_intern_utf8(const char *utf8) {
  SCOPED_ARENA(arena);
  Text text = text_from_utf8(&arena, utf8);
  return find_interned(text, java_hash(text)) ?: string_intern(string_from_text(text));
}

void strings_visit_interned(RootVisitor *visitor) {
  for (uint32_t i = 0; i < capacity; i++) visit_ref(visitor, &table[i].string);
}
