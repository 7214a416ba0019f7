// A pack holds the classes and resources of one JDK module, for the code that reads it and the code that writes it.
//
// Its entries are sorted by key, and lie in blocks, each one zstd frame. A block has one constant pool for all its
// classes, and keeps values of the same sort together in streams, which compress far better than class files do.
// A class comes back with its members, instructions and lines in their places, but with a pool in another order, no
// stack maps, and only the local variables that a NullPointerException's message can name.
//
// Numbers are those of numbers.h. A reference to a constant is a number: 0 for the first constant of its
// kind that nothing has used yet, or else one more than the constant's number; or, in a relative stream, one more
// than its signed distance from the last one that the stream named in that way for the same class.
#pragma once

#include "runtime/base/numbers.h"

// An entry's key is a class's internal name, or the path of any other file with this after it.
#define RESOURCE_KEY_SUFFIX "."

typedef struct {
  uint32_t first_entry;
  uint32_t first_key;             // Positions are offsets in the pack.
  uint32_t position, packed_size; // Of the frame.
  uint32_t size;
} PackBlock;

typedef struct {
  uint32_t entry_count, block_count, resource_count;
  PackBlock blocks[]; // Then the hash_text of each key that is not a class's, so that a miss unpacks nothing.
} PackHeader;

// A definition refers only to later kinds. The entries use constants first, and then the definitions, in this order.
typedef enum : uint8_t {
  POOL_CALL_SITE,     // A bootstrap method's number, and a member.
  POOL_FIELD_HANDLE,  // A reference kind, and a field.
  POOL_METHOD_HANDLE, // A reference kind, and a method.
  POOL_METHOD_TYPE,   // A type.
  POOL_METHOD,        // The count for invokeinterface, or 0 for the method of a class; a class; and a member.
  POOL_FIELD,         // A class and a member.
  POOL_MEMBER,        // A name and a type.
  POOL_TYPE,          // The text of a descriptor or signature, with CLASS_MARK in place of each class that follows.
  POOL_CLASS,         // Text. The first are the keys of the block's entries.
  POOL_NAME,          // Text.
  POOL_STRING,        // Text, in one of the forms below.
  POOL_NUMBER,        // As in a class file.
  POOL_KIND_COUNT,
  POOL_NONE = POOL_KIND_COUNT,
} PoolKind;

enum { CLASS_MARK = 1 };

// Text ends in a zero byte. That of a string is modified UTF-8, unless it starts with one of these.
enum {
  STRING_IN_WINDOW = 1, // Then a byte w. Bytes from 128 up are the characters from 128 w, and this one escapes UTF-8.
  STRING_TABLE,         // STREAM_TABLES has a size in bytes, and the signed difference of each character from the last.
  STRING_PLAIN,         // Then modified UTF-8.
};

typedef enum {
  // What the entries read, in the order of the entries.
  STREAM_STRUCTURE, // Counts, flags and the kinds of attributes.
  STREAM_DECLARED,  // The members that classes declare.
  STREAM_MENTIONED, // The constants of attributes.
  STREAM_FRAMES,    // Sizes of frames, and exception tables.
  STREAM_OPCODES,
  STREAM_LOCALS,
  STREAM_INTEGERS,
  STREAM_BRANCHES, // Distances in labels.
  STREAM_FIELD_USES,
  STREAM_METHOD_USES,
  STREAM_CLASS_USES,
  STREAM_LOADED, // What ldc loads,
  STREAM_KEYS,   // unless it follows iconst_0, as the keys of resource bundles do.
  STREAM_LINES,
  STREAM_VARIABLE_NAMES,
  STREAM_VARIABLE_RANGES,
  STREAM_FILES,
  ENTRY_STREAM_COUNT,

  STREAM_DIRECTORY = ENTRY_STREAM_COUNT, // An EntryForm for each entry.
  STREAM_SMALL_PARTS,                    // The numbers in definitions.
  STREAM_OWNERS,
  STREAM_MEMBERS,
  STREAM_MEMBER_NAMES,
  STREAM_MEMBER_TYPES,
  STREAM_TYPE_CLASSES,
  STREAM_TYPES,
  STREAM_CLASSES,
  STREAM_NAMES,
  STREAM_STRINGS,
  STREAM_TABLES,
  STREAM_NUMBERS,
  STREAM_COUNT,
} Stream;

static inline bool stream_is_relative(Stream stream) {
  return stream == STREAM_FIELD_USES || stream == STREAM_LOADED || stream == STREAM_KEYS || stream == STREAM_OWNERS ||
         stream == STREAM_MEMBERS;
}

// How the constants of a kind before POOL_TYPE are defined.
typedef struct {
  bool has_number;
  PoolKind first, second;
  Stream first_stream, second_stream;
} PoolShape;

extern const PoolShape pool_shapes[POOL_TYPE];

typedef enum : uint8_t {
  FORM_CLASS,
  FORM_FILE,    // Its size, and its bytes in STREAM_FILES.
  FORM_DROPPED, // The program was built without it.
  // Added to a form where decoding can start. Numbers follow that tell how far a Place has moved since the last start.
  FORM_STARTS_RUN = 4,
} EntryForm;

typedef struct {
  uint32_t offsets[ENTRY_STREAM_COUNT];
  uint32_t used[POOL_KIND_COUNT]; // How many constants of each kind.
} Place;

// The streams follow it.
typedef struct {
  uint32_t entry_count;
  uint32_t stream_sizes[STREAM_COUNT];
  uint32_t constant_counts[POOL_KIND_COUNT];
  uint32_t used_by_entries[POOL_KIND_COUNT];
} BlockHeader;

// Among the opcodes, each stands before the instruction that it describes.
enum {
  MARK_LINE = 0xF0, // A line starts: STREAM_LINES has its distance from the class's last.
  MARK_LABEL,       // A branch or the exception table refers to it.
  MARK_END,
  LDC_OF_KIND = 0xD0, // With a PoolKind added, in place of ldc; and with POOL_KIND_COUNT too, of ldc_w.
};

// A layout has a letter for each item:
//   n        a number of 2 bytes            C, N, T, M   a class, name, type or member
//   K        any constant, after its kind   ?            the next item may be 0
//   A        a table of attributes          v            an annotation's element value
//   I        a row of InnerClasses          X            a method's code
//   +, *     a count of 1 or 2 bytes, and the rest of the layout that many times
typedef struct {
  const char *name, *layout;
} AttributeLayout;

#define ANNOTATION_LAYOUT "T*Nv"
#define INNER_CLASS_LAYOUT "?C?N"
enum { ATTRIBUTE_LAYOUT_COUNT = 20 };
extern const AttributeLayout attribute_layouts[ATTRIBUTE_LAYOUT_COUNT];

// The layout of what follows the tag of an element value.
const char *element_layout(uint8_t tag);
PoolKind layout_kind(char letter);

// A method whose code was dropped throws what this returns.
#define DROPPED_CODE_CLASS "jdk/internal/misc/Dropped"
#define DROPPED_CODE_METHOD "error"
#define DROPPED_CODE_DESCRIPTOR "()Ljava/lang/Error;"
