// The operations of the IR, declared once.
#pragma once

#include "runtime/base/base.h"

enum {
  FX_NONE = 0,                    // Its result depends on its inputs and operand alone.
  FX_PINNED = 1,                  // No two are alike, but an unused one can go.
  FX_KEEP = 2,                    // Stays though unused.
  FX_THROWS = 4,                  // Needs its place in the bytecode, and goes to its block's handler.
  FX_CLOBBERS = 8,                // Any field or element may have another value afterwards.
  FX_ALIASES = 16,                // Yields its first input, of which more is now known.
  FX_ENDS = 32,                   // The last node of a block.
  FX_CHECK = FX_KEEP | FX_THROWS, // A second one, with the same inputs, can go.
  FX_ORDERED = FX_PINNED | FX_KEEP,
  FX_CALL = FX_ORDERED | FX_THROWS | FX_CLOBBERS,
  FX_END = FX_ORDERED | FX_ENDS,
};

// Which of a node's operand fields the operation uses, beside `number` and `kind`.
typedef enum : uint8_t { NO_OPERAND, CLASS_OPERAND, FIELD_OPERAND, METHOD_OPERAND, TEXT_OPERAND } OperandKind;

enum { ANY_COUNT = -1 };

// Columns: name, printed form, input count, operand, effects.
// clang-format off
#define IR_OPS(X) \
  /* Constants stand in no block. */ \
  X(CONSTANT, "constant", 0, NO_OPERAND, FX_NONE) /* `number` holds the bits. A reference is null. */ \
  X(OBJECT, "object", 0, NO_OPERAND, FX_NONE)     /* `symbol`, in the image. */ \
  X(CLASS, "class", 0, CLASS_OPERAND, FX_NONE)    /* Its address, as an i32. */ \
  X(PARAMETER, "parameter", 0, NO_OPERAND, FX_PINNED) \
  X(PHI, "phi", ANY_COUNT, NO_OPERAND, FX_PINNED) /* One input for each predecessor. */ \
  X(REFINE, "refine", 1, NO_OPERAND, FX_PINNED | FX_ALIASES) /* Its facts hold from here on. */ \
  /* Arithmetic is Java's. An integer divisor is not zero. */ \
  X(ADD, "add", 2, NO_OPERAND, FX_NONE) X(SUB, "sub", 2, NO_OPERAND, FX_NONE) X(MUL, "mul", 2, NO_OPERAND, FX_NONE) \
  X(DIV, "div", 2, NO_OPERAND, FX_NONE) X(REM, "rem", 2, NO_OPERAND, FX_NONE) X(NEG, "neg", 1, NO_OPERAND, FX_NONE) \
  X(SHL, "shl", 2, NO_OPERAND, FX_NONE) X(SHR, "shr", 2, NO_OPERAND, FX_NONE) X(USHR, "ushr", 2, NO_OPERAND, FX_NONE) \
  X(AND, "and", 2, NO_OPERAND, FX_NONE) X(OR, "or", 2, NO_OPERAND, FX_NONE) X(XOR, "xor", 2, NO_OPERAND, FX_NONE) \
  X(CONVERT, "convert", 1, NO_OPERAND, FX_NONE) \
  X(NARROW, "narrow", 1, NO_OPERAND, FX_NONE)   /* To `kind`, and back to i32. */ \
  X(BITCAST, "bitcast", 1, NO_OPERAND, FX_NONE) \
  X(COMPARE, "compare", 2, NO_OPERAND, FX_NONE) /* 1 if the Condition `number` holds, else 0. Not for floats. */ \
  X(ORDER, "order", 2, NO_OPERAND, FX_NONE)     /* -1, 0 or 1; `number` if either is NaN. */ \
  X(BUILTIN, "builtin", ANY_COUNT, TEXT_OPERAND, FX_NONE) /* A function of numbers that the back end has. */ \
  /* Checks. */ \
  X(NULL_CHECK, "null_check", 1, NO_OPERAND, FX_CHECK | FX_ALIASES) \
  X(BOUNDS_CHECK, "bounds_check", 3, NO_OPERAND, FX_CHECK | FX_ALIASES) /* Array, index, length. Null has length 0. */ \
  X(ZERO_CHECK, "zero_check", 1, NO_OPERAND, FX_CHECK) \
  X(CAST, "cast", 1, CLASS_OPERAND, FX_CHECK | FX_ALIASES) \
  X(STORE_CHECK, "store_check", 2, NO_OPERAND, FX_CHECK) /* Array, value. */ \
  X(INITIALIZE, "initialize", 0, CLASS_OPERAND, FX_CHECK | FX_CLOBBERS) \
  /* Objects. Inputs are not null, and indices are in bounds. A static field's object is the mirror. */ \
  /* The `number` of a field access is an Ordering. */ \
  X(NEW, "new", 0, CLASS_OPERAND, FX_PINNED | FX_THROWS) \
  X(NEW_ARRAY, "new_array", 1, CLASS_OPERAND, FX_ORDERED | FX_THROWS) \
  X(LOAD_FIELD, "load_field", 1, FIELD_OPERAND, FX_PINNED) \
  X(STORE_FIELD, "store_field", 2, FIELD_OPERAND, FX_ORDERED) \
  X(LOAD_ELEMENT, "load_element", 2, NO_OPERAND, FX_PINNED) \
  X(STORE_ELEMENT, "store_element", 3, NO_OPERAND, FX_ORDERED) \
  X(LENGTH, "length", 1, NO_OPERAND, FX_NONE) \
  X(LENGTH_OR_ZERO, "length_or_zero", 1, NO_OPERAND, FX_NONE) /* Takes null. */ \
  X(ARRAY_COPY, "array_copy", 5, NO_OPERAND, FX_CALL) /* With all checks. `kind` is set if no element needs one. */ \
  X(CLASS_OF, "class_of", 1, NO_OPERAND, FX_NONE) \
  X(MIRROR_OF, "mirror_of", 1, NO_OPERAND, FX_NONE)         /* Of a class. */ \
  X(HAS_FINALIZER, "has_finalizer", 1, NO_OPERAND, FX_NONE) /* Of a class. */ \
  X(SELECTS, "selects", 1, METHOD_OPERAND, FX_NONE) /* Whether a class has this method's code in its slot. */ \
  X(IS_INITIALIZED, "is_initialized", 0, CLASS_OPERAND, FX_ORDERED | FX_CLOBBERS) \
  X(INSTANCE_OF, "instance_of", 1, CLASS_OPERAND, FX_NONE) /* Takes null. */ \
  X(PUBLISH, "publish", 1, NO_OPERAND, FX_ORDERED) /* Its fields are written before any later store. */ \
  X(KEEP_ALIVE, "keep_alive", 1, NO_OPERAND, FX_ORDERED) \
  /* Unsafe: an object or null, an offset, then values. `number` is an Ordering. */ \
  X(LOAD_RAW, "load_raw", 2, NO_OPERAND, FX_ORDERED | FX_CLOBBERS) \
  X(STORE_RAW, "store_raw", 3, NO_OPERAND, FX_ORDERED | FX_CLOBBERS) \
  X(COMPARE_EXCHANGE, "compare_exchange", 4, NO_OPERAND, FX_ORDERED | FX_CLOBBERS) /* Yields the old value. */ \
  X(EXCHANGE, "exchange", 3, NO_OPERAND, FX_ORDERED | FX_CLOBBERS) \
  X(FETCH_ADD, "fetch_add", 3, NO_OPERAND, FX_ORDERED | FX_CLOBBERS) \
  X(FENCE, "fence", 0, NO_OPERAND, FX_ORDERED | FX_CLOBBERS) \
  /* The variable `number`, which the back end puts into SSA form along the true paths of exceptions. */ \
  X(GET_VARIABLE, "get_variable", 0, NO_OPERAND, FX_PINNED) \
  X(SET_VARIABLE, "set_variable", 1, NO_OPERAND, FX_ORDERED) \
  /* Add to the counters of the node's method, from the word `number`: one, or the class that is their input. */ \
  X(COUNT, "count", 0, NO_OPERAND, FX_ORDERED) \
  X(COUNT_RECEIVER, "count_receiver", 1, NO_OPERAND, FX_ORDERED) \
  /* Copies a local into the frame, for a debugger. `number` is the count of locals << 16 | its index. */ \
  X(SHOW_LOCAL, "show_local", 1, NO_OPERAND, FX_ORDERED) \
  /* Threads. */ \
  X(MONITOR_ENTER, "monitor_enter", 1, NO_OPERAND, FX_CALL) \
  X(MONITOR_EXIT, "monitor_exit", 1, NO_OPERAND, FX_CALL) /* `number` is 1 where a synchronized method returns. */ \
  X(POLL, "poll", 0, NO_OPERAND, FX_ORDERED) \
  X(CURRENT_THREAD, "current_thread", 0, NO_OPERAND, FX_PINNED) \
  /* Calls. */ \
  X(CALL, "call", ANY_COUNT, METHOD_OPERAND, FX_CALL) \
  X(CALL_VIRTUAL, "call_virtual", ANY_COUNT, METHOD_OPERAND, FX_CALL) /* `number` is 1 behind a failed guard. */ \
  X(CALL_INTERFACE, "call_interface", ANY_COUNT, METHOD_OPERAND, FX_CALL) \
  X(CALL_BRIDGE, "call_bridge", ANY_COUNT, NO_OPERAND, FX_CALL) /* The interpreter runs its instruction. `number` likewise. */ \
  X(CALL_RUNTIME, "call_runtime", ANY_COUNT, TEXT_OPERAND, FX_CALL) \
  X(CALL_NATIVE, "call_native", ANY_COUNT, METHOD_OPERAND, FX_CALL) /* The C function that the method is bound to. */ \
  X(CATCH, "catch", 0, NO_OPERAND, FX_ORDERED | FX_CLOBBERS) /* Starts a landing block, and yields the exception. */ \
  /* Control. */ \
  X(GOTO, "goto", 0, NO_OPERAND, FX_END) \
  X(IF, "if", 1, NO_OPERAND, FX_END) /* To the first successor if not zero. `number` is a Bias. */ \
  X(SWITCH, "switch", 1, NO_OPERAND, FX_END) /* By `number` cases; the first successor is the default. */ \
  X(TRY, "try", 0, NO_OPERAND, FX_END) /* Goes to the first successor. The second is a landing block. */ \
  X(RETURN, "return", ANY_COUNT, NO_OPERAND, FX_END) \
  X(UNREACHABLE, "unreachable", 0, NO_OPERAND, FX_END) \
  X(THROW, "throw", 1, NO_OPERAND, FX_END | FX_THROWS)
// clang-format on

#define AS_ENUM(name, text, inputs, operand, effects) IR_##name,
typedef enum : uint8_t { IR_OPS(AS_ENUM) IR_OP_COUNT } IrOp;
#undef AS_ENUM

typedef struct {
  const char *text;
  int8_t input_count;
  OperandKind operand;
  uint8_t effects;
} IrOpInfo;

extern const IrOpInfo ir_op_info[IR_OP_COUNT];

// In the order of the JVM's branches, so that flipping the lowest bit negates one.
typedef enum { EQUAL, NOT_EQUAL, LESS, AT_LEAST, GREATER, AT_MOST, BELOW, NOT_BELOW } Condition;

typedef enum { ORDER_PLAIN, ORDER_ACQUIRE_RELEASE, ORDER_VOLATILE } Ordering;

typedef enum { BIAS_NONE, BIAS_TRUE } Bias;
