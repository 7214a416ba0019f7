// A class file, parsed and checked for format (JVMS 4.8). Nothing in this folder knows of the heap or of loaded
// classes.
// - Text is modified UTF-8, which has no zero bytes, so names and descriptors are C strings.
// - A ClassFile points into the bytes that it was parsed from, and into its arena.
#pragma once

#include "runtime/base/arena.h"

#define CLASSFILE_MAGIC 0xCAFEBABEU
enum { CLASSFILE_OLDEST_VERSION = 45, CLASSFILE_NEWEST_VERSION = 69 };
// Before this, any method of a class may assign its final fields.
enum { FIRST_VERSION_WITH_STRICT_FINALS = 53 };

enum {
  ACC_PUBLIC = 0x1,
  ACC_PRIVATE = 0x2,
  ACC_PROTECTED = 0x4,
  ACC_STATIC = 0x8,
  ACC_FINAL = 0x10,
  ACC_SYNCHRONIZED = 0x20,
  ACC_SUPER = 0x20,
  ACC_VOLATILE = 0x40,
  ACC_BRIDGE = 0x40,
  ACC_TRANSIENT = 0x80,
  ACC_VARARGS = 0x80,
  ACC_NATIVE = 0x100,
  ACC_INTERFACE = 0x200,
  ACC_ABSTRACT = 0x400,
  ACC_STRICT = 0x800,
  ACC_SYNTHETIC = 0x1000,
  ACC_ANNOTATION = 0x2000,
  ACC_ENUM = 0x4000,
  ACC_MODULE = 0x8000,
};

typedef enum {
  CONSTANT_UNUSED = 0, // Index 0, and the index after a long or double.
  CONSTANT_UTF8 = 1,
  CONSTANT_INTEGER = 3,
  CONSTANT_FLOAT = 4,
  CONSTANT_LONG = 5,
  CONSTANT_DOUBLE = 6,
  CONSTANT_CLASS = 7,
  CONSTANT_STRING = 8,
  CONSTANT_FIELD = 9,
  CONSTANT_METHOD = 10,
  CONSTANT_INTERFACE_METHOD = 11,
  CONSTANT_NAME_AND_TYPE = 12,
  CONSTANT_METHOD_HANDLE = 15,
  CONSTANT_METHOD_TYPE = 16,
  CONSTANT_DYNAMIC = 17,
  CONSTANT_INVOKE_DYNAMIC = 18,
  CONSTANT_MODULE = 19,
  CONSTANT_PACKAGE = 20,
} ConstantTag;

typedef enum {
  REF_GET_FIELD = 1,
  REF_GET_STATIC,
  REF_PUT_FIELD,
  REF_PUT_STATIC,
  REF_INVOKE_VIRTUAL,
  REF_INVOKE_STATIC,
  REF_INVOKE_SPECIAL,
  REF_NEW_INVOKE_SPECIAL,
  REF_INVOKE_INTERFACE,
} ReferenceKind;

typedef struct {
  ConstantTag tag;
  union {
    const char *utf8;
    Value number;
    struct {
      uint16_t first, second; // The entry's items in file order. A method handle's `first` is its kind.
    };
  };
} Constant;

// An attribute table as it stands in the file, starting at its count. Read it with classfile_attribute.
typedef struct {
  const uint8_t *table;
} Attributes;

typedef struct {
  uint16_t start, end, handler, catch_type;
} ExceptionHandler;

typedef struct {
  const uint8_t *bytes;
  uint32_t length;
  uint16_t max_stack, max_locals, handler_count;
  const ExceptionHandler *handlers;
  Attributes attributes;
} Code;

typedef struct {
  const char *name, *descriptor;
  const Code *code; // Null for fields, and for abstract and native methods.
  Attributes attributes;
  uint16_t access;
  uint16_t constant_value; // A static field's ConstantValue, or 0.
} MemberInfo;

typedef struct {
  uint16_t handle, argument_count;
  const uint16_t *arguments;
} BootstrapMethod;

typedef struct {
  uint16_t major_version, minor_version, access, this_index;
  uint16_t constant_count, interface_count, field_count, method_count, bootstrap_count;
  const Constant *constants;
  const char *name, *super_name; // Only java/lang/Object has no super_name.
  const char **interface_names;
  const MemberInfo *fields, *methods;
  const BootstrapMethod *bootstraps;
  Attributes attributes;
} ClassFile;

// Why a class was refused: the error that Java throws, and its message.
typedef struct {
  const char *type; // Such as "java/lang/ClassFormatError".
  char message[512];
} ClassError;

// Whether classes that use the newest version's preview features are accepted.
extern bool classfile_preview_enabled;

// Returns null and fills `error` for a bad file. `trusted` skips the checks that only a damaged file could fail, and
// lets a module descriptor through. `name` is what messages call the class until the file names it, or null.
const ClassFile *classfile_parse_named(Arena *arena, Bytes bytes, const char *name, bool trusted, ClassError *error);
static inline const ClassFile *classfile_parse(Arena *arena, Bytes bytes, bool trusted, ClassError *error) {
  return classfile_parse_named(arena, bytes, NULL, trusted, error);
}

// The body of the first attribute with this name. An attribute that is newer than the file's version is absent. As in
// HotSpot, the contents of annotation attributes and MethodParameters have not been checked.
Bytes classfile_attribute(const ClassFile *file, Attributes attributes, const char *name);

// Whether RuntimeVisibleAnnotations holds an annotation with this type descriptor.
bool classfile_has_annotation(const ClassFile *file, Attributes attributes, const char *descriptor);

// The source line of the instruction at `bci`, or -1.
int classfile_line_at(const ClassFile *file, const Code *code, uint32_t bci);

static inline uint16_t read_u16(const uint8_t *at) { return (uint16_t)(at[0] << 8 | at[1]); }
static inline uint32_t read_u32(const uint8_t *at) { return (uint32_t)read_u16(at) << 16 | read_u16(at + 2); }
static inline void write_big_endian(uint8_t *at, uint32_t value, size_t size) {
  for (size_t i = 0; i < size; i++) at[i] = (uint8_t)(value >> 8 * (size - 1 - i));
}

// CONSTANT_UNUSED for an index outside the pool.
static inline ConstantTag constant_tag(const ClassFile *file, uint32_t index) {
  return index < file->constant_count ? file->constants[index].tag : CONSTANT_UNUSED;
}

static inline const char *constant_utf8(const ClassFile *file, uint16_t index) { return file->constants[index].utf8; }

// The text of a class, string or method type constant.
static inline const char *constant_text(const ClassFile *file, uint16_t index) {
  return constant_utf8(file, file->constants[index].first);
}

// The name and descriptor of a field, method, dynamic or invokedynamic constant.
static inline const char *constant_name(const ClassFile *file, uint16_t index) {
  return constant_utf8(file, file->constants[file->constants[index].second].first);
}
static inline const char *constant_descriptor(const ClassFile *file, uint16_t index) {
  return constant_utf8(file, file->constants[file->constants[index].second].second);
}

// The name of the class that a field or method constant refers to.
static inline const char *constant_owner(const ClassFile *file, uint16_t index) {
  return constant_text(file, file->constants[index].first);
}
