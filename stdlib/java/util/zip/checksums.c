// CRC32 and Adler32. Java has checked the ranges, and nothing here reaches a safepoint, so arrays cannot move.
#include <zlib.h>

#include "runtime/arch/crc32.h"
#include "stdlib/posix/calls.h"

#define FLAGS (NATIVE_LEAF | NATIVE_PURE)

static jint crc_of_memory(jint crc, jlong address, jint offset, jint length) {
  Bytes data = {(const uint8_t *)as_pointer(address) + offset, (size_t)length};
  // zlib's value is the complement of the shift register.
  uint32_t value = (uint32_t)crc;
  uint8_t folded[CRC32_FOLDED_SIZE];
  size_t done = crc32_fold(~value, data, folded);
  if (done) value = (uint32_t)crc32(UINT32_MAX, folded, sizeof folded);
  return done == data.size ? (jint)value : (jint)crc32_z(value, data.data + done, data.size - done);
}

static jint crc_of_array(jint crc, ByteArray *bytes, jint offset, jint length) {
  return crc_of_memory(crc, as_address(bytes->elements), offset, length);
}
static jint crc_of_byte(jint crc, jint byte) { return (jint)crc32((uint32_t)crc, &(Bytef){(Bytef)byte}, 1); }

NATIVE("java/util/zip/CRC32", "update", "(II)I", crc_of_byte, FLAGS);
NATIVE("java/util/zip/CRC32", "updateBytes0", "(I[BII)I", crc_of_array, FLAGS);
NATIVE("java/util/zip/CRC32", "updateByteBuffer0", "(IJII)I", crc_of_memory, NATIVE_LEAF);

static jint adler_of_memory(jint adler, jlong address, jint offset, jint length) {
  return length ? (jint)adler32((uint32_t)adler, (const Bytef *)as_pointer(address) + offset, (uInt)length) : adler;
}
static jint adler_of_array(jint adler, ByteArray *bytes, jint offset, jint length) {
  return adler_of_memory(adler, as_address(bytes->elements), offset, length);
}
static jint adler_of_byte(jint adler, jint byte) { return (jint)adler32((uint32_t)adler, &(Bytef){(Bytef)byte}, 1); }

NATIVE("java/util/zip/Adler32", "update", "(II)I", adler_of_byte, FLAGS);
NATIVE("java/util/zip/Adler32", "updateBytes", "(I[BII)I", adler_of_array, FLAGS);
NATIVE("java/util/zip/Adler32", "updateByteBuffer", "(IJII)I", adler_of_memory, NATIVE_LEAF);
