// What the JDK's portable linker asks of libffi to describe types and functions. calls.c makes the calls.
#include "stdlib/posix/calls.h"

#include <ffi.h>
#include <wchar.h>

#define OWNER "jdk/internal/foreign/abi/fallback/LibFallback"

NATIVE_CONSTANT(OWNER, "init", "Z", true);
NATIVE_CONSTANT(OWNER, "ffi_default_abi", "I", FFI_DEFAULT_ABI);
NATIVE_CONSTANT(OWNER, "ffi_type_struct", "S", FFI_TYPE_STRUCT);
NATIVE_CONSTANT(OWNER, "ffi_sizeof_short", "I", sizeof(short));
NATIVE_CONSTANT(OWNER, "ffi_sizeof_int", "I", sizeof(int));
NATIVE_CONSTANT(OWNER, "ffi_sizeof_long", "I", sizeof(long));
NATIVE_CONSTANT(OWNER, "ffi_sizeof_wchar", "I", sizeof(wchar_t));
NATIVE_CONSTANT(OWNER, "alignof_long_long", "I", alignof(long long));
NATIVE_CONSTANT(OWNER, "alignof_double", "I", alignof(double));

static jlong size_of_cif(void) { return sizeof(ffi_cif); }
NATIVE(OWNER, "sizeofCif", "()J", size_of_cif, NATIVE_LEAF);

#define TYPE(type)                                                   \
  static jlong address_of_##type(void) { return as_address(&type); } \
  NATIVE(OWNER, #type, "()J", address_of_##type, NATIVE_LEAF)
TYPE(ffi_type_void);
TYPE(ffi_type_uint8);
TYPE(ffi_type_sint8);
TYPE(ffi_type_uint16);
TYPE(ffi_type_sint16);
TYPE(ffi_type_uint32);
TYPE(ffi_type_sint32);
TYPE(ffi_type_uint64);
TYPE(ffi_type_sint64);
TYPE(ffi_type_float);
TYPE(ffi_type_double);
TYPE(ffi_type_pointer);

static jint prepare(jlong cif, jint abi, jint count, jlong result, jlong parameters) {
  return ffi_prep_cif(as_pointer(cif), abi, (unsigned)count, as_pointer(result), as_pointer(parameters));
}
NATIVE(OWNER, "ffi_prep_cif", "(JIIJJ)I", prepare, NATIVE_LEAF);

static jint prepare_variadic(jlong cif, jint abi, jint fixed, jint count, jlong result, jlong parameters) {
  return ffi_prep_cif_var(as_pointer(cif), abi, (unsigned)fixed, (unsigned)count, as_pointer(result),
                          as_pointer(parameters));
}
NATIVE(OWNER, "ffi_prep_cif_var", "(JIIIJJ)I", prepare_variadic, NATIVE_LEAF);

static jint get_struct_offsets(jint abi, jlong type, jlong offsets) {
  return ffi_get_struct_offsets(abi, as_pointer(type), as_pointer(offsets));
}
NATIVE(OWNER, "ffi_get_struct_offsets", "(IJJ)I", get_struct_offsets, NATIVE_LEAF);
