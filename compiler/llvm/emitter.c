// The pieces of LLVM IR that all operations are made of.
#include "compiler/llvm/emitter.h"

#include "compiler/llvm/target.h"
#include "runtime/classfile/descriptor.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_ARGUMENTS = 257, LIKELY_WEIGHT = 2000 };

// Values of LLVM's `memory` attribute: two bits, read and write, for each kind of location.
enum { MEMORY_NONE = 0, MEMORY_READS_ARGUMENTS = 1, MEMORY_INACCESSIBLE = 3 << 2 };

static LLVMMetadataRef metadata_text(LLVMContextRef context, const char *text) {
  return LLVMMDStringInContext2(context, text, strlen(text));
}

Emitter emitter_new(LLVMModuleRef module, Effort effort) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  Emitter self = {.context = context,
                  .module = module,
                  .builder = LLVMCreateBuilderInContext(context),
                  .effort = effort,
                  .types = {LLVMVoidTypeInContext(context), LLVMInt32TypeInContext(context),
                            LLVMInt64TypeInContext(context), LLVMFloatTypeInContext(context),
                            LLVMDoubleTypeInContext(context), LLVMPointerTypeInContext(context, HEAP_SPACE)},
                  .i1 = LLVMInt1TypeInContext(context),
                  .i8 = LLVMInt8TypeInContext(context),
                  .i16 = LLVMInt16TypeInContext(context),
                  .i32 = LLVMInt32TypeInContext(context),
                  .i64 = LLVMInt64TypeInContext(context),
                  .pointer = LLVMPointerTypeInContext(context, 0)};
  LLVMMetadataRef weights[] = {metadata_text(context, "branch_weights"),
                               LLVMValueAsMetadata(int32(&self, LIKELY_WEIGHT)), LLVMValueAsMetadata(int32(&self, 1))};
  self.likely = LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, weights, COUNT_OF(weights)));
  return self;
}

static void attach(LLVMValueRef call_or_function, LLVMAttributeIndex index, LLVMAttributeRef attribute) {
  (LLVMIsAFunction(call_or_function) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute)(call_or_function, index,
                                                                                           attribute);
}

void add_attribute(const Emitter *self, LLVMValueRef call_or_function, LLVMAttributeIndex index, const char *name,
                   uint64_t value) {
  attach(call_or_function, index,
         LLVMCreateEnumAttribute(self->context, LLVMGetEnumAttributeKindForName(name, strlen(name)), value));
}

void add_text_attribute(const Emitter *self, LLVMValueRef call_or_function, const char *name, const char *value) {
  attach(call_or_function, LLVMAttributeFunctionIndex,
         LLVMCreateStringAttribute(self->context, name, strlen(name), value, strlen(value)));
}

LLVMTypeRef method_type(const Emitter *self, const Method *method) {
  LLVMTypeRef parameters[MOST_ARGUMENTS];
  unsigned count = 0;
  if (!(method->access & ACC_STATIC)) parameters[count++] = self->types[TYPE_REF];
  EACH_PARAMETER (type, method->descriptor) parameters[count++] = self->types[ir_type_of_kind(*type)];
  return LLVMFunctionType(self->types[ir_type_of_kind(method->result_kind)], parameters, count, false);
}

// Then a comparison with the address can take it as an immediate.
static void mark_as_low_address(const Emitter *self, LLVMValueRef global) {
  static const char KIND[] = "absolute_symbol";
  LLVMMetadataRef range[] = {LLVMValueAsMetadata(int64(self, IMAGE_ADDRESS)),
                             LLVMValueAsMetadata(int64(self, METASPACE_ADDRESS))};
  LLVMGlobalSetMetadata(global, LLVMGetMDKindIDInContext(self->context, KIND, strlen(KIND)),
                        LLVMMDNodeInContext2(self->context, range, 2));
}

// Even a call of the function that is being defined goes to a declaration, so LLVM learns nothing across functions.
LLVMValueRef symbol_address(Emitter *self, const Symbol *symbol, LLVMTypeRef function_type) {
  char name[24];
  snprintf(name, sizeof name, "s%" PRIxPTR, (uintptr_t)symbol_identity(symbol));
  LLVMValueRef global = (function_type ? LLVMGetNamedFunction : LLVMGetNamedGlobal)(self->module, name);
  if (global) return global;
  if (function_type) {
    global = LLVMAddFunction(self->module, name, function_type);
    LLVMSetFunctionCallConv(global, build_target->java_convention);
  } else {
    global = LLVMAddGlobalInAddressSpace(self->module, LLVMArrayType2(self->i8, 0), name,
                                         symbol_is_object(symbol) ? HEAP_SPACE : 0);
    LLVMSetAlignment(global, OBJECT_ALIGNMENT);
  }
  LLVMSetVisibility(global, LLVMHiddenVisibility);
  if (symbol->kind == SYMBOL_CLASS) mark_as_low_address(self, global);
  return global;
}

LLVMValueRef symbol_number(Emitter *self, const Symbol *symbol) {
  LLVMTypeRef type = symbol->kind == SYMBOL_METHOD ? method_type(self, symbol->method) : NULL;
  return LLVMConstPtrToInt(symbol_address(self, symbol, type), self->i32);
}

LLVMValueRef value_of(Emitter *self, const Node *node) {
  LLVMTypeRef type = self->types[node->type];
  if (node->op == IR_OBJECT) return symbol_address(self, node->symbol, NULL);
  if (node->op == IR_CLASS) return symbol_number(self, node->symbol);
  if (node->op != IR_CONSTANT) return self->values[node->id];
  if (node->type == TYPE_REF) return LLVMConstNull(type);
  return LLVMConstBitCast((node->type == TYPE_I32 || node->type == TYPE_F32 ? int32 : int64)(self, node->number), type);
}

LLVMTypeRef storage_type(const Emitter *self, char kind) {
  unsigned shift = kind_shift(kind);
  return shift == 0 ? self->i8 : shift == 1 ? self->i16 : self->types[ir_type_of_kind(kind)];
}

LLVMValueRef widen(const Emitter *self, LLVMValueRef value, char kind) {
  return kind_shift(kind) >= 2 ? value
                               : LLVMBuildIntCast2(self->builder, value, self->i32, kind == 'B' || kind == 'S', "");
}

LLVMValueRef byte_offset(const Emitter *self, LLVMValueRef base, LLVMValueRef offset) {
  return LLVMBuildInBoundsGEP2(self->builder, self->i8, base, &offset, 1, "");
}

LLVMValueRef thread_field(const Emitter *self, size_t offset) {
  return LLVMConstIntToPtr(int64(self, (int64_t)offset), LLVMPointerTypeInContext(self->context, THREAD_SPACE));
}

static void set_metadata(const Emitter *self, LLVMValueRef instruction, const char *kind, LLVMMetadataRef *items,
                         size_t count) {
  LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(self->context, kind, strlen(kind)),
                  LLVMMetadataAsValue(self->context, LLVMMDNodeInContext2(self->context, items, count)));
}

void set_alias_class(const Emitter *self, LLVMValueRef access, const char *name, bool is_immutable) {
  LLVMMetadataRef zero = LLVMValueAsMetadata(int64(self, 0));
  LLVMMetadataRef root =
      LLVMMDNodeInContext2(self->context, (LLVMMetadataRef[]){metadata_text(self->context, "java")}, 1);
  LLVMMetadataRef type =
      LLVMMDNodeInContext2(self->context, (LLVMMetadataRef[]){metadata_text(self->context, name), root, zero}, 3);
  set_metadata(self, access, "tbaa", (LLVMMetadataRef[]){type, type, zero, LLVMValueAsMetadata(int64(self, 1))},
               is_immutable ? 4 : 3);
}

// Not `invariant.load`, which would let the code generator read it again through a stale pointer.
LLVMValueRef load_header(Emitter *self, LLVMValueRef object, size_t offset) {
  LLVMValueRef load =
      LLVMBuildLoad2(self->builder, self->i32, byte_offset(self, object, int64(self, (int64_t)offset)), "");
  set_alias_class(self, load, "header", true);
  set_metadata(self, load, "range",
               (LLVMMetadataRef[]){LLVMValueAsMetadata(int32(self, 0)), LLVMValueAsMetadata(int32(self, INT32_MIN))},
               2);
  return load;
}

LLVMValueRef load_metadata(Emitter *self, LLVMTypeRef type, LLVMValueRef address, LLVMValueRef offset) {
  LLVMValueRef base = LLVMBuildIntToPtr(self->builder, address, self->pointer, "");
  LLVMValueRef load = LLVMBuildLoad2(self->builder, type, byte_offset(self, base, offset), "");
  LLVMSetAlignment(load, 1);
  set_metadata(self, load, "invariant.load", NULL, 0);
  return load;
}

LLVMBasicBlockRef block_new(const Emitter *self) {
  return LLVMAppendBasicBlockInContext(self->context, self->function, "");
}

void continue_if(Emitter *self, LLVMValueRef condition, LLVMBasicBlockRef otherwise, bool is_likely) {
  LLVMBasicBlockRef next = block_new(self);
  LLVMMoveBasicBlockAfter(next, LLVMGetInsertBlock(self->builder));
  LLVMValueRef branch = LLVMBuildCondBr(self->builder, condition, next, otherwise);
  if (is_likely) LLVMSetMetadata(branch, LLVMGetMDKindIDInContext(self->context, "prof", 4), self->likely);
  LLVMPositionBuilderAtEnd(self->builder, next);
}

// The exception itself travels in the Thread.
static LLVMBasicBlockRef landing_pad(Emitter *self, const Block *landing) {
  EmittedBlock *emitted = &self->blocks[landing->id];
  if (emitted->pad) return emitted->pad;
  LLVMValueRef personality = LLVMGetNamedFunction(self->module, "personality");
  if (!personality)
    personality = LLVMAddFunction(self->module, "personality", LLVMFunctionType(self->i32, NULL, 0, false));
  LLVMBasicBlockRef current = LLVMGetInsertBlock(self->builder);
  LLVMPositionBuilderAtEnd(self->builder, emitted->pad = block_new(self));
  LLVMSetCleanup(LLVMBuildLandingPad(self->builder, LLVMTokenTypeInContext(self->context), personality, 0, ""), true);
  LLVMBuildBr(self->builder, emitted->start);
  LLVMPositionBuilderAtEnd(self->builder, current);
  return emitted->pad;
}

LLVMTypeRef call_type(LLVMTypeRef result, uint32_t count, const LLVMValueRef *arguments) {
  LLVMTypeRef parameters[MOST_ARGUMENTS];
  for (uint32_t i = 0; i < count; i++) parameters[i] = LLVMTypeOf(arguments[i]);
  return LLVMFunctionType(result, parameters, count, false);
}

static unsigned convention(unsigned flags) {
  if (flags & CALL_FLOATING) return LLVMFastCallConv;
  return flags & (CALL_LEAF | CALL_LATE | CALL_NATIVE) ? LLVMCCallConv : build_target->java_convention;
}

static uint32_t site_number(const Node *node) { return node->scope->index << 16 | node->bci; }

static void describe_call(const Emitter *self, LLVMValueRef call, unsigned flags) {
  LLVMAttributeIndex whole = LLVMAttributeFunctionIndex;
  LLVMSetInstructionCallConv(call, convention(flags));
  if (flags & CALL_LEAF) {
    add_text_attribute(self, call, "gc-leaf-function", "");
    add_attribute(self, call, whole, "willreturn", 0);
  } else {
    char site[16];
    snprintf(site, sizeof site, "%u", site_number(self->node));
    if (!(flags & CALL_LATE)) add_text_attribute(self, call, "statepoint-id", site);
    add_attribute(self, call, whole, "nomerge", 0);
  }
  if (flags & (CALL_LEAF | CALL_NO_THROW)) add_attribute(self, call, whole, "nounwind", 0);
  if (flags & CALL_NO_RETURN) add_attribute(self, call, whole, "noreturn", 0);
  if (flags & CALL_FRESH) add_attribute(self, call, LLVMAttributeReturnIndex, "noalias", 0);
  if (flags & CALL_FRESH) add_attribute(self, call, LLVMAttributeReturnIndex, "nonnull", 0);
  if (flags & CALL_PURE) add_attribute(self, call, whole, "memory", MEMORY_NONE);
  if (flags & CALL_NO_HEAP)
    add_attribute(self, call, whole, "memory", MEMORY_INACCESSIBLE | (flags & CALL_LEAF ? MEMORY_READS_ARGUMENTS : 0));
}

LLVMValueRef call_value(Emitter *self, LLVMValueRef callee, LLVMTypeRef result, unsigned flags, uint32_t count,
                        LLVMValueRef *arguments) {
  LLVMTypeRef type = call_type(result, count, arguments);
  const Block *handler = flags & (CALL_LEAF | CALL_NO_THROW) ? NULL : self->node->block->handler;
  LLVMValueRef call = NULL;
  if (handler) {
    LLVMBasicBlockRef next = block_new(self);
    LLVMMoveBasicBlockAfter(next, LLVMGetInsertBlock(self->builder));
    call = LLVMBuildInvoke2(self->builder, type, callee, arguments, count, next, landing_pad(self, handler), "");
    LLVMPositionBuilderAtEnd(self->builder, next);
  } else {
    call = LLVMBuildCall2(self->builder, type, callee, arguments, count, "");
  }
  describe_call(self, call, flags);
  if (flags & CALL_NO_RETURN) LLVMBuildUnreachable(self->builder);
  return call;
}

LLVMValueRef call_named(Emitter *self, const char *name, LLVMTypeRef result, unsigned flags, uint32_t count,
                        LLVMValueRef *arguments) {
  LLVMValueRef all[8];
  for (uint32_t i = 0; i < count; i++) all[i] = arguments[i];
  if ((flags & (CALL_LATE | CALL_LEAF)) == CALL_LATE) all[count++] = int32(self, site_number(self->node));
  LLVMValueRef callee = LLVMGetNamedFunction(self->module, name);
  if (!callee) {
    callee = LLVMAddFunction(self->module, name, call_type(result, count, all));
    LLVMSetFunctionCallConv(callee, convention(flags));
    if (strcmp(name, "ref_slot") == 0) add_attribute(self, callee, LLVMAttributeFunctionIndex, "speculatable", 0);
  }
  return call_value(self, callee, result, flags, count, all);
}

void call_unless(Emitter *self, LLVMValueRef condition, const char *name, unsigned flags, uint32_t count,
                 LLVMValueRef *arguments) {
  LLVMBasicBlockRef slow = block_new(self);
  continue_if(self, condition, slow, true);
  LLVMBasicBlockRef next = LLVMGetInsertBlock(self->builder);
  LLVMPositionBuilderAtEnd(self->builder, slow);
  call_named(self, name, self->types[TYPE_VOID], flags, count, arguments);
  if (!(flags & CALL_NO_RETURN)) LLVMBuildBr(self->builder, next);
  LLVMPositionBuilderAtEnd(self->builder, next);
}
