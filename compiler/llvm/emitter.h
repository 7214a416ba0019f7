// The state of writing LLVM IR, shared by the files that do it.
//
// References are `ptr addrspace(1)`. Until the optimiser has run, the address of a reference in the heap is hidden
// behind a call of `ref_slot`, and whatever turns a reference into a number is a call without a body: LLVM would
// otherwise keep such numbers across a collection. late.c supplies the bodies.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/llvm/backend.h"

#include <llvm-c/Core.h>

enum { HEAP_SPACE = 1 };

typedef struct {
  LLVMBasicBlockRef start, end;
  LLVMBasicBlockRef pad; // Of a landing block, once a call unwinds to it.
} EmittedBlock;

typedef struct {
  LLVMContextRef context;
  LLVMModuleRef module;
  LLVMBuilderRef builder;
  LLVMTypeRef types[TYPE_REF + 1], i1, i8, i16, i32, i64, pointer;
  LLVMValueRef likely; // Branch weights.
  Effort effort;
  // Of the current function.
  LLVMValueRef function;
  LLVMValueRef *values, *variables;
  LLVMValueRef locals; // Their copies for a debugger, once there are any.
  EmittedBlock *blocks;
  const Node *node;
} Emitter;

Emitter emitter_new(LLVMModuleRef module, Effort effort);
// Defines the function "f<index>".
void emit_function(Emitter *self, const Function *function, uint32_t index);

// What each file emits. A result may be an i1 where the node's type is i32.
LLVMValueRef emit_arithmetic(Emitter *self, const Node *node);
LLVMValueRef emit_memory_access(Emitter *self, const Node *node);
LLVMValueRef emit_type_operation(Emitter *self, const Node *node);
LLVMValueRef emit_call(Emitter *self, const Node *node);

// Values.
LLVMValueRef value_of(Emitter *self, const Node *node);
static inline LLVMValueRef input(Emitter *self, unsigned index) { return value_of(self, self->node->inputs[index]); }
static inline LLVMValueRef int32(const Emitter *self, int64_t value) {
  return LLVMConstInt(self->i32, (uint32_t)value, false);
}
static inline LLVMValueRef int64(const Emitter *self, int64_t value) {
  return LLVMConstInt(self->i64, (uint64_t)value, false);
}
static inline LLVMValueRef compare(const Emitter *self, LLVMIntPredicate predicate, LLVMValueRef a, LLVMValueRef b) {
  return LLVMBuildICmp(self->builder, predicate, a, b, "");
}
// The global "s<identity in hex>". A method's has a function type.
LLVMValueRef symbol_address(Emitter *self, const Symbol *symbol, LLVMTypeRef function_type);
// The LowAddress of a class or method.
LLVMValueRef symbol_number(Emitter *self, const Symbol *symbol);
LLVMTypeRef method_type(const Emitter *self, const Method *method);
// From i32 to the type of `kind` and back.
LLVMTypeRef storage_type(const Emitter *self, char kind);
LLVMValueRef widen(const Emitter *self, LLVMValueRef value, char kind);

// Memory. Accesses of different alias classes never overlap.
LLVMValueRef byte_offset(const Emitter *self, LLVMValueRef base, LLVMValueRef offset);
LLVMValueRef thread_field(const Emitter *self, size_t offset);
void set_alias_class(const Emitter *self, LLVMValueRef access, const char *name, bool is_immutable);
// These load what never changes.
LLVMValueRef load_header(Emitter *self, LLVMValueRef object, size_t offset);
LLVMValueRef load_metadata(Emitter *self, LLVMTypeRef type, LLVMValueRef address, LLVMValueRef offset);

// The address of the entry where the class has the interface, if it has it.
LLVMValueRef itable_entry(Emitter *self, LLVMValueRef class, LLVMValueRef interface);

// Control.
LLVMBasicBlockRef block_new(const Emitter *self);
// Goes on in a new block if the condition holds, else goes to `otherwise`.
void continue_if(Emitter *self, LLVMValueRef condition, LLVMBasicBlockRef otherwise, bool is_likely);

enum {
  CALL_LEAF = 1, // C convention. Never collects or throws.
  CALL_NO_RETURN = 2,
  CALL_NO_HEAP = 4, // Reads and writes nothing that compiled code does.
  CALL_PURE = 8,    // Its result depends on its arguments alone.
  CALL_LATE = 16,   // Gets its body in late.c. If it is not a leaf, it takes the site as a further argument.
  CALL_FRESH = 32,  // Returns a new object.
  CALL_NO_THROW = 64,
  CALL_NATIVE = 128,   // C convention.
  CALL_FLOATING = 256, // Passes floating-point arguments as C does, on a target where compiled code does not.
};

LLVMTypeRef call_type(LLVMTypeRef result, uint32_t count, const LLVMValueRef *arguments);
// A call at the current node's site, which unwinds to the current block's handler.
LLVMValueRef call_value(Emitter *self, LLVMValueRef callee, LLVMTypeRef result, unsigned flags, uint32_t count,
                        LLVMValueRef *arguments);
LLVMValueRef call_named(Emitter *self, const char *name, LLVMTypeRef result, unsigned flags, uint32_t count,
                        LLVMValueRef *arguments);
#define CALL_NAMED(self, name, result, flags, ...)                                                    \
  call_named(self, name, result, flags, sizeof((LLVMValueRef[]){__VA_ARGS__}) / sizeof(LLVMValueRef), \
             (LLVMValueRef[]){__VA_ARGS__})

// Unless the condition holds, calls the runtime's function, and goes on if that returns.
void call_unless(Emitter *self, LLVMValueRef condition, const char *name, unsigned flags, uint32_t count,
                 LLVMValueRef *arguments);
#define CALL_UNLESS(self, condition, name, flags, ...)                                                    \
  call_unless(self, condition, name, flags, sizeof((LLVMValueRef[]){__VA_ARGS__}) / sizeof(LLVMValueRef), \
              (LLVMValueRef[]){__VA_ARGS__})

void add_attribute(const Emitter *self, LLVMValueRef call_or_function, LLVMAttributeIndex index, const char *name,
                   uint64_t value);
void add_text_attribute(const Emitter *self, LLVMValueRef call_or_function, const char *name, const char *value);
