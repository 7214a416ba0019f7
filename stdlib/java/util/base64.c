// Base64, eight groups at a time. A group is three bytes, or the four letters that stand for them. A shorter last step
// goes through a padded copy.
#include "stdlib/bulk.h"

enum { STEP_BYTES = 24, STEP_LETTERS = 32 };

typedef int8_t Letters __attribute__((vector_size(32))); // This kind of vector also takes the result of a comparison.
typedef LANES(uint32_t, 8) Groups;

// The last two letters of the alphabet.
static int8_t letter_62(bool url) { return url ? '-' : '+'; }
static int8_t letter_63(bool url) { return url ? '_' : '/'; }

ALWAYS_INLINE void encode_step(const jbyte *bytes, jbyte *output, bool url) {
  // The second half starts at byte 8. Each lane gets its group as a number, under a byte that is ignored.
  Groups groups =
      (Groups)__builtin_shufflevector(LOAD(Bytes16, bytes), LOAD(Bytes16, bytes + 8), 2, 1, 0, 0, 5, 4, 3, 3, 8, 7, 6,
                                      6, 11, 10, 9, 9, 22, 21, 20, 20, 25, 24, 23, 23, 28, 27, 26, 26, 31, 30, 29, 29);
  Letters values = (Letters)((groups >> 18 & 0x3F) | (groups >> 4 & 0x3F00) | (groups << 10 & 0x3F0000) |
                             (groups << 24 & 0x3F000000));
  Letters letters = values + 'A' + ((values > 25) & ('a' - 26 - 'A')) + ((values > 51) & ('0' - 52 - ('a' - 26)));
  Letters symbols = ((values == 62) & letter_62(url)) | ((values == 63) & letter_63(url));
  STORE(output, (letters & (values < 62)) | symbols);
}

ALWAYS_INLINE void encode_all(const jbyte *bytes, size_t size, jbyte *letters, bool url) {
  for (; size >= STEP_BYTES; size -= STEP_BYTES, bytes += STEP_BYTES, letters += STEP_LETTERS)
    encode_step(bytes, letters, url);
  if (!size) return;
  jbyte padded[STEP_LETTERS] = {0};
  memcpy(padded, bytes, size);
  encode_step(padded, padded, url);
  memcpy(letters, padded, size / 3 * 4);
}

WIDE_VECTORS static void encode_wide(const jbyte *bytes, size_t size, jbyte *letters, bool url) {
  encode_all(bytes, size, letters, url);
}

// The range holds whole groups.
static void encode_block(Object *, ByteArray *source, jint from, jint end, ByteArray *target, jint at, jboolean url) {
  if (from >= end) return;
  if (arch_has_wide_vectors())
    encode_wide(source->elements + from, (size_t)(end - from), target->elements + at, url);
  else
    encode_all(source->elements + from, (size_t)(end - from), target->elements + at, url);
}
BULK("java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)V", encode_block);

// Decodes the groups before the first letter that is not in the alphabet. Returns the number of bytes.
ALWAYS_INLINE size_t decode_step(const jbyte *input, jbyte *bytes, bool url) {
  Letters letters = LOAD(Letters, input);
  Letters upper = (letters >= 'A') & (letters <= 'Z');
  Letters lower = (letters >= 'a') & (letters <= 'z');
  Letters digit = (letters >= '0') & (letters <= '9');
  Letters is_62 = letters == letter_62(url);
  Letters is_63 = letters == letter_63(url);
  Groups values = (Groups)((upper & (letters - 'A')) | (lower & (letters - ('a' - 26))) |
                           (digit & (letters + (52 - '0'))) | (is_62 & 62) | (is_63 & 63));
  Letters groups = (Letters)((values & 0x3F) << 18 | (values & 0x3F00) << 4 | (values & 0x3F0000) >> 10 | values >> 24);
  Letters packed = __builtin_shufflevector(groups, groups, 2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 18, 17, 16, 22, 21,
                                           20, 26, 25, 24, 30, 29, 28, -1, -1, -1, -1, -1, -1, -1, -1);
  uint32_t invalid = ~LANE_BITS(32, (upper | lower | digit | is_62 | is_63) < 0);
  if (LIKELY(!invalid)) {
    memcpy(bytes, &packed, STEP_BYTES);
    return STEP_BYTES;
  }
  Letters partial = packed;
  size_t size = (size_t)__builtin_ctz(invalid) / 4 * 3;
  memcpy(bytes, &partial, size);
  return size;
}

ALWAYS_INLINE size_t decode_all(const jbyte *letters, size_t count, jbyte *bytes, bool url) {
  size_t size = 0;
  for (; count >= STEP_LETTERS; count -= STEP_LETTERS, letters += STEP_LETTERS) {
    size_t decoded = decode_step(letters, bytes + size, url);
    size += decoded;
    if (decoded < STEP_BYTES) return size;
  }
  jbyte padded[STEP_LETTERS] = {0};
  memcpy(padded, letters, count);
  return size + decode_step(padded, bytes + size, url);
}

WIDE_VECTORS static size_t decode_wide(const jbyte *letters, size_t count, jbyte *bytes, bool url) {
  return decode_all(letters, count, bytes, url);
}

// The caller has sized the target for all the whole groups of letters.
static jint decode_block(Object *, ByteArray *source, jint from, jint end, ByteArray *target, jint at, jboolean url,
                         jboolean) {
  if (from >= end) return 0;
  if (arch_has_wide_vectors())
    return (jint)decode_wide(source->elements + from, (size_t)(end - from), target->elements + at, url);
  return (jint)decode_all(source->elements + from, (size_t)(end - from), target->elements + at, url);
}
BULK("java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I", decode_block);
