// The compression functions of MD5 (RFC 1321), SHA-1 and SHA-256 (FIPS 180-4), each over one block of 64 bytes.
#include "stdlib/sun/security/provider/digests.h"

#include "runtime/class/known.h"
#include "stdlib/bulk.h"

#define MD5 "sun/security/provider/MD5"
#define SHA1 "sun/security/provider/SHA"
#define SHA256 "sun/security/provider/SHA2"

#define STATE_OF(digest, class_name) ((uint32_t *)((IntArray *)get_ref(digest, FIELD(class_name, "state")))->elements)

static uint32_t rotate_left(uint32_t value, uint32_t count) { return __builtin_rotateleft32(value, count); }
static uint32_t rotate_right(uint32_t value, uint32_t count) { return __builtin_rotateright32(value, count); }
static uint32_t choose(uint32_t by, uint32_t set, uint32_t clear) { return clear ^ (by & (set ^ clear)); }
static uint32_t majority(uint32_t a, uint32_t b, uint32_t c) { return (a & b) | (c & (a | b)); }
static uint32_t little_word(const uint8_t *block, size_t index) { return LOAD(uint32_t, block + 4 * (index % 16)); }

// The first 32 bits of |sin(n + 1)|.
static const uint32_t md5_constants[64] = {
    0xD76AA478, 0xE8C7B756, 0x242070DB, 0xC1BDCEEE, 0xF57C0FAF, 0x4787C62A, 0xA8304613, 0xFD469501,
    0x698098D8, 0x8B44F7AF, 0xFFFF5BB1, 0x895CD7BE, 0x6B901122, 0xFD987193, 0xA679438E, 0x49B40821,
    0xF61E2562, 0xC040B340, 0x265E5A51, 0xE9B6C7AA, 0xD62F105D, 0x02441453, 0xD8A1E681, 0xE7D3FBC8,
    0x21E1CDE6, 0xC33707D6, 0xF4D50D87, 0x455A14ED, 0xA9E3E905, 0xFCEFA3F8, 0x676F02D9, 0x8D2A4C8A,
    0xFFFA3942, 0x8771F681, 0x6D9D6122, 0xFDE5380C, 0xA4BEEA44, 0x4BDECFA9, 0xF6BB4B60, 0xBEBFBC70,
    0x289B7EC6, 0xEAA127FA, 0xD4EF3085, 0x04881D05, 0xD9D4D039, 0xE6DB99E5, 0x1FA27CF8, 0xC4AC5665,
    0xF4292244, 0x432AFF97, 0xAB9423A7, 0xFC93A039, 0x655B59C3, 0x8F0CCC92, 0xFFEFF47D, 0x85845DD1,
    0x6FA87E4F, 0xFE2CE6E0, 0xA3014314, 0x4E0811A1, 0xF7537E82, 0xBD3AF235, 0x2AD7D2BB, 0xEB86D391,
};

static void md5_compress(Object *digest, ByteArray *bytes, jint offset) {
  static const uint8_t rotations[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  const uint8_t *block = (const uint8_t *)bytes->elements + offset;
  uint32_t *state = STATE_OF(digest, MD5);
  uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
#pragma unroll
  for (size_t i = 0; i < 64; i++) {
    const size_t word[] = {i, 5 * i + 1, 3 * i + 5, 7 * i};
    const uint32_t mixed[] = {choose(b, c, d), choose(d, b, c), b ^ c ^ d, c ^ (b | ~d)};
    uint32_t sum = a + md5_constants[i] + little_word(block, word[i / 16]);
    __asm__("" : "+r"(sum)); // Keeps these additions off the chain that runs through `b`.
    a = d;
    d = c;
    c = b;
    b += rotate_left(sum + mixed[i / 16], rotations[i / 16][i % 4]);
  }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
}
BULK(MD5, "implCompress0", "([BI)V", md5_compress);

void sha1_add_block(uint32_t state[5], const uint8_t *block) {
  static const uint32_t constants[] = {0x5A827999, 0x6ED9EBA1, 0x8F1BBCDC, 0xCA62C1D6};
  if (arch_sha1_block(state, block)) return;
  uint32_t words[80];
  uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
#pragma unroll
  for (size_t i = 0; i < 80; i++) {
    words[i] =
        i < 16 ? read_u32(block + 4 * i) : rotate_left(words[i - 3] ^ words[i - 8] ^ words[i - 14] ^ words[i - 16], 1);
    const uint32_t mixed[] = {choose(b, c, d), b ^ c ^ d, majority(b, c, d), b ^ c ^ d};
    uint32_t sum = rotate_left(a, 5) + mixed[i / 20] + e + constants[i / 20] + words[i];
    e = d;
    d = c;
    c = rotate_left(b, 30);
    b = a;
    a = sum;
  }
  const uint32_t result[] = {a, b, c, d, e};
  for (size_t i = 0; i < COUNT_OF(result); i++) state[i] += result[i];
}

static void sha1_compress(Object *digest, ByteArray *bytes, jint offset) {
  sha1_add_block(STATE_OF(digest, SHA1), (const uint8_t *)bytes->elements + offset);
}
BULK(SHA1, "implCompress0", "([BI)V", sha1_compress);

// The first 32 bits of the fractions of the cube roots of the first primes.
static const uint32_t sha256_constants[64] = {
    0x428A2F98, 0x71374491, 0xB5C0FBCF, 0xE9B5DBA5, 0x3956C25B, 0x59F111F1, 0x923F82A4, 0xAB1C5ED5,
    0xD807AA98, 0x12835B01, 0x243185BE, 0x550C7DC3, 0x72BE5D74, 0x80DEB1FE, 0x9BDC06A7, 0xC19BF174,
    0xE49B69C1, 0xEFBE4786, 0x0FC19DC6, 0x240CA1CC, 0x2DE92C6F, 0x4A7484AA, 0x5CB0A9DC, 0x76F988DA,
    0x983E5152, 0xA831C66D, 0xB00327C8, 0xBF597FC7, 0xC6E00BF3, 0xD5A79147, 0x06CA6351, 0x14292967,
    0x27B70A85, 0x2E1B2138, 0x4D2C6DFC, 0x53380D13, 0x650A7354, 0x766A0ABB, 0x81C2C92E, 0x92722C85,
    0xA2BFE8A1, 0xA81A664B, 0xC24B8B70, 0xC76C51A3, 0xD192E819, 0xD6990624, 0xF40E3585, 0x106AA070,
    0x19A4C116, 0x1E376C08, 0x2748774C, 0x34B0BCB5, 0x391C0CB3, 0x4ED8AA4A, 0x5B9CCA4F, 0x682E6FF3,
    0x748F82EE, 0x78A5636F, 0x84C87814, 0x8CC70208, 0x90BEFFFA, 0xA4506CEB, 0xBEF9A3F7, 0xC67178F2,
};

static void sha256_schedule(uint32_t words[64], const uint8_t *block) {
  for (size_t i = 0; i < 16; i++) words[i] = read_u32(block + 4 * i);
  for (size_t i = 16; i < 64; i++) {
    uint32_t early = words[i - 15];
    uint32_t late = words[i - 2];
    words[i] = words[i - 16] + (rotate_right(early, 7) ^ rotate_right(early, 18) ^ early >> 3) + words[i - 7] +
               (rotate_right(late, 17) ^ rotate_right(late, 19) ^ late >> 10);
  }
}

static void sha256_compress(Object *digest, ByteArray *bytes, jint offset) {
  const uint8_t *block = (const uint8_t *)bytes->elements + offset;
  uint32_t *state = STATE_OF(digest, SHA256);
  if (arch_sha256_block(state, block, sha256_constants)) return;
  uint32_t words[64];
  sha256_schedule(words, block);
  uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4], f = state[5], g = state[6],
           h = state[7];
#pragma unroll 8
  for (size_t i = 0; i < 64; i++) {
    uint32_t first = h + (rotate_right(e, 6) ^ rotate_right(e, 11) ^ rotate_right(e, 25)) + choose(e, f, g) +
                     sha256_constants[i] + words[i];
    uint32_t second = (rotate_right(a, 2) ^ rotate_right(a, 13) ^ rotate_right(a, 22)) + majority(a, b, c);
    h = g;
    g = f;
    f = e;
    e = d + first;
    d = c;
    c = b;
    b = a;
    a = first + second;
  }
  const uint32_t result[] = {a, b, c, d, e, f, g, h};
  for (size_t i = 0; i < COUNT_OF(result); i++) state[i] += result[i];
}
BULK(SHA256, "implCompress0", "([BI)V", sha256_compress);
