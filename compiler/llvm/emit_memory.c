// Emits accesses to fields, elements and raw memory.
// - Fields and references are `unordered` atomics, so that a race sees only values that were written. Elements of
//   primitive arrays are plain, or their loops would not be vectorised.
// - Volatile accesses are sequentially consistent, as the Java memory model asks.
#include "compiler/llvm/emitter.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/thread/thread.h"

#include <stdio.h>

typedef struct {
  LLVMValueRef address;
  char kind;
  LLVMAtomicOrdering loading, storing;
  unsigned alignment;
  char alias_class[256]; // Empty where it may overlap anything. Cutting a name short only merges classes.
} Place;

static Place place_at(Emitter *self, LLVMValueRef object, LLVMValueRef offset, char kind, LLVMAtomicOrdering ordering) {
  LLVMValueRef address = kind == 'L' ? CALL_NAMED(self, "ref_slot", self->types[TYPE_REF],
                                                  CALL_LEAF | CALL_LATE | CALL_PURE, object, offset)
                                     : byte_offset(self, object, offset);
  return (Place){address, kind, ordering, ordering, 1U << kind_shift(kind), ""};
}

static Place field_place(Emitter *self, const Node *node) {
  const Field *field = node->field;
  Place place =
      place_at(self, input(self, 0), int64(self, field->offset), field->kind,
               node->number == ORDER_VOLATILE ? LLVMAtomicOrderingSequentiallyConsistent : LLVMAtomicOrderingUnordered);
  snprintf(place.alias_class, sizeof place.alias_class, "%s.%s", field->owner->name, field->name);
  return place;
}

// The index is not negative.
static LLVMValueRef element_offset(const Emitter *self, LLVMValueRef index, char kind) {
  LLVMValueRef wide = LLVMBuildZExt(self->builder, index, self->i64, "");
  if (LLVMIsAZExtInst(wide)) LLVMSetNNeg(wide, true);
  LLVMValueRef scaled = LLVMBuildNSWMul(self->builder, wide, int64(self, 1 << kind_shift(kind)), "");
  return LLVMBuildNSWAdd(self->builder, scaled, int64(self, array_base_offset(kind_shift(kind))), "");
}

static Place element_place(Emitter *self, const Node *node) {
  char kind = node->kind == 'Z' ? 'B' : node->kind;
  Place place = place_at(self, input(self, 0), element_offset(self, input(self, 1), kind), kind,
                         kind == 'L' ? LLVMAtomicOrderingUnordered : LLVMAtomicOrderingNotAtomic);
  snprintf(place.alias_class, sizeof place.alias_class, "[%c", kind);
  return place;
}

// The object may be null, with an address as the offset.
static Place raw_place(Emitter *self, const Node *node) {
  Place place = place_at(self, input(self, 0), input(self, 1), node->kind, LLVMAtomicOrderingSequentiallyConsistent);
  if (node->kind != 'L')
    place.address = LLVMBuildGEP2(self->builder, self->i8, input(self, 0), (LLVMValueRef[]){input(self, 1)}, 1, "");
  if (node->number == ORDER_ACQUIRE_RELEASE) {
    place.loading = LLVMAtomicOrderingAcquire;
    place.storing = LLVMAtomicOrderingRelease;
  } else if (node->number == ORDER_PLAIN) {
    place.loading = place.storing = node->kind == 'L' ? LLVMAtomicOrderingUnordered : LLVMAtomicOrderingNotAtomic;
    if (node->kind != 'L') place.alignment = 1;
  }
  return place;
}

static LLVMValueRef described(const Emitter *self, LLVMValueRef access, const Place *place,
                              LLVMAtomicOrdering ordering) {
  LLVMSetAlignment(access, place->alignment);
  LLVMSetOrdering(access, ordering);
  if (place->alias_class[0]) set_alias_class(self, access, place->alias_class, false);
  return access;
}

static LLVMValueRef load(const Emitter *self, Place place) {
  LLVMValueRef access = LLVMBuildLoad2(self->builder, storage_type(self, place.kind), place.address, "");
  return widen(self, described(self, access, &place, place.loading), place.kind);
}

static LLVMValueRef store(const Emitter *self, Place place, LLVMValueRef value) {
  if (kind_shift(place.kind) < 2) value = LLVMBuildTrunc(self->builder, value, storage_type(self, place.kind), "");
  return described(self, LLVMBuildStore(self->builder, value, place.address), &place, place.storing);
}

static LLVMValueRef element_to_store(Emitter *self, const Node *node) {
  if (node->kind != 'Z') return input(self, 2);
  LLVMValueRef class = load_header(self, input(self, 0), offsetof(Object, class));
  LLVMValueRef element = load_metadata(self, self->i32, class, int64(self, offsetof(Class, element)));
  LLVMValueRef letter = load_metadata(self, self->i8, element, int64(self, offsetof(Class, primitive)));
  LLVMValueRef is_boolean = compare(self, LLVMIntEQ, letter, LLVMConstInt(self->i8, 'Z', false));
  return LLVMBuildAnd(self->builder, input(self, 2),
                      LLVMBuildSelect(self->builder, is_boolean, int32(self, 1), int32(self, -1), ""), "");
}

static LLVMValueRef length_or_zero(Emitter *self, LLVMValueRef array) {
  LLVMBasicBlockRef from[] = {LLVMGetInsertBlock(self->builder), NULL};
  LLVMBasicBlockRef done = block_new(self);
  continue_if(self, LLVMBuildIsNotNull(self->builder, array, ""), done, true);
  LLVMValueRef lengths[] = {int32(self, 0), load_header(self, array, ARRAY_LENGTH_OFFSET)};
  from[1] = LLVMGetInsertBlock(self->builder);
  LLVMBuildBr(self->builder, done);
  LLVMPositionBuilderAtEnd(self->builder, done);
  LLVMValueRef length = LLVMBuildPhi(self->builder, self->i32, "");
  LLVMAddIncoming(length, lengths, from, 2);
  return length;
}

// The runtime's function is left to throw.
static void copy_primitives(Emitter *self, char kind, LLVMValueRef *arguments) {
  LLVMBuilderRef builder = self->builder;
  LLVMBasicBlockRef refused = block_new(self);
  LLVMValueRef count = arguments[4];
  LLVMValueRef all = LLVMBuildOr(builder, LLVMBuildOr(builder, arguments[1], arguments[3], ""), count, "");
  continue_if(self, compare(self, LLVMIntSGE, all, int32(self, 0)), refused, true);
  LLVMValueRef addresses[2];
  for (size_t i = 0; i < 2; i++) {
    LLVMValueRef array = arguments[2 * i];
    LLVMValueRef end = LLVMBuildAdd(builder, arguments[2 * i + 1], count, "");
    continue_if(self, LLVMBuildIsNotNull(builder, array, ""), refused, true);
    continue_if(self, compare(self, LLVMIntULE, end, load_header(self, array, ARRAY_LENGTH_OFFSET)), refused, true);
    addresses[i] = byte_offset(self, array, element_offset(self, arguments[2 * i + 1], kind));
  }
  LLVMValueRef size =
      LLVMBuildShl(builder, LLVMBuildZExt(builder, count, self->i64, ""), int64(self, kind_shift(kind)), "");
  char alias_class[] = {'[', kind == 'Z' ? 'B' : kind, 0};
  set_alias_class(self, LLVMBuildMemMove(builder, addresses[1], 1, addresses[0], 1, size), alias_class, false);
  LLVMBasicBlockRef done = LLVMGetInsertBlock(builder);
  LLVMPositionBuilderAtEnd(builder, refused);
  call_named(self, "compiled_array_copy", self->types[TYPE_VOID], CALL_NO_RETURN, 5, arguments);
  LLVMPositionBuilderAtEnd(builder, done);
}

static LLVMValueRef emit_array_copy(Emitter *self, const Node *node) {
  LLVMValueRef arguments[5];
  for (unsigned i = 0; i < COUNT_OF(arguments); i++) arguments[i] = input(self, i);
  if (!node->kind || self->effort <= EFFORT_PLAIN)
    return call_named(self, "compiled_array_copy", self->types[TYPE_VOID], 0, 5, arguments);
  copy_primitives(self, node->kind, arguments);
  return NULL;
}

// A reference inside cmpxchg's aggregate result would be invisible to the collector, so those are late.
static LLVMValueRef emit_atomic(Emitter *self, const Node *node) {
  LLVMValueRef address = raw_place(self, node).address;
  LLVMAtomicOrdering ordering = LLVMAtomicOrderingSequentiallyConsistent;
  LLVMTypeRef ref = self->types[TYPE_REF];
  if (node->op == IR_COMPARE_EXCHANGE) {
    if (node->kind == 'L')
      return CALL_NAMED(self, "compare_exchange_ref", ref, CALL_LEAF | CALL_LATE, address, input(self, 2),
                        input(self, 3));
    // Memory outside the heap may be shared with another process.
    if (node->inputs[0]->facts.non_null)
      return CALL_NAMED(self, node->type == TYPE_I32 ? "compare_exchange_i32" : "compare_exchange_i64",
                        self->types[node->type], CALL_LEAF | CALL_LATE, address, input(self, 2), input(self, 3));
    LLVMValueRef pair =
        LLVMBuildAtomicCmpXchg(self->builder, address, input(self, 2), input(self, 3), ordering, ordering, false);
    return LLVMBuildExtractValue(self->builder, pair, 0, "");
  }
  if (node->kind == 'L') return CALL_NAMED(self, "exchange_ref", ref, CALL_LEAF | CALL_LATE, address, input(self, 2));
  return LLVMBuildAtomicRMW(self->builder, node->op == IR_EXCHANGE ? LLVMAtomicRMWBinOpXchg : LLVMAtomicRMWBinOpAdd,
                            address, input(self, 2), ordering, false);
}

LLVMValueRef emit_memory_access(Emitter *self, const Node *node) {
  switch (node->op) {
  case IR_LOAD_FIELD: return load(self, field_place(self, node));
  case IR_STORE_FIELD: return store(self, field_place(self, node), input(self, 1));
  case IR_LOAD_ELEMENT: return load(self, element_place(self, node));
  case IR_STORE_ELEMENT: return store(self, element_place(self, node), element_to_store(self, node));
  case IR_LOAD_RAW: return load(self, raw_place(self, node));
  case IR_STORE_RAW: return store(self, raw_place(self, node), input(self, 2));
  case IR_LENGTH: return load_header(self, input(self, 0), ARRAY_LENGTH_OFFSET);
  case IR_LENGTH_OR_ZERO: return length_or_zero(self, input(self, 0));
  case IR_ARRAY_COPY: return emit_array_copy(self, node);
  case IR_PUBLISH:
  case IR_KEEP_ALIVE:
    return CALL_NAMED(self, node->op == IR_PUBLISH ? "publish" : "keep_alive", self->types[TYPE_VOID],
                      CALL_LEAF | CALL_LATE | CALL_NO_HEAP, input(self, 0));
  case IR_FENCE:
    return LLVMBuildFence(self->builder,
                          node->number == ORDER_VOLATILE ? LLVMAtomicOrderingSequentiallyConsistent
                                                         : LLVMAtomicOrderingAcquireRelease,
                          false, "");
  case IR_CURRENT_THREAD:
    return LLVMBuildLoad2(self->builder, self->types[TYPE_REF], thread_field(self, offsetof(Thread, java_thread)), "");
  default: return emit_atomic(self, node);
  }
}
