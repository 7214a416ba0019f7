// The form in which methods are interpreted.
// - Bytecode becomes three-address operations on the slots of a frame: the local variables, then the operand stack,
//   whose depth is known at each instruction. Most loads, constants and stores fold into their neighbours.
// - A slot holds a whole Value, ints sign-extended, so that one comparison serves ints, longs and references. A long or
//   double takes two slots and lies in the first.
// - Every method that the interpreter calls has a Body. That of a native or compiled method just makes the call.
#pragma once

#include "runtime/class/class.h"

#include <string.h>

// Operands that name slots are byte offsets from the frame's first slot; `a` is where the result goes.
// An operation that needs resolving starts with a linker as its handler. Threads may race to link it: each stores
// equivalent operands and then the handler, with release order, and no linker reads an operand that it stores.
typedef struct {
  LowAddress handler;
  int32_t a;
  union {
    struct {
      int32_t b, c; // A branch's `c` is the distance to its target, in bytes.
    };
    jlong constant;
    void *pointer;
  };
} Op;

// What is known of a frame that has stopped at an operation.
typedef struct {
  uint32_t map; // Where in `maps` its bitmap of the slots that hold references starts.
  uint16_t bci;
  bool catches; // The method's exception handlers apply.
} Site;

// The kinds of a call's arguments, the receiver first, are a string of descriptor_kind letters.
enum { MAX_ARGUMENT_SLOTS = 256, KINDS_SIZE = MAX_ARGUMENT_SLOTS + 1 };

typedef struct Body {
  uint32_t frame_size; // In bytes.
  uint32_t local_count;
  Method *method;
  const char *kinds;
  const Site *sites; // One for each operation.
  const uint32_t *maps;
  const uint32_t *handlers;     // The operation at which each exception handler starts.
  struct JniMethod *jni_method; // Of a native method without a binding, once it is called or registered.
  char result_kind;
  bool visible; // Stack walks show its frames.
  Op ops[];     // The first never runs: a frame is there when it polls on entry.
} Body;

// None of these collects. method_body throws for an abstract method.
Body *method_body_slow(Method *method);
static inline Body *method_body_if_made(const Method *method) {
  return __atomic_load_n(&method->interpreter_data, __ATOMIC_ACQUIRE);
}
static inline Body *method_body(Method *method) {
  Body *body = method_body_if_made(method);
  return LIKELY(body) ? body : method_body_slow(method);
}
Body *translate_method(Method *method);
// A body whose arguments are the operands of one instruction.
Body *translate_alone(Method *method, uint16_t bci);

// Fills `kinds` and returns the kind of the result.
char descriptor_kinds(const char *descriptor, bool has_receiver, char *kinds);
uint32_t kinds_slot_count(const char *kinds);

// A value from C or compiled code, as a slot holds it.
static inline Value slot_value(char kind, Value value) {
  if (kind == 'L' || kind == 'J' || kind == 'D') return value;
  switch (kind) {
  case 'Z': return (Value){.j = (jboolean)value.i != 0};
  case 'B': return (Value){.j = (jbyte)value.i};
  case 'C': return (Value){.j = (jchar)value.i};
  case 'S': return (Value){.j = (jshort)value.i};
  default: return (Value){.j = value.i};
  }
}
