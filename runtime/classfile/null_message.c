// Says which action met null and where the null came from. The second part takes an analysis of the method, which
// finds the instruction that pushed each slot of the operand stack.
#include "runtime/classfile/null_message.h"

#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/opcodes.h"
#include "runtime/classfile/parser.h"

enum { MAX_DETAIL = 5, MAX_NESTING = 200, MAX_RECORDED_SLOTS = 1000000, TRACKED_LOCALS = 64, NO_SOURCE = UINT16_MAX };

// The state before an instruction.
typedef struct {
  uint16_t *sources; // For each slot, the bci that pushed it, or NO_SOURCE where paths disagree. Null until reached.
  uint32_t depth;
  uint64_t written_locals;
} Stack;

typedef struct {
  Arena *arena;
  const ClassFile *file;
  const MemberInfo *method;
  Stack *stacks; // By bci.
  size_t recorded_slots;
  bool reached_more;
} Analysis;

static unsigned slots_of(const char *kinds) {
  unsigned slots = 0;
  for (; *kinds; kinds++) slots += kind_slots(*kinds);
  return slots;
}

static bool is_call(uint8_t opcode) { return opcode >= OP_INVOKEVIRTUAL && opcode <= OP_INVOKEDYNAMIC; }

static unsigned popped_slots(const ClassFile *file, const Instruction *instruction) {
  uint8_t opcode = instruction->opcode;
  if (opcode == OP_MULTIANEWARRAY) return (unsigned)instruction->value;
  if (*opcode_info[opcode].pops != '?') return slots_of(opcode_info[opcode].pops);
  const char *descriptor = constant_descriptor(file, instruction->index);
  if (is_call(opcode))
    return descriptor_parameter_slots(descriptor) + (opcode != OP_INVOKESTATIC && opcode != OP_INVOKEDYNAMIC);
  return (opcode >= OP_GETFIELD) + (opcode == OP_PUTSTATIC || opcode == OP_PUTFIELD ? kind_slots(*descriptor) : 0);
}

static unsigned pushed_slots(const Analysis *analysis, const Instruction *instruction) {
  switch (instruction->opcode) {
  case OP_LDC: return analysis->method->code->bytes[instruction->bci] == OP_LDC2_W ? 2 : 1;
  case OP_PUTSTATIC:
  case OP_PUTFIELD: return 0;
  case OP_GETSTATIC:
  case OP_GETFIELD: return kind_slots(*constant_descriptor(analysis->file, instruction->index));
  case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC:
    return kind_slots(*descriptor_result(constant_descriptor(analysis->file, instruction->index)));
  default: return slots_of(opcode_info[instruction->opcode].pushes);
  }
}

static void reach(Analysis *analysis, uint32_t bci, const Stack *stack) {
  Stack *known = &analysis->stacks[bci];
  if (!known->sources) {
    known->sources = arena_copy(analysis->arena, stack->sources, stack->depth * sizeof *stack->sources);
    known->depth = stack->depth;
    analysis->recorded_slots += stack->depth;
    analysis->reached_more = true;
  }
  known->written_locals |= stack->written_locals;
  for (uint32_t i = 0; i < known->depth; i++)
    if (known->sources[i] != stack->sources[i]) known->sources[i] = NO_SOURCE;
}

static void apply(const Analysis *analysis, const Instruction *instruction, Stack *stack) {
  uint8_t opcode = instruction->opcode;
  if (opcode == OP_CHECKCAST) return;
  if (opcode >= OP_POP && opcode <= OP_SWAP) {
    shuffle_slots(shuffle_of(opcode), stack->sources + stack->depth, sizeof *stack->sources);
    stack->depth += (uint32_t)shuffle_of(opcode).growth;
    return;
  }
  unsigned popped = popped_slots(analysis->file, instruction);
  if (opcode >= OP_ISTORE && opcode <= OP_ASTORE && instruction->index < TRACKED_LOCALS)
    stack->written_locals |= (popped == 2 ? 3ULL : 1ULL) << instruction->index;
  stack->depth -= popped;
  for (unsigned i = pushed_slots(analysis, instruction); i > 0; i--)
    stack->sources[stack->depth++] = (uint16_t)instruction->bci;
}

static void follow(Analysis *analysis, const Instruction *instruction, uint16_t *scratch) {
  Stack stack = analysis->stacks[instruction->bci];
  stack.sources = memcpy(scratch, stack.sources, stack.depth * sizeof *scratch);
  apply(analysis, instruction, &stack);
  uint8_t opcode = instruction->opcode;
  if (opcode_falls_through(opcode)) reach(analysis, instruction->next, &stack);
  if (opcode == OP_GOTO || opcode == OP_JSR || opcode_is_conditional(opcode) || opcode_is_switch(opcode))
    reach(analysis, instruction->target, &stack);
  for (uint32_t i = 0; i < instruction->case_count; i++) reach(analysis, switch_target(instruction, i), &stack);
}

// Stops as soon as it has come to `goal`.
static void analyze(Analysis *analysis, uint32_t goal) {
  const Code *code = analysis->method->code;
  uint16_t *scratch = ARENA_NEW(analysis->arena, uint16_t, code->max_stack + 2);
  analysis->stacks = ARENA_NEW(analysis->arena, Stack, code->length + 1);
  reach(analysis, 0, &(Stack){.sources = scratch});
  for (unsigned i = 0; i < code->handler_count; i++)
    reach(analysis, code->handlers[i].handler, &(Stack){.sources = &(uint16_t){NO_SOURCE}, .depth = 1});
  while (analysis->reached_more) {
    analysis->reached_more = false;
    for (uint32_t bci = 0; bci < code->length;) {
      if (analysis->recorded_slots > MAX_RECORDED_SLOTS || (bci == goal && analysis->stacks[goal].sources)) return;
      Instruction instruction = instruction_at(code, bci);
      if (analysis->stacks[bci].sources) follow(analysis, &instruction, scratch);
      bci = instruction.next;
    }
  }
}

static char *dotted(Arena *arena, const char *name, size_t length) {
  char *text = arena_copy(arena, name, length);
  for (char *slash = text; (slash = strchr(slash, '/'));) *slash = '.';
  return text;
}

// Drops the package of Object and String. In a parameter, HotSpot does so for any name that starts like theirs.
static const char *abbreviated(const char *name, bool by_prefix) {
  size_t length = strlen("java.lang.Object") + !by_prefix;
  bool is_common = !strncmp(name, "java.lang.Object", length) || !strncmp(name, "java.lang.String", length);
  return is_common ? name + strlen("java.lang.") : name;
}

static const char *primitive_name(char kind) {
  static const char kinds[] = "ZBCSIJFD";
  static const char *const names[] = {"boolean", "byte", "char", "short", "int", "long", "float", "double"};
  return names[strchr(kinds, kind) - kinds];
}

static const char *parameter_text(Arena *arena, const char *type) {
  if (*type == '[') return arena_format(arena, "%s[]", parameter_text(arena, type + 1));
  return *type == 'L' ? abbreviated(dotted(arena, type + 1, strcspn(type + 1, ";")), true) : primitive_name(*type);
}

static const char *member_text(const Analysis *analysis, uint16_t index) {
  const char *owner = constant_owner(analysis->file, index);
  return arena_format(analysis->arena, "%s.%s", abbreviated(dotted(analysis->arena, owner, strlen(owner)), false),
                      constant_name(analysis->file, index));
}

static const char *method_text(const Analysis *analysis, uint16_t index) {
  const char *parameters = "";
  EACH_PARAMETER (type, constant_descriptor(analysis->file, index)) {
    parameters = arena_format(analysis->arena, "%s%s%s", parameters, *parameters ? ", " : "",
                              parameter_text(analysis->arena, type));
  }
  return arena_format(analysis->arena, "%s(%s)", member_text(analysis, index), parameters);
}

static const uint8_t *variable_row(const Analysis *analysis, const Instruction *load) {
  for (AttributeCursor cursor = attributes_begin(analysis->method->code->attributes);
       attributes_next(analysis->file, &cursor);) {
    if (strcmp(cursor.name, "LocalVariableTable") != 0) continue;
    for (size_t at = 2; at < cursor.body.size; at += LOCAL_ROW_SIZE) {
      const uint8_t *row = cursor.body.data + at;
      if (load->bci - read_u16(row) <= read_u16(row + 2) && read_u16(row + 8) == load->index) return row;
    }
  }
  return NULL;
}

static const char *local_text(const Analysis *analysis, const Instruction *load, uint64_t written_locals) {
  const uint8_t *row = variable_row(analysis, load);
  if (row) return constant_utf8(analysis->file, read_u16(row + 4));
  if (load->index < TRACKED_LOCALS && !(written_locals >> load->index & 1)) {
    unsigned end = !(analysis->method->access & ACC_STATIC), number = 1;
    if (load->index < end) return "this";
    EACH_PARAMETER (type, analysis->method->descriptor) {
      end += kind_slots(*type);
      if (load->index < end) return arena_format(analysis->arena, "<parameter%u>", number);
      number++;
    }
  }
  return arena_format(analysis->arena, "<local%u>", load->index);
}

// Finds the instruction that pushed the slot which is `slot` below the top of the stack at `bci`.
static bool find_source(const Analysis *analysis, uint32_t bci, unsigned slot, Instruction *source) {
  const Stack *stack = &analysis->stacks[bci];
  if (!stack->sources || stack->sources[stack->depth - 1 - slot] == NO_SOURCE) return false;
  *source = instruction_at(analysis->method->code, stack->sources[stack->depth - 1 - slot]);
  return true;
}

// Null where there is nothing to say. An index spends no detail, so `nesting` bounds the recursion.
static const char *expression_text(const Analysis *analysis, uint32_t bci, unsigned slot, int detail, int nesting) {
  Instruction source;
  if (detail == 0 || nesting > MAX_NESTING || !find_source(analysis, bci, slot, &source)) return NULL;
  Arena *arena = analysis->arena;
  switch (source.opcode) {
  case OP_ILOAD:
  case OP_ALOAD: return local_text(analysis, &source, analysis->stacks[bci].written_locals);
  case OP_ACONST_NULL: return "null";
  case OP_ICONST_M1 ... OP_ICONST_5: return arena_format(arena, "%d", source.opcode - OP_ICONST_0);
  case OP_BIPUSH:
  case OP_SIPUSH: return arena_format(arena, "%d", source.value);
  case OP_IALOAD:
  case OP_AALOAD: {
    const char *array = expression_text(analysis, source.bci, 1, detail - 1, nesting);
    const char *index = expression_text(analysis, source.bci, 0, detail, nesting + 1);
    return arena_format(arena, "%s[%s]", array ? array : "<array>", index ? index : "...");
  }
  case OP_GETSTATIC: return member_text(analysis, source.index);
  case OP_GETFIELD: {
    const char *object = expression_text(analysis, source.bci, 0, detail - 1, nesting);
    const char *name = constant_name(analysis->file, source.index);
    return object ? arena_format(arena, "%s.%s", object, name) : name;
  }
  case OP_INVOKEVIRTUAL ... OP_INVOKEINTERFACE: return method_text(analysis, source.index);
  default: return NULL;
  }
}

static const char *action_text(const Analysis *analysis, const Instruction *instruction) {
  static const char *const elements[] = {"int", "long", "float", "double", "object", "byte/boolean", "char", "short"};
  Arena *arena = analysis->arena;
  uint8_t opcode = instruction->opcode;
  switch (opcode) {
  case OP_IALOAD ... OP_SALOAD: return arena_format(arena, "load from %s array", elements[opcode - OP_IALOAD]);
  case OP_IASTORE ... OP_SASTORE: return arena_format(arena, "store to %s array", elements[opcode - OP_IASTORE]);
  case OP_ARRAYLENGTH: return "read the array length";
  case OP_ATHROW: return "throw exception";
  case OP_MONITORENTER: return "enter synchronized block";
  case OP_MONITOREXIT: return "exit synchronized block";
  case OP_GETFIELD: return arena_format(arena, "read field \"%s\"", constant_name(analysis->file, instruction->index));
  case OP_PUTFIELD:
    return arena_format(arena, "assign field \"%s\"", constant_name(analysis->file, instruction->index));
  case OP_INVOKEVIRTUAL:
  case OP_INVOKESPECIAL:
  case OP_INVOKEINTERFACE:
    if (*constant_name(analysis->file, instruction->index) == '<') return NULL;
    return arena_format(arena, "invoke \"%s\"", method_text(analysis, instruction->index));
  default: return NULL;
  }
}

const char *null_message(Arena *arena, const ClassFile *file, const MemberInfo *method, uint32_t bci) {
  if (!method->code || bci >= method->code->length) return NULL;
  Analysis analysis = {.arena = arena, .file = file, .method = method};
  Instruction instruction = instruction_at(method->code, bci), source;
  const char *action = action_text(&analysis, &instruction);
  if (!action) return NULL;
  analyze(&analysis, bci);
  unsigned slot = popped_slots(file, &instruction) - 1; // The null is always the deepest operand.
  const char *cause = expression_text(&analysis, bci, slot, MAX_DETAIL, 0);
  if (!cause || !find_source(&analysis, bci, slot, &source)) return arena_format(arena, "Cannot %s", action);
  return arena_format(arena, "Cannot %s because %s\"%s\" is null", action,
                      is_call(source.opcode) ? "the return value of " : "", cause);
}

// The row that names the local variable from which a slot of the stack was loaded, unless that is `this`.
static const uint8_t *row_of_slot(const Analysis *analysis, uint32_t bci, unsigned slot) {
  Instruction source;
  if (!find_source(analysis, bci, slot, &source) || (source.opcode != OP_ALOAD && source.opcode != OP_ILOAD))
    return NULL;
  const uint8_t *row = variable_row(analysis, &source);
  bool is_this = row && !source.index && !strcmp(constant_utf8(analysis->file, read_u16(row + 4)), "this");
  return is_this ? NULL : row;
}

static void add_row(const uint8_t **rows, uint32_t *count, const uint8_t *row) {
  for (uint32_t i = 0; i < *count; i++)
    if (rows[i] == row) return;
  if (row) rows[(*count)++] = row;
}

const uint8_t **null_message_variables(Arena *arena, const ClassFile *file, const MemberInfo *method, uint32_t *count) {
  const Code *code = method->code;
  *count = 0;
  if (!classfile_attribute(file, code->attributes, "LocalVariableTable").data) return NULL;
  Analysis analysis = {.arena = arena, .file = file, .method = method};
  analyze(&analysis, UINT32_MAX);
  const uint8_t **rows = ARENA_NEW(arena, const uint8_t *, code->length);
  for (uint32_t bci = 0; bci < code->length; bci = instruction_at(code, bci).next) {
    Instruction instruction = instruction_at(code, bci);
    if (!action_text(&analysis, &instruction)) continue;
    add_row(rows, count, row_of_slot(&analysis, bci, popped_slots(file, &instruction) - 1));
    if (instruction.opcode == OP_AALOAD || instruction.opcode == OP_IALOAD)
      add_row(rows, count, row_of_slot(&analysis, bci, 0));
  }
  return rows;
}
