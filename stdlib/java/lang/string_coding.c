// Moves text between bytes and chars. A byte[] of UTF-16 units has the layout of a char[], with twice the length.
#include "runtime/class/class.h"
#include "stdlib/bulk.h"

#define CODING "java/lang/StringCoding"
#define LATIN1 "java/lang/StringLatin1"
#define UTF16 "java/lang/StringUTF16"

static jint count_positives(ByteArray *array, jint from, jint count) {
  typedef LANES(int8_t, 16) Signed16;
  const jbyte *bytes = array->elements + from;
  jint at = 0;
  for (; count - at >= 64; at += 64) {
    const jbyte *step = bytes + at;
    Signed16 any =
        LOAD(Signed16, step) | LOAD(Signed16, step + 16) | LOAD(Signed16, step + 32) | LOAD(Signed16, step + 48);
    if (LANE_BITS(16, any < 0)) break;
  }
  for (; count - at >= 8; at += 8) {
    uint64_t signs = LOAD(uint64_t, bytes + at) & 0x8080808080808080U;
    if (signs) return at + __builtin_ctzll(signs) / 8;
  }
  for (; at < count; at++)
    if (bytes[at] < 0) return at;
  return count;
}
BULK(CODING, "countPositives", "([BII)I", count_positives);

// How many of `count` units of 1 << shift bytes, from unit `at`, lie in the array. That is all of them, unless threads
// race on a StringBuilder: what they then get is unspecified, but it must not damage the heap.
ALWAYS_INLINE jint within(const ByteArray *array, unsigned shift, jint at, jint count) {
  jlong room = ((jlong)array->length << object_class(array)->element_shift >> shift) - at;
  if (UNLIKELY(at < 0 || room < 0 || count < 0)) return 0;
  return LIKELY(count <= room) ? count : (jint)room;
}

static jchar *chars_at(ByteArray *array, jint at) { return (jchar *)array->elements + at; }

// Copies chars to bytes up to the first that is above `limit`, and returns how many.
ALWAYS_INLINE jint narrow(ByteArray *source, jint source_at, ByteArray *target, jint target_at, jint count,
                          jchar limit) {
  count = within(target, 0, target_at, within(source, 1, source_at, count));
  const jchar *chars = chars_at(source, source_at);
  jbyte *bytes = target->elements + target_at;
  jint at = 0;
  for (; count - at >= 16; at += 16) {
    Chars16 step = LOAD(Chars16, chars + at);
    if (LANE_BITS(16, (step & (jchar)~limit) != 0)) break;
    STORE(bytes + at, __builtin_convertvector(step, Bytes16));
  }
  for (; at < count && chars[at] <= limit; at++) bytes[at] = (jbyte)chars[at];
  return at;
}

static jint narrow_to_latin1(ByteArray *source, jint source_at, ByteArray *target, jint target_at, jint count) {
  return narrow(source, source_at, target, target_at, count, 0xFF);
}
BULK(UTF16, "compress", "([CI[BII)I", narrow_to_latin1);
BULK(UTF16, "compress", "([BI[BII)I", narrow_to_latin1);
BULK(CODING, "implEncodeISOArray", "([BI[BII)I", narrow_to_latin1);
BULK("sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "([CI[BII)I", narrow_to_latin1);

static jint narrow_to_ascii(ByteArray *source, jint source_at, ByteArray *target, jint target_at, jint count) {
  return narrow(source, source_at, target, target_at, count, 0x7F);
}
BULK(CODING, "implEncodeAsciiArray", "([CI[BII)I", narrow_to_ascii);

static void inflate(ByteArray *source, jint source_at, ByteArray *target, jint target_at, jint count) {
  typedef LANES(uint8_t, 8) Bytes8;
  count = within(target, 1, target_at, within(source, 0, source_at, count));
  const uint8_t *bytes = (const uint8_t *)source->elements + source_at;
  jchar *chars = chars_at(target, target_at);
  jint at = 0;
  for (; count - at >= 16; at += 16) STORE(chars + at, __builtin_convertvector(LOAD(Bytes16, bytes + at), Chars16));
  if (count - at >= 8) {
    STORE(chars + at, __builtin_convertvector(LOAD(Bytes8, bytes + at), LANES(uint16_t, 8)));
    at += 8;
  }
#pragma clang loop vectorize(disable) unroll(disable)
  for (; at < count; at++) chars[at] = bytes[at];
}
BULK(LATIN1, "inflate", "([BI[CII)V", inflate);
BULK(LATIN1, "inflate", "([BI[BII)V", inflate);

static void get_chars(ByteArray *source, jint begin, jint end, ByteArray *target, jint target_at) {
  jint count = within(target, 1, target_at, within(source, 1, begin, end - begin));
  memcpy(chars_at(target, target_at), chars_at(source, begin), (size_t)count * sizeof(jchar));
}
BULK(UTF16, "getChars", "([BII[CI)V", get_chars);
