// Comparing and searching strings. A string's array holds Latin-1 bytes or UTF-16 units in the CPU's byte order.
#include "stdlib/bulk.h"

#define LATIN1 "java/lang/StringLatin1"
#define UTF16 "java/lang/StringUTF16"

static const uint8_t *bytes_of(const ByteArray *array) { return (const uint8_t *)array->elements; }
static const jchar *chars_of(const ByteArray *array) { return (const jchar *)array->elements; }
static jint smaller(jint a, jint b) { return a < b ? a : b; }

static jboolean equals(ByteArray *a, ByteArray *b) {
  enum { LONG_TEXT = 64 };
  size_t size = (size_t)a->length;
  if (a->length != b->length) return false;
  if (size > LONG_TEXT) return memcmp(a->elements, b->elements, size) == 0;
  return first_difference(bytes_of(a), bytes_of(b), size) == size;
}
BULK(LATIN1, "equals", "([B[B)Z", equals);

static jint compare_latin1(ByteArray *a, ByteArray *b) {
  size_t size = (size_t)smaller(a->length, b->length);
  size_t at = first_difference(bytes_of(a), bytes_of(b), size);
  return at < size ? bytes_of(a)[at] - bytes_of(b)[at] : a->length - b->length;
}
BULK(LATIN1, "compareTo", "([B[B)I", compare_latin1);

static jint compare_utf16(ByteArray *a, ByteArray *b) {
  size_t size = (size_t)smaller(a->length, b->length);
  size_t at = first_difference(bytes_of(a), bytes_of(b), size);
  return at < size ? chars_of(a)[at / 2] - chars_of(b)[at / 2] : (a->length - b->length) / 2;
}
BULK(UTF16, "compareTo", "([B[B)I", compare_utf16);

static jint index_of_byte(ByteArray *text, jint wanted, jint from, jint end) {
  if (from >= end) return -1;
  const uint8_t *found = memchr(bytes_of(text) + from, wanted, (size_t)(end - from));
  return found ? (jint)(found - bytes_of(text)) : -1;
}
BULK(LATIN1, "indexOfChar", "([BIII)I", index_of_byte);

// Code for both widths is written once: `wide` is a constant wherever these are inlined.
ALWAYS_INLINE jchar unit_at(const ByteArray *text, bool wide, jint at) {
  return wide ? chars_of(text)[at] : bytes_of(text)[at];
}

// Bit n is set where the unit at `at + n` is `wanted`.
ALWAYS_INLINE unsigned matches_at(const ByteArray *text, bool wide, jint at, jchar wanted) {
  if (wide) return LANE_BITS(16, LOAD(Chars16, chars_of(text) + at) == (Chars16)wanted);
  return LANE_BITS(16, LOAD(Bytes16, bytes_of(text) + at) == (Bytes16)(uint8_t)wanted);
}

static jint index_of_char(ByteArray *text, jint wanted, jint from, jint end) {
  if (wanted != (jchar)wanted || from >= end) return -1;
  for (; end - from >= 16; from += 16) {
    unsigned bits = matches_at(text, true, from, (jchar)wanted);
    if (bits) return from + __builtin_ctz(bits);
  }
  for (; from < end; from++)
    if (chars_of(text)[from] == wanted) return from;
  return -1;
}
BULK(UTF16, "indexOfChar", "([BIII)I", index_of_char);

typedef struct {
  const ByteArray *text, *pattern;
  bool wide_text, wide_pattern;
  jint pattern_length; // At least 1.
} Search;

ALWAYS_INLINE bool occurs_at(Search search, jint at) {
  if (search.wide_text == search.wide_pattern) {
    size_t size = (size_t)search.pattern_length << search.wide_text;
    return first_difference(bytes_of(search.text) + ((size_t)at << search.wide_text), bytes_of(search.pattern), size) ==
           size;
  }
  for (jint i = 0; i < search.pattern_length; i++)
    if (unit_at(search.text, search.wide_text, at + i) != unit_at(search.pattern, search.wide_pattern, i)) return false;
  return true;
}

// Looks for the pattern's first and last unit at sixteen places at once. The text's length is bounded again, since a
// StringBuilder that two threads share can pass the count of another array.
ALWAYS_INLINE jint index_of(Search search, jint text_length, jint at) {
  jint span = search.pattern_length - 1;
  jint end = smaller(text_length, search.text->length >> search.wide_text) - span;
  jchar first = unit_at(search.pattern, search.wide_pattern, 0);
  jchar last = unit_at(search.pattern, search.wide_pattern, span);
  for (; at < end && end - at >= 16; at += 16) {
    unsigned bits = matches_at(search.text, search.wide_text, at, first) &
                    matches_at(search.text, search.wide_text, at + span, last);
    for (; bits; bits &= bits - 1)
      if (occurs_at(search, at + __builtin_ctz(bits))) return at + __builtin_ctz(bits);
  }
  for (; at < end; at++)
    if (unit_at(search.text, search.wide_text, at) == first && occurs_at(search, at)) return at;
  return -1;
}

static jint index_of_latin1(ByteArray *text, jint length, ByteArray *pattern, jint pattern_length, jint from) {
  return index_of((Search){text, pattern, false, false, pattern_length}, length, from);
}
BULK(LATIN1, "indexOf", "([BI[BII)I", index_of_latin1);

static jint index_of_utf16(ByteArray *text, jint length, ByteArray *pattern, jint pattern_length, jint from) {
  return index_of((Search){text, pattern, true, true, pattern_length}, length, from);
}
BULK(UTF16, "indexOfUnsafe", "([BI[BII)I", index_of_utf16);

static jint index_of_latin1_in_utf16(ByteArray *text, jint length, ByteArray *pattern, jint pattern_length, jint from) {
  return index_of((Search){text, pattern, true, false, pattern_length}, length, from);
}
BULK(UTF16, "indexOfLatin1Unsafe", "([BI[BII)I", index_of_latin1_in_utf16);
