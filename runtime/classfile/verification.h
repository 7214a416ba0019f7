// What the parts of the verifier share. The rules for instructions are written once; type checking and inference
// differ only in where the frame at a join comes from. The first fault jumps out of all of them.
#pragma once

#include "runtime/classfile/opcodes.h"
#include "runtime/classfile/parser.h"
#include "runtime/classfile/verifier.h"

typedef enum : uint8_t {
  TYPE_TOP,
  TYPE_INT,
  TYPE_FLOAT,
  TYPE_DOUBLE,
  TYPE_LONG,
  TYPE_NULL,
  TYPE_UNINITIALIZED_THIS,
  TYPE_OBJECT,        // A class or an array.
  TYPE_UNINITIALIZED, // Up to here, the numbers are the tags of a stack map.
  TYPE_SECOND_HALF,   // The slot after a long or a double.
  TYPE_RETURN_ADDRESS,
  TYPE_KIND_COUNT,
} TypeKind;

// Types are interned, so equal types are the same pointer.
typedef const struct TypeInfo {
  TypeKind kind;
  uint16_t bci; // Of the `new` that made an uninitialised object, or of the subroutine that an address returns from.
  const char *name;
  const struct TypeInfo *next_in_bucket;
} *Type;

extern const struct TypeInfo simple_types[TYPE_KIND_COUNT];
#define SIMPLE(kind) (&simple_types[TYPE_##kind])

// A subroutine that every path to a frame is inside, and the locals used since it was entered.
typedef struct {
  uint16_t entry;
  bool *touched;
} ActiveSubroutine;

typedef struct {
  Type *locals, *stack;
  uint32_t local_count, depth; // Locals from `local_count` on are top.
  bool this_is_uninitialized;
  uint32_t subroutine_count;
  ActiveSubroutine *subroutines; // Outermost first.
} Frame;

enum { STARTS_INSTRUCTION = 1, STARTS_JOIN = 2 };
enum { TYPE_BUCKETS = 512 };

struct Verifier;
typedef void FramesVisitor(const struct Verifier *verifier, void *context);

typedef struct Verifier {
  Arena *arena;
  const ClassFile *file;
  ClassOracle *oracle;
  ClassError *error;
  jmp_buf escape;
  size_t frame_bytes; // Allocated so far.
  Type buckets[TYPE_BUCKETS];
  Type this_type, object_type, throwable_type;
  bool infers, forbids_fallback;
  FramesVisitor *visit; // Set if the class is known to be valid, and only its frames are wanted.
  void *visit_context;

  // The method being verified.
  const MemberInfo *method;
  const Code *code;
  uint8_t *marks;  // STARTS_ flags by bci, with one more for the end of the code.
  Type *bci_types; // The uninitialised object or return address that is named by a bci, once it is needed.
  Frame **frames;  // By bci: what the stack map declares, or what has been inferred.
  Frame frame;     // Before `instruction`, and then after it. It has every local.
  Instruction instruction;
  uint32_t locals_version;    // Changes whenever the frame's locals do.
  uint32_t *handler_versions; // By handler: the version that last flowed to it.
  // Control may pass to `target` with this frame.
  void (*flow)(struct Verifier *verifier, const Frame *frame, uint32_t target);
  struct InferenceMarks *inference;
} Verifier;

// verifier.c. These end the verification with a VerifyError and a ClassFormatError.
_Noreturn void verifier_refuse(Verifier *verifier, const char *format, ...) PRINTF(2);
_Noreturn void verifier_refuse_format(Verifier *verifier, const char *format, ...) PRINTF(2);
#define VERIFY(verifier, condition, ...) (LIKELY(condition) ? (void)0 : verifier_refuse(verifier, __VA_ARGS__))
// Shows each method of a valid class with its inferred `frames`.
bool infer_frames(Arena *arena, const ClassFile *file, ClassOracle *oracle, FramesVisitor *visit, void *context);
// Memory for frames, of which a hostile class could otherwise demand any amount.
void *frame_memory(Verifier *verifier, size_t size);
Type *copy_types(Verifier *verifier, const Type *types, size_t count, size_t capacity);
// Makes a declared or inferred frame the current one.
void enter_frame(Verifier *verifier, const Frame *frame);
// Applies the instruction at `bci` to the frame, and flows to its handlers and branch targets, except a subroutine's.
void verify_instruction(Verifier *verifier, uint32_t bci);

// verify_types.c
Type named_type(Verifier *verifier, const char *name);
Type class_constant_type(Verifier *verifier, uint16_t index);
// Of the field type that starts at `descriptor`. The small integers are all int.
Type descriptor_type(Verifier *verifier, const char *descriptor);
Type bci_type(Verifier *verifier, TypeKind kind, uint32_t bci);
Type array_type(Verifier *verifier, Type element);
bool is_assignable_type(Verifier *verifier, Type from, Type to);
// Whether `from` is the class `to` or a subclass of it.
bool is_subclass_type(Verifier *verifier, Type from, Type to);
Type merge_types(Verifier *verifier, Type a, Type b);

static inline bool is_wide_type(Type type) { return type->kind == TYPE_LONG || type->kind == TYPE_DOUBLE; }
static inline bool is_array_type(Type type) { return type->kind == TYPE_OBJECT && *type->name == '['; }
static inline bool is_reference_array_type(Type type) {
  return is_array_type(type) && (type->name[1] == 'L' || type->name[1] == '[');
}

// verify_code.c: the static constraints. Fills `marks`.
void verify_static_constraints(Verifier *verifier);

// verify_rules.c
void apply_instruction(Verifier *verifier);
void push_type(Verifier *verifier, Type type);
void set_local(Verifier *verifier, uint32_t index, Type type);

// These start from the method's first frame, in which the arguments take `argument_slots` locals.
void verify_with_stack_map(Verifier *verifier, uint32_t argument_slots);
void verify_by_inference(Verifier *verifier);
