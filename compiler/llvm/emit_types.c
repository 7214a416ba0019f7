// Emits checks, allocation, and what reads class metadata.
#include "compiler/llvm/emitter.h"

static LLVMValueRef class_word(Emitter *self, LLVMValueRef class, size_t offset) {
  return load_metadata(self, self->i32, class, int64(self, (int64_t)offset));
}

static LLVMValueRef class_of(Emitter *self, LLVMValueRef object) {
  return load_header(self, object, offsetof(Object, class));
}

static LLVMValueRef display_entry(Emitter *self, LLVMValueRef class, unsigned depth) {
  return class_word(self, class, offsetof(Class, display) + depth * sizeof(LowAddress));
}

LLVMValueRef itable_entry(Emitter *self, LLVMValueRef class, LLVMValueRef interface) {
  LLVMBuilderRef builder = self->builder;
  LLVMValueRef multiplier =
      LLVMBuildZExt(builder, class_word(self, class, offsetof(Class, itable.multiplier)), self->i64, "");
  LLVMValueRef product = LLVMBuildMul(builder, multiplier, LLVMBuildZExt(builder, interface, self->i64, ""), "");
  LLVMValueRef hash =
      LLVMBuildTrunc(builder, LLVMBuildLShr(builder, product, int64(self, ITABLE_HASH_SHIFT), ""), self->i32, "");
  LLVMValueRef offset = LLVMBuildAnd(builder, hash, class_word(self, class, offsetof(Class, itable.mask)), "");
  return LLVMBuildAdd(builder, class_word(self, class, offsetof(Class, itable.entries)), offset, "");
}

static LLVMValueRef is_subtype(Emitter *self, LLVMValueRef class, const Symbol *symbol) {
  const Class *target = symbol->class;
  LLVMValueRef wanted = symbol_number(self, symbol);
  const Class *element = target;
  while (class_is_array(element)) element = class_element(element);
  if (element->primitive || element->access & ACC_FINAL) return compare(self, LLVMIntEQ, class, wanted);
  if (class_is_interface(target))
    return compare(self, LLVMIntEQ,
                   class_word(self, itable_entry(self, class, wanted), offsetof(ItableEntry, interface)), wanted);
  bool is_object_array = element == class_element(target) && !element->super && !class_is_interface(element);
  if (is_object_array || (element == target && target->depth < DISPLAY_SIZE))
    return compare(self, LLVMIntEQ, display_entry(self, class, is_object_array ? 1 : target->depth), wanted);
  LLVMValueRef answer = CALL_NAMED(self, "compiled_is_subtype", self->i32, CALL_LEAF | CALL_PURE, class, wanted);
  return compare(self, LLVMIntNE, answer, int32(self, 0));
}

// Null goes to `if_null`.
static void skip_null(Emitter *self, unsigned index, LLVMBasicBlockRef if_null) {
  if (!self->node->inputs[index]->facts.non_null)
    continue_if(self, LLVMBuildIsNotNull(self->builder, input(self, index), ""), if_null, false);
}

static void join(const Emitter *self, LLVMBasicBlockRef done) {
  LLVMBuildBr(self->builder, done);
  LLVMMoveBasicBlockAfter(done, LLVMGetInsertBlock(self->builder));
  LLVMPositionBuilderAtEnd(self->builder, done);
}

static LLVMValueRef emit_instance_of(Emitter *self, const Node *node) {
  if (node->inputs[0]->facts.non_null) return is_subtype(self, class_of(self, input(self, 0)), node->symbol);
  LLVMBasicBlockRef from[] = {LLVMGetInsertBlock(self->builder), NULL};
  LLVMBasicBlockRef done = block_new(self);
  skip_null(self, 0, done);
  LLVMValueRef answers[] = {LLVMConstNull(self->i1), is_subtype(self, class_of(self, input(self, 0)), node->symbol)};
  from[1] = LLVMGetInsertBlock(self->builder);
  join(self, done);
  LLVMValueRef answer = LLVMBuildPhi(self->builder, self->i1, "");
  LLVMAddIncoming(answer, answers, from, 2);
  return answer;
}

static void emit_cast(Emitter *self, const Node *node) {
  LLVMBasicBlockRef done = block_new(self);
  skip_null(self, 0, done);
  CALL_UNLESS(self, is_subtype(self, class_of(self, input(self, 0)), node->symbol), "compiled_throw_cast",
              CALL_NO_RETURN, input(self, 0), symbol_number(self, node->symbol));
  join(self, done);
}

// Inline, it accepts null, any object for an Object[], and an object of exactly the component class.
static void emit_store_check(Emitter *self) {
  LLVMBasicBlockRef done = block_new(self);
  skip_null(self, 1, done);
  LLVMValueRef array_class = class_of(self, input(self, 0));
  continue_if(self, compare(self, LLVMIntNE, display_entry(self, array_class, 1), array_class), done, false);
  LLVMValueRef is_exact =
      compare(self, LLVMIntEQ, class_word(self, array_class, offsetof(Class, element)), class_of(self, input(self, 1)));
  CALL_UNLESS(self, is_exact, "compiled_check_store", CALL_NO_HEAP, input(self, 0), input(self, 1));
  join(self, done);
}

// Acquiring the state makes what the initialiser wrote visible.
static LLVMValueRef is_initialized(Emitter *self, const Symbol *class) {
  LLVMValueRef state =
      LLVMBuildLoad2(self->builder, self->i8,
                     byte_offset(self, symbol_address(self, class, NULL), int64(self, offsetof(Class, state))), "");
  LLVMSetOrdering(state, LLVMAtomicOrderingAcquire);
  return compare(self, LLVMIntEQ, state, LLVMConstInt(self->i8, CLASS_INITIALIZED, false));
}

static LLVMValueRef emit_allocation(Emitter *self, const Node *node) {
  LLVMTypeRef ref = self->types[TYPE_REF];
  LLVMValueRef class = symbol_number(self, node->symbol);
  LLVMValueRef size = int64(self, node->class->instance_size);
  unsigned flags = CALL_FRESH | CALL_NO_HEAP;
  bool is_inline = self->effort > EFFORT_PLAIN && !node->block->exceptional;
  if (node->op == IR_NEW)
    return is_inline ? CALL_NAMED(self, "allocate", ref, flags | CALL_LATE, class, size)
                     : CALL_NAMED(self, "compiled_new", ref, flags, class);
  if (!is_inline) return CALL_NAMED(self, "compiled_new_array", ref, flags, class, input(self, 0));
  return CALL_NAMED(self, "allocate_array", ref, flags | CALL_LATE, class, input(self, 0), size,
                    int64(self, node->class->element_shift));
}

LLVMValueRef emit_type_operation(Emitter *self, const Node *node) {
  LLVMBuilderRef builder = self->builder;
  LLVMValueRef first = node->input_count ? input(self, 0) : NULL;
  switch (node->op) {
  case IR_NULL_CHECK:
    CALL_UNLESS(self, LLVMBuildIsNotNull(builder, first, ""), "compiled_throw_null", CALL_NO_RETURN);
    return first;
  case IR_BOUNDS_CHECK:
    CALL_UNLESS(self, compare(self, LLVMIntULT, input(self, 1), input(self, 2)), "compiled_throw_index", CALL_NO_RETURN,
                first, input(self, 1));
    return first;
  case IR_ZERO_CHECK:
    CALL_UNLESS(self, LLVMBuildIsNotNull(builder, first, ""), "compiled_throw_division", CALL_NO_RETURN);
    return NULL;
  case IR_CAST: emit_cast(self, node); return first;
  case IR_STORE_CHECK: emit_store_check(self); return NULL;
  case IR_INITIALIZE:
    CALL_UNLESS(self, is_initialized(self, node->symbol), "compiled_initialize", 0, symbol_number(self, node->symbol));
    return NULL;
  case IR_IS_INITIALIZED: return is_initialized(self, node->symbol);
  case IR_CLASS_OF: return class_of(self, first);
  case IR_MIRROR_OF:
    return CALL_NAMED(self, "mirror_of", self->types[TYPE_REF], CALL_LEAF | CALL_LATE | CALL_PURE, first);
  case IR_HAS_FINALIZER:
    return LLVMBuildIsNotNull(builder,
                              LLVMBuildAnd(builder,
                                           load_metadata(self, self->i16, first, int64(self, offsetof(Class, flags))),
                                           LLVMConstInt(self->i16, CLASS_HAS_FINALIZER, false), ""),
                              "");
  case IR_SELECTS:
    return compare(self, LLVMIntEQ,
                   class_word(self, first, offsetof(Class, vtable) + (size_t)node->method->slot * sizeof(LowAddress)),
                   symbol_number(self, node->symbol));
  case IR_INSTANCE_OF: return emit_instance_of(self, node);
  default: return emit_allocation(self, node);
  }
}
