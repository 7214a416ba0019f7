// Inflater and Deflater, on zlib. It works on arrays in place: no safepoint comes between taking their address and its
// return, and it keeps no pointer into them that the next call does not replace.
#include <stdlib.h>
#include <zlib.h>

#include "stdlib/posix/calls.h"

#define INFLATER "java/util/zip/Inflater"
#define DEFLATER "java/util/zip/Deflater"

static jlong element_address(ByteArray *bytes, jint offset) { return as_address(bytes->elements + offset); }

_Noreturn static void throw_zlib(const char *type, const char *message) {
  if (message) throw_new(type, "%s", message);
  throw_new(type, NULL);
}

_Noreturn static void throw_failure(const z_stream *stream, int status) {
  if (status == Z_MEM_ERROR) throw_new("java/lang/OutOfMemoryError", NULL);
  throw_zlib("java/lang/InternalError", stream->msg);
}

// Takes the status of zlib's set-up.
static jlong opened(z_stream *stream, int status) {
  if (status == Z_OK) return as_address(stream);
  free(stream);
  throw_new(status == Z_MEM_ERROR ? "java/lang/OutOfMemoryError" : "java/lang/IllegalArgumentException", NULL);
}

static z_stream *aim(jlong handle, jlong input, jint input_size, jlong output, jint output_size) {
  z_stream *stream = as_pointer(handle);
  stream->next_in = as_pointer(input);
  stream->avail_in = (uInt)input_size;
  stream->next_out = as_pointer(output);
  stream->avail_out = (uInt)output_size;
  return stream;
}

// The result of a step, as Java unpacks it. The last flag is "needs a dictionary" or "parameters are still to be set".
static jlong progress(const z_stream *stream, jint input_size, jint output_size, bool finished, bool last_flag) {
  uint64_t read = (uInt)input_size - stream->avail_in, written = (uInt)output_size - stream->avail_out;
  return (jlong)(read | (written << 31) | ((uint64_t)finished << 62) | ((uint64_t)last_flag << 63));
}

static jint get_adler(jlong handle) { return (jint)((z_stream *)as_pointer(handle))->adler; }

static jlong inflater_new(jboolean raw) {
  z_stream *stream = must_allocate(sizeof *stream);
  return opened(stream, inflateInit2(stream, raw ? -MAX_WBITS : MAX_WBITS));
}

static void inflater_dictionary(jlong handle, jlong address, jint size) {
  z_stream *stream = as_pointer(handle);
  int status = inflateSetDictionary(stream, as_pointer(address), (uInt)size);
  if (status == Z_STREAM_ERROR || status == Z_DATA_ERROR) throw_zlib("java/lang/IllegalArgumentException", stream->msg);
  if (status != Z_OK) throw_failure(stream, status);
}
static void inflater_dictionary_array(jlong handle, ByteArray *bytes, jint offset, jint size) {
  inflater_dictionary(handle, element_address(bytes, offset), size);
}

static jlong inflate_memory(Object *self, jlong handle, jlong input, jint input_size, jlong output, jint output_size) {
  z_stream *stream = aim(handle, input, input_size, output, output_size);
  int status = inflate(stream, Z_SYNC_FLUSH);
  if (status == Z_DATA_ERROR) {
    FIELD_AT(jint, self, FIELD(INFLATER, "inputConsumed")) = input_size - (jint)stream->avail_in;
    FIELD_AT(jint, self, FIELD(INFLATER, "outputConsumed")) = output_size - (jint)stream->avail_out;
    throw_zlib("java/util/zip/DataFormatException", stream->msg);
  }
  if (status < 0 && status != Z_BUF_ERROR) throw_failure(stream, status);
  return progress(stream, input_size, output_size, status == Z_STREAM_END, status == Z_NEED_DICT);
}

static jlong inflate_from_array(Object *self, jlong handle, ByteArray *input, jint input_at, jint input_size,
                                jlong output, jint output_size) {
  return inflate_memory(self, handle, element_address(input, input_at), input_size, output, output_size);
}
static jlong inflate_to_array(Object *self, jlong handle, jlong input, jint input_size, ByteArray *output,
                              jint output_at, jint output_size) {
  return inflate_memory(self, handle, input, input_size, element_address(output, output_at), output_size);
}
static jlong inflate_arrays(Object *self, jlong handle, ByteArray *input, jint input_at, jint input_size,
                            ByteArray *output, jint output_at, jint output_size) {
  return inflate_to_array(self, handle, element_address(input, input_at), input_size, output, output_at, output_size);
}

static void inflater_reset(jlong handle) { inflateReset(as_pointer(handle)); }
static void inflater_end(jlong handle) {
  inflateEnd(as_pointer(handle));
  free(as_pointer(handle));
}

NATIVE_NOTHING(INFLATER, "initIDs");
NATIVE(INFLATER, "init", "(Z)J", inflater_new, 0);
NATIVE(INFLATER, "setDictionary", "(J[BII)V", inflater_dictionary_array, 0);
NATIVE(INFLATER, "setDictionaryBuffer", "(JJI)V", inflater_dictionary, 0);
NATIVE(INFLATER, "inflateBytesBytes", "(J[BII[BII)J", inflate_arrays, 0);
NATIVE(INFLATER, "inflateBytesBuffer", "(J[BIIJI)J", inflate_from_array, 0);
NATIVE(INFLATER, "inflateBufferBytes", "(JJI[BII)J", inflate_to_array, 0);
NATIVE(INFLATER, "inflateBufferBuffer", "(JJIJI)J", inflate_memory, 0);
NATIVE(INFLATER, "getAdler", "(J)I", get_adler, NATIVE_LEAF);
NATIVE(INFLATER, "reset", "(J)V", inflater_reset, NATIVE_LEAF);
NATIVE(INFLATER, "end", "(J)V", inflater_end, NATIVE_LEAF);

static jlong deflater_new(jint level, jint strategy, jboolean raw) {
  enum { MEMORY_LEVEL = 8 };
  z_stream *stream = must_allocate(sizeof *stream);
  return opened(stream, deflateInit2(stream, level, Z_DEFLATED, raw ? -MAX_WBITS : MAX_WBITS, MEMORY_LEVEL, strategy));
}

static void deflater_dictionary(jlong handle, jlong address, jint size) {
  if (deflateSetDictionary(as_pointer(handle), as_pointer(address), (uInt)size) != Z_OK)
    throw_new("java/lang/IllegalArgumentException", "unknown error in checkSetDictionaryResult");
}
static void deflater_dictionary_array(jlong handle, ByteArray *bytes, jint offset, jint size) {
  deflater_dictionary(handle, element_address(bytes, offset), size);
}

// `parameters` is 0, or 1 with a new strategy in the next two bits and a new level above them.
static jlong deflate_memory(Object *, jlong handle, jlong input, jint input_size, jlong output, jint output_size,
                            jint flush, jint parameters) {
  z_stream *stream = aim(handle, input, input_size, output, output_size);
  int status = parameters ? deflateParams(stream, parameters >> 3, (parameters >> 1) & 3) : deflate(stream, flush);
  if (status < 0 && status != Z_BUF_ERROR) throw_failure(stream, status);
  return progress(stream, input_size, output_size, status == Z_STREAM_END, parameters && status == Z_BUF_ERROR);
}

static jlong deflate_from_array(Object *self, jlong handle, ByteArray *input, jint input_at, jint input_size,
                                jlong output, jint output_size, jint flush, jint parameters) {
  return deflate_memory(self, handle, element_address(input, input_at), input_size, output, output_size, flush,
                        parameters);
}
static jlong deflate_to_array(Object *self, jlong handle, jlong input, jint input_size, ByteArray *output,
                              jint output_at, jint output_size, jint flush, jint parameters) {
  return deflate_memory(self, handle, input, input_size, element_address(output, output_at), output_size, flush,
                        parameters);
}
static jlong deflate_arrays(Object *self, jlong handle, ByteArray *input, jint input_at, jint input_size,
                            ByteArray *output, jint output_at, jint output_size, jint flush, jint parameters) {
  return deflate_to_array(self, handle, element_address(input, input_at), input_size, output, output_at, output_size,
                          flush, parameters);
}

static void deflater_reset(jlong handle) { deflateReset(as_pointer(handle)); }
static void deflater_end(jlong handle) {
  deflateEnd(as_pointer(handle));
  free(as_pointer(handle));
}

NATIVE(DEFLATER, "init", "(IIZ)J", deflater_new, 0);
NATIVE(DEFLATER, "setDictionary", "(J[BII)V", deflater_dictionary_array, 0);
NATIVE(DEFLATER, "setDictionaryBuffer", "(JJI)V", deflater_dictionary, 0);
NATIVE(DEFLATER, "deflateBytesBytes", "(J[BII[BIIII)J", deflate_arrays, 0);
NATIVE(DEFLATER, "deflateBytesBuffer", "(J[BIIJIII)J", deflate_from_array, 0);
NATIVE(DEFLATER, "deflateBufferBytes", "(JJI[BIIII)J", deflate_to_array, 0);
NATIVE(DEFLATER, "deflateBufferBuffer", "(JJIJIII)J", deflate_memory, 0);
NATIVE(DEFLATER, "getAdler", "(J)I", get_adler, NATIVE_LEAF);
NATIVE(DEFLATER, "reset", "(J)V", deflater_reset, NATIVE_LEAF);
NATIVE(DEFLATER, "end", "(J)V", deflater_end, NATIVE_LEAF);
