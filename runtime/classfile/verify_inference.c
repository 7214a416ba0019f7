// Verification by type inference (JVMS 4.10.2), for classes from before stack maps: frames are merged at each join
// until none changes. A subroutine is analysed once for all its callers. After it returns, each caller gets back its
// own types for the locals that the subroutine did not touch.
#include "runtime/classfile/verification.h"

#include <string.h>

// By bci.
typedef struct InferenceMarks {
  bool is_pending; // Its frame has changed since it was last followed.
  bool has_return; // It is the entry of a subroutine whose ret is at `return_bci`.
  uint16_t return_bci;
} InferenceMarks;

static ActiveSubroutine copy_subroutine(Verifier *verifier, const ActiveSubroutine *subroutine) {
  size_t size = verifier->code->max_locals;
  return (ActiveSubroutine){subroutine->entry, memcpy(frame_memory(verifier, size + 1), subroutine->touched, size)};
}

// Leaves room for one more.
static ActiveSubroutine *copy_subroutines(Verifier *verifier, const Frame *frame) {
  if (!frame->subroutine_count) return NULL;
  ActiveSubroutine *copies = frame_memory(verifier, (frame->subroutine_count + 1) * sizeof *copies);
  for (uint32_t i = 0; i < frame->subroutine_count; i++) copies[i] = copy_subroutine(verifier, &frame->subroutines[i]);
  return copies;
}

static void resume_from(Verifier *verifier, const Frame *frame) {
  enter_frame(verifier, frame);
  verifier->frame.subroutines = copy_subroutines(verifier, frame);
  verifier->frame.subroutine_count = frame->subroutine_count;
}

static Frame *copy_frame(Verifier *verifier, const Frame *frame) {
  Frame *copy = arena_copy(verifier->arena, frame, sizeof *frame);
  copy->locals = copy_types(verifier, frame->locals, frame->local_count, frame->local_count);
  copy->stack = copy_types(verifier, frame->stack, frame->depth, frame->depth);
  copy->subroutines = copy_subroutines(verifier, frame);
  return copy;
}

static const ActiveSubroutine *find_subroutine(const Frame *frame, uint32_t entry) {
  for (uint32_t i = 0; i < frame->subroutine_count; i++)
    if (frame->subroutines[i].entry == entry) return &frame->subroutines[i];
  return NULL;
}

// The merging functions return whether `known` changed.
static bool merge_subroutines(Frame *known, const Frame *frame) {
  bool changed = false;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < known->subroutine_count; i++) {
    ActiveSubroutine subroutine = known->subroutines[i];
    const ActiveSubroutine *other = find_subroutine(frame, subroutine.entry);
    changed |= !other;
    if (!other) continue;
    for (uint32_t local = 0; local < known->local_count; local++) {
      changed |= other->touched[local] && !subroutine.touched[local];
      subroutine.touched[local] |= other->touched[local];
    }
    known->subroutines[kept++] = subroutine;
  }
  known->subroutine_count = kept;
  return changed;
}

static bool merge_slots(Verifier *verifier, Type *known, const Type *types, uint32_t count, bool is_stack) {
  bool changed = false;
  for (uint32_t i = 0; i < count; i++) {
    if (known[i] == types[i]) continue;
    Type merged = merge_types(verifier, known[i], types[i]);
    VERIFY(verifier, !is_stack || merged != SIMPLE(TOP), "Mismatched stack types");
    changed |= merged != known[i];
    known[i] = merged;
  }
  return changed;
}

static bool merge_frame(Verifier *verifier, Frame *known, const Frame *frame) {
  VERIFY(verifier, known->depth == frame->depth, "Inconsistent stack height %u != %u", frame->depth, known->depth);
  bool changed = frame->this_is_uninitialized && !known->this_is_uninitialized;
  known->this_is_uninitialized |= frame->this_is_uninitialized;
  changed |= merge_slots(verifier, known->stack, frame->stack, frame->depth, true);
  changed |= merge_slots(verifier, known->locals, frame->locals, frame->local_count, false);
  changed |= merge_subroutines(known, frame);
  return changed;
}

static void merge_into(Verifier *verifier, const Frame *frame, uint32_t target) {
  VERIFY(verifier, target < verifier->code->length, "Falling off the end of the code");
  Frame **known = &verifier->frames[target];
  if (!*known)
    *known = copy_frame(verifier, frame);
  else if (!merge_frame(verifier, *known, frame))
    return;
  verifier->inference[target].is_pending = true;
}

// On the way into and out of a subroutine. Otherwise one `new` could name two objects, and constructing one would pass
// for constructing both.
static void forget_uninitialized(Verifier *verifier) {
  Frame *frame = &verifier->frame;
  for (uint32_t i = 0; i < frame->local_count; i++)
    if (frame->locals[i]->kind == TYPE_UNINITIALIZED) set_local(verifier, i, SIMPLE(TOP));
  for (uint32_t i = 0; i < frame->depth; i++)
    if (frame->stack[i]->kind == TYPE_UNINITIALIZED) frame->stack[i] = SIMPLE(TOP);
}

static void follow_call(Verifier *verifier, uint32_t entry) {
  Frame *frame = &verifier->frame;
  VERIFY(verifier, !find_subroutine(frame, entry), "Recursive call to jsr entry");
  forget_uninitialized(verifier);
  push_type(verifier, bci_type(verifier, TYPE_RETURN_ADDRESS, entry));
  if (!frame->subroutines) frame->subroutines = frame_memory(verifier, sizeof *frame->subroutines);
  frame->subroutines[frame->subroutine_count++] =
      (ActiveSubroutine){(uint16_t)entry, frame_memory(verifier, frame->local_count + 1)};
  merge_into(verifier, frame, entry);
  const InferenceMarks *subroutine = &verifier->inference[entry];
  if (subroutine->has_return) verifier->inference[subroutine->return_bci].is_pending = true;
}

static void return_to_caller(Verifier *verifier, const Frame *returning, const ActiveSubroutine *subroutine,
                             const Instruction *call) {
  Frame *frame = &verifier->frame;
  const Frame *caller = verifier->frames[call->bci];
  resume_from(verifier, returning);
  frame->subroutine_count = (uint32_t)(subroutine - returning->subroutines);
  frame->this_is_uninitialized &= caller->this_is_uninitialized;
  for (uint32_t local = 0; local < frame->local_count; local++)
    if (!subroutine->touched[local]) frame->locals[local] = caller->locals[local];
  merge_into(verifier, frame, call->next);
}

static void follow_return(Verifier *verifier, const Instruction *instruction) {
  forget_uninitialized(verifier);
  const Frame *returning = copy_frame(verifier, &verifier->frame);
  Type address = returning->locals[instruction->index];
  VERIFY(verifier, address->kind == TYPE_RETURN_ADDRESS, "Register %u does not contain return address",
         instruction->index);
  const ActiveSubroutine *subroutine = find_subroutine(returning, address->bci);
  VERIFY(verifier, subroutine, "Illegal return from subroutine");
  InferenceMarks *entry = &verifier->inference[address->bci];
  VERIFY(verifier, !entry->has_return || entry->return_bci == instruction->bci, "Multiple returns to single jsr");
  entry->has_return = true;
  entry->return_bci = (uint16_t)instruction->bci;
  for (uint32_t bci = 0; bci < verifier->code->length;) {
    Instruction call = instruction_at(verifier->code, bci);
    if (call.opcode == OP_JSR && call.target == address->bci && verifier->frames[bci])
      return_to_caller(verifier, returning, subroutine, &call);
    bci = call.next;
  }
}

static void follow_block(Verifier *verifier, uint32_t bci) {
  const Instruction *instruction = &verifier->instruction;
  resume_from(verifier, verifier->frames[bci]);
  do {
    verify_instruction(verifier, bci);
    if (instruction->opcode == OP_JSR) follow_call(verifier, instruction->target);
    if (instruction->opcode == OP_RET) follow_return(verifier, instruction);
    if (!opcode_falls_through(instruction->opcode)) return;
    bci = instruction->next;
  } while (bci < verifier->code->length && !(verifier->marks[bci] & STARTS_JOIN));
  merge_into(verifier, &verifier->frame, bci);
}

void verify_by_inference(Verifier *verifier) {
  uint32_t length = verifier->code->length;
  verifier->inference = frame_memory(verifier, length * sizeof(InferenceMarks));
  verifier->flow = merge_into;
  merge_into(verifier, &verifier->frame, 0);
  for (bool found = true; found;) {
    found = false;
    for (uint32_t bci = 0; bci < length; bci++) {
      if (!verifier->inference[bci].is_pending) continue;
      verifier->inference[bci].is_pending = false;
      found = true;
      follow_block(verifier, bci);
    }
  }
}
