// Chooses how a class is verified, sets up each method, and passes frames along the edges of its control flow.
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/verification.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_FRAME_BYTES = 1 << 30, SHUFFLE_ROOM = 2 };

static _Noreturn void refuse(Verifier *verifier, const char *type, const char *reason) {
  ClassError *error = verifier->error;
  const char *class = verifier->file->name, *name = verifier->method->name, *descriptor = verifier->method->descriptor;
  error->type = type;
  if (verifier->infers)
    snprintf(error->message, sizeof error->message, "(class: %s, method: %s signature: %s) %s", class, name, descriptor,
             reason);
  else
    snprintf(error->message, sizeof error->message, "%s\nException Details:\n  Location:\n    %s.%s%s @%u", reason,
             class, name, descriptor, verifier->instruction.bci);
  _longjmp(verifier->escape, 1);
}

#define REFUSE_AS(type)                                \
  char reason[sizeof verifier->error->message / 2];    \
  va_list arguments;                                   \
  va_start(arguments, format);                         \
  vsnprintf(reason, sizeof reason, format, arguments); \
  va_end(arguments);                                   \
  refuse(verifier, type, reason)

void verifier_refuse(Verifier *verifier, const char *format, ...) { REFUSE_AS("java/lang/VerifyError"); }
void verifier_refuse_format(Verifier *verifier, const char *format, ...) { REFUSE_AS("java/lang/ClassFormatError"); }

void *frame_memory(Verifier *verifier, size_t size) {
  verifier->frame_bytes += size;
  if (verifier->frame_bytes > MAX_FRAME_BYTES)
    refuse(verifier, "java/lang/OutOfMemoryError", "Too many types to verify");
  return arena_allocate(verifier->arena, size);
}

Type *copy_types(Verifier *verifier, const Type *types, size_t count, size_t capacity) {
  Type *copy = frame_memory(verifier, capacity * sizeof *copy);
  for (size_t i = 0; i < count; i++) copy[i] = types[i];
  return copy;
}

void enter_frame(Verifier *verifier, const Frame *frame) {
  Frame *current = &verifier->frame;
  for (uint32_t i = 0; i < current->local_count; i++)
    current->locals[i] = i < frame->local_count ? frame->locals[i] : SIMPLE(TOP);
  for (uint32_t i = 0; i < frame->depth; i++) current->stack[i] = frame->stack[i];
  current->depth = frame->depth;
  current->this_is_uninitialized = frame->this_is_uninitialized;
  verifier->locals_version++;
}

static void flow_to_handlers(Verifier *verifier, bool this_is_uninitialized) {
  uint32_t bci = verifier->instruction.bci;
  for (unsigned i = 0; i < verifier->code->handler_count; i++) {
    const ExceptionHandler *handler = &verifier->code->handlers[i];
    if (bci < handler->start || bci >= handler->end || verifier->handler_versions[i] == verifier->locals_version)
      continue;
    verifier->handler_versions[i] = verifier->locals_version;
    VERIFY(verifier, verifier->code->max_stack > 0, "Operand stack overflow");
    Type caught = handler->catch_type ? class_constant_type(verifier, handler->catch_type) : verifier->throwable_type;
    Frame frame = verifier->frame;
    frame.stack = &caught;
    frame.depth = 1;
    frame.this_is_uninitialized = this_is_uninitialized;
    verifier->flow(verifier, &frame, handler->handler);
  }
}

void verify_instruction(Verifier *verifier, uint32_t bci) {
  const Instruction *instruction = &verifier->instruction;
  verifier->instruction = instruction_at(verifier->code, bci);
  uint8_t opcode = instruction->opcode;
  bool this_was_uninitialized = verifier->frame.this_is_uninitialized;
  flow_to_handlers(verifier, this_was_uninitialized);
  apply_instruction(verifier);
  // A constructor may throw at any point of its work, so a handler must suit its object both before and after.
  if (opcode == OP_INVOKESPECIAL) flow_to_handlers(verifier, this_was_uninitialized);
  if (opcode == OP_GOTO || opcode_is_conditional(opcode) || opcode_is_switch(opcode))
    verifier->flow(verifier, &verifier->frame, instruction->target);
  for (uint32_t i = 0; i < instruction->case_count; i++)
    verifier->flow(verifier, &verifier->frame, switch_target(instruction, i));
}

// Returns how many locals the arguments take.
static uint32_t enter_method(Verifier *verifier) {
  const MemberInfo *method = verifier->method;
  const Code *code = verifier->code;
  verifier->frame = (Frame){.locals = frame_memory(verifier, code->max_locals * sizeof(Type)),
                            .stack = frame_memory(verifier, (code->max_stack + SHUFFLE_ROOM) * sizeof(Type)),
                            .local_count = code->max_locals};
  bool is_constructor = !strcmp(method->name, "<init>") && verifier->file->super_name;
  enter_frame(verifier, &(Frame){.this_is_uninitialized = is_constructor});
  uint32_t local = 0;
  if (!(method->access & ACC_STATIC))
    set_local(verifier, local++, is_constructor ? SIMPLE(UNINITIALIZED_THIS) : verifier->this_type);
  EACH_PARAMETER (parameter, method->descriptor) {
    set_local(verifier, local, descriptor_type(verifier, parameter));
    local += kind_slots(*parameter);
  }
  return local;
}

static void verify_method(Verifier *verifier, const MemberInfo *method) {
  const Code *code = verifier->code = method->code;
  verifier->method = method;
  verifier->marks = frame_memory(verifier, code->length + 1);
  verifier->frames = (Frame **)frame_memory(verifier, code->length * sizeof(Frame *));
  verifier->handler_versions = frame_memory(verifier, code->handler_count * sizeof(uint32_t));
  verifier->bci_types = NULL;
  verify_static_constraints(verifier);
  uint32_t argument_slots = enter_method(verifier);
  if (verifier->infers)
    verify_by_inference(verifier);
  else
    verify_with_stack_map(verifier, argument_slots);
}

static bool verify_methods(Verifier *verifier, bool infers) {
  verifier->infers = infers;
  if (_setjmp(verifier->escape)) return false;
  const ClassFile *file = verifier->file;
  for (const MemberInfo *method = file->methods; method < file->methods + file->method_count; method++) {
    if (!method->code) continue;
    verify_method(verifier, method);
    if (verifier->visit) verifier->visit(verifier, verifier->visit_context);
  }
  return true;
}

static Verifier *verifier_new(Arena *arena, const ClassFile *file, ClassOracle *oracle, ClassError *error) {
  Verifier *verifier = ARENA_NEW(arena, Verifier, 1);
  verifier->arena = arena;
  verifier->file = file;
  verifier->oracle = oracle;
  verifier->error = error;
  verifier->this_type = named_type(verifier, file->name);
  verifier->object_type = named_type(verifier, "java/lang/Object");
  verifier->throwable_type = named_type(verifier, "java/lang/Throwable");
  return verifier;
}

bool infer_frames(Arena *arena, const ClassFile *file, ClassOracle *oracle, FramesVisitor *visit, void *context) {
  ClassError error;
  Verifier *verifier = verifier_new(arena, file, oracle, &error);
  verifier->visit = visit;
  verifier->visit_context = context;
  return verify_methods(verifier, true);
}

bool verify_class(Arena *arena, const ClassFile *file, ClassOracle *oracle, ClassError *error) {
  Verifier *verifier = verifier_new(arena, file, oracle, error);
  // Java 6 made stack maps optional: a class that fails with them gets a second chance.
  if (file->major_version >= JAVA_6 && verify_methods(verifier, false)) return true;
  return file->major_version <= JAVA_6 && !verifier->forbids_fallback && verify_methods(verifier, true);
}
