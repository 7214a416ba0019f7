// AES (FIPS 197) and its counter mode, on the round keys that the library has expanded.
#include "runtime/interp/call.h"
#include "runtime/stack/records.h"
#include "stdlib/bulk.h"

#define AES "com/sun/crypto/provider/AESCrypt"
#define COUNTER_MODE "com/sun/crypto/provider/CounterMode"

enum { BLOCK = 16, MAXIMUM_KEY_WORDS = 60 };

static uint8_t *bytes_at(ByteArray *array, jint offset) { return (uint8_t *)array->elements + offset; }

// Multiplies each of four bytes by x, in AES's field.
static uint32_t double_bytes(uint32_t column) {
  return (column & 0x7F7F7F7FU) << 1 ^ (column >> 7 & 0x01010101U) * 0x1B;
}

static uint32_t mix_column(uint32_t column, bool inverse) {
  if (inverse) column ^= double_bytes(double_bytes(column ^ __builtin_rotateleft32(column, 16)));
  uint32_t pairs = column ^ __builtin_rotateleft32(column, 8);
  return double_bytes(pairs) ^ __builtin_rotateleft32(column, 8) ^ __builtin_rotateleft32(pairs, 16);
}

// For CPUs without AES instructions. The substitution tables are the library's.
static void portable_block(const uint32_t *keys, size_t rounds, const uint8_t *input, uint8_t *output, bool inverse) {
  const uint8_t *substitute =
      bytes_at(get_ref(class_mirror(CLASS(AES)), inverse ? FIELD(AES, "Si") : FIELD(AES, "S")), 0);
  uint32_t state[4];
  for (size_t i = 0; i < 4; i++) state[i] = read_u32(input + 4 * i) ^ keys[i];
  for (size_t round = 1; round <= rounds; round++) {
    uint32_t shifted[4] = {0};
    for (size_t i = 0; i < 4; i++)
      for (size_t row = 0; row < 4; row++)
        shifted[i] = shifted[i] << 8 | substitute[state[(inverse ? i - row : i + row) % 4] >> (24 - 8 * row) & 0xFF];
    for (size_t i = 0; i < 4; i++)
      state[i] = (round < rounds ? mix_column(shifted[i], inverse) : shifted[i]) ^ keys[4 * round + i];
  }
  for (size_t i = 0; i < 4; i++) STORE(output + 4 * i, __builtin_bswap32(state[i]));
}

static void encrypt_blocks(const Object *cipher, const uint8_t *input, uint8_t *output, size_t blocks) {
  const IntArray *words = get_ref(cipher, FIELD(AES, "K"));
  const uint32_t *keys = (const uint32_t *)words->elements;
  size_t rounds = (size_t)words->length / 4 - 1;
  if (arch_aes_encrypt(keys, rounds, input, output, blocks)) return;
  for (size_t i = 0; i < blocks; i++) portable_block(keys, rounds, input + BLOCK * i, output + BLOCK * i, false);
}

static void encrypt_block(Object *cipher, ByteArray *input, jint input_at, ByteArray *output, jint output_at) {
  encrypt_blocks(cipher, bytes_at(input, input_at), bytes_at(output, output_at), 1);
}
BULK(AES, "implEncryptBlock", "([BI[BI)V", encrypt_block);

static void decrypt_block(Object *cipher, ByteArray *input, jint input_at, ByteArray *output, jint output_at) {
  const IntArray *words = get_ref(cipher, FIELD(AES, "K"));
  size_t rounds = (size_t)words->length / 4 - 1;
  uint32_t keys[MAXIMUM_KEY_WORDS]; // The library keeps the last round's key first.
  memcpy(keys, words->elements + 4, BLOCK * rounds);
  memcpy(keys + 4 * rounds, words->elements, BLOCK);
  if (!arch_aes_decrypt(keys, rounds, bytes_at(input, input_at), bytes_at(output, output_at)))
    portable_block(keys, rounds, bytes_at(input, input_at), bytes_at(output, output_at), true);
}
BULK(AES, "implDecryptBlock", "([BI[BI)V", decrypt_block);

// Whole blocks of AES, whose counter is a big-endian number of 128 bits.
static void counter_blocks(const Object *cipher, uint8_t *counter, const uint8_t *input, uint8_t *output,
                           size_t blocks) {
  enum { BATCH = 32 };
  uint64_t high = __builtin_bswap64(LOAD(uint64_t, counter));
  uint64_t low = __builtin_bswap64(LOAD(uint64_t, counter + 8));
  uint8_t stream[BATCH * BLOCK];
  for (size_t count; blocks > 0; blocks -= count) {
    count = blocks < BATCH ? blocks : BATCH;
    for (size_t i = 0; i < count; i++, high += ++low == 0) {
      STORE(stream + BLOCK * i, __builtin_bswap64(high));
      STORE(stream + BLOCK * i + 8, __builtin_bswap64(low));
    }
    encrypt_blocks(cipher, stream, stream, count);
    for (size_t i = 0; i < count; i++, input += BLOCK, output += BLOCK)
      STORE(output, LOAD(Bytes16, input) ^ LOAD(Bytes16, stream + BLOCK * i));
  }
  STORE(counter, __builtin_bswap64(high));
  STORE(counter + 8, __builtin_bswap64(low));
}

static Object *cipher_of(const Object *mode) {
  return get_ref(mode, FIELD("com/sun/crypto/provider/FeedbackCipher", "embeddedCipher"));
}
static ByteArray *counter_of(const Object *mode) { return get_ref(mode, FIELD(COUNTER_MODE, "counter")); }
static ByteArray *stream_of(const Object *mode) { return get_ref(mode, FIELD(COUNTER_MODE, "encryptedCounter")); }

// Makes the next block of the key stream, with any cipher. May collect.
static void refill_stream(Object *mode) {
  ROOT(mode);
  call_java(METHOD("com/sun/crypto/provider/SymmetricCipher", "encryptBlock", "([BI[BI)V"), cipher_of(mode),
            counter_of(mode), 0, stream_of(mode), 0);
  ByteArray *counter = counter_of(mode);
  for (jint i = counter->length - 1; i >= 0 && ++*bytes_at(counter, i) == 0;) i--;
}

static jint counter_crypt(Object *mode, ByteArray *input, jint input_at, jint length, ByteArray *output,
                          jint output_at) {
  ROOT(mode);
  ROOT(input);
  ROOT(output);
  jint used = FIELD_AT(jint, mode, FIELD(COUNTER_MODE, "used"));
  jint block_size = stream_of(mode)->length;
  for (jint at = 0; at < length;) {
    if (used < block_size) {
      *bytes_at(output, output_at + at) = *bytes_at(input, input_at + at) ^ *bytes_at(stream_of(mode), used++);
      at++;
    } else if (length - at >= BLOCK && object_class(cipher_of(mode)) == CLASS(AES)) {
      jint blocks = (length - at) / BLOCK;
      counter_blocks(cipher_of(mode), bytes_at(counter_of(mode), 0), bytes_at(input, input_at + at),
                     bytes_at(output, output_at + at), (size_t)blocks);
      at += blocks * BLOCK;
    } else {
      refill_stream(mode);
      used = 0;
    }
  }
  FIELD_AT(jint, mode, FIELD(COUNTER_MODE, "used")) = used;
  return length;
}
NATIVE(COUNTER_MODE, "implCrypt", "([BII[BI)I", counter_crypt, NATIVE_REPLACES | NATIVE_PURE);
