// Takes the key store that the system keeps for Java, or else writes one, in the JKS format, from a PEM bundle.
#include "stdlib/posix/trust_store.h"

#include "runtime/base/buffer.h"
#include "stdlib/sun/security/provider/digests.h"

#include <endian.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Debian's, Red Hat's and SUSE's. Other systems use one of these places too.
static const char *const key_stores[] = {"/etc/ssl/certs/java/cacerts", "/etc/pki/java/cacerts",
                                         "/var/lib/ca-certificates/java-cacerts"};
static const char *const bundles[] = {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                                      "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", "/etc/ssl/ca-bundle.pem",
                                      "/etc/ssl/cert.pem"};

#define BEGIN "-----BEGIN CERTIFICATE-----"
// What the format's digest starts with: the customary password in UTF-16, and a fixed text.
#define DIGEST_PREFIX        \
  "\0c\0h\0a\0n\0g\0e\0i\0t" \
  "Mighty Aphrodite"

enum : uint32_t { JKS_MAGIC = 0xFEEDFEED, JKS_VERSION = 2, JKS_CERTIFICATE = 2, SHA1_BLOCK = 64 };

// Reads the first of the files that is there and not empty. A zero byte follows the content.
static Buffer read_first(const char *const *paths, size_t count) {
  Buffer content = {0};
  for (size_t i = 0; i < count && !content.size; i++) {
    int file = open(paths[i], O_RDONLY | O_CLOEXEC);
    if (file < 0) continue;
    char part[4096];
    for (ssize_t size; (size = read(file, part, sizeof part)) > 0;) buffer_append(&content, part, size);
    close(file);
  }
  buffer_append(&content, NULL, 1);
  content.size--;
  return content;
}

static uint32_t put_word(Buffer *buffer, uint32_t value) {
  return buffer_append(buffer, &(uint32_t){htobe32(value)}, sizeof value);
}
static void patch_word(Buffer *buffer, size_t offset, uint32_t value) {
  memcpy(buffer->data + offset, &(uint32_t){htobe32(value)}, sizeof value);
}

static void put_text(Buffer *buffer, const char *text) {
  buffer_append(buffer, &(uint16_t){htobe16(strlen(text))}, sizeof(uint16_t));
  buffer_append(buffer, text, strlen(text));
}

// Decodes up to the line that ends the certificate.
static void put_base64(Buffer *buffer, const char *text) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (uint32_t bits = 0, count = 0; *text && *text != '-'; text++) {
    const char *digit = strchr(digits, *text);
    if (!digit) continue;
    bits = bits << 6 | (uint32_t)(digit - digits);
    if ((count += 6) >= 8) buffer_append(buffer, &(uint8_t){bits >> (count -= 8)}, 1);
  }
}

// Whether the bytes are one whole DER sequence. One certificate that is cut short would spoil the store.
static bool is_whole(const uint8_t *der, size_t size) {
  enum { SEQUENCE = 0x30, LONG_FORM = 0x80 };
  if (size < LONG_FORM || der[0] != SEQUENCE || der[1] <= LONG_FORM || der[1] > LONG_FORM + 3) return false;
  size_t length = 0, header = 2 + der[1] - LONG_FORM;
  for (size_t i = 2; i < header; i++) length = length << 8 | der[i];
  return header + length == size;
}

static bool put_certificate(Buffer *store, uint32_t number, const char *base64) {
  size_t start = put_word(store, JKS_CERTIFICATE);
  char alias[32];
  snprintf(alias, sizeof alias, "system-%u", number);
  put_text(store, alias);
  buffer_append(store, NULL, sizeof(jlong)); // When it was added.
  put_text(store, "X.509");
  size_t size_at = put_word(store, 0), content_at = store->size;
  put_base64(store, base64);
  patch_word(store, size_at, store->size - content_at);
  if (is_whole(store->data + content_at, store->size - content_at)) return true;
  store->size = start;
  return false;
}

static void put_digest(Buffer *store) {
  Buffer message = {0};
  buffer_append(&message, DIGEST_PREFIX, sizeof DIGEST_PREFIX - 1);
  buffer_append(&message, store->data, store->size);
  uint64_t bit_count = htobe64(8 * (uint64_t)message.size);
  buffer_append(&message, "\x80", 1);
  buffer_append(&message, NULL, -(message.size + sizeof bit_count) % SHA1_BLOCK);
  buffer_append(&message, &bit_count, sizeof bit_count);
  uint32_t state[] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0};
  for (size_t at = 0; at < message.size; at += SHA1_BLOCK) sha1_add_block(state, message.data + at);
  free(message.data);
  for (size_t i = 0; i < COUNT_OF(state); i++) put_word(store, state[i]);
}

static Buffer store_from_bundle(Buffer bundle) {
  Buffer store = {0};
  put_word(&store, JKS_MAGIC);
  put_word(&store, JKS_VERSION);
  uint32_t count_at = put_word(&store, 0), count = 0;
  for (const char *at = (const char *)bundle.data; (at = strstr(at, BEGIN));)
    count += put_certificate(&store, count, at += strlen(BEGIN));
  free(bundle.data);
  patch_word(&store, count_at, count);
  put_digest(&store);
  return store;
}

static Buffer store;

static void read_store(void) {
  const char *chosen = secure_getenv("SSL_CERT_FILE");
  if (chosen && *chosen) {
    store = store_from_bundle(read_first(&chosen, 1));
    return;
  }
  store = read_first(key_stores, COUNT_OF(key_stores));
  if (store.size) return;
  free(store.data);
  store = store_from_bundle(read_first(bundles, COUNT_OF(bundles)));
}

Bytes system_trust_store(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_store);
  return buffer_bytes(&store);
}
