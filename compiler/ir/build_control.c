// Translates control flow: blocks, branches, handlers, returns and the lock of a synchronized method.
// A block with several entries gets a phi for every live value at the first jump to it, so blocks can be translated in
// any order. ir_tidy removes the phis that were not needed.
#include "compiler/ir/builder.h"
#include "compiler/ir/debug_marks.h"
#include "compiler/ir/facts.h"
#include "compiler/ir/profile.h"
#include "compiler/ir/vm_queries.h"
#include "runtime/class/known.h"
#include "runtime/vm/profile.h"

#include <stdlib.h>
#include <string.h>

static void jump(Builder *builder, BytecodeBlock *target) {
  Function *function = builder->at.function;
  uint32_t local_count = builder->method->code->max_locals;
  uint32_t size = local_count + builder->depth;
  bool merges = target->entry_count > 1;
  if (!target->block) {
    target->block = ir_block_new(function, builder->outer_handler);
    target->state = ARENA_NEW(&function->arena, Node *, size);
    target->depth = builder->depth;
    Cursor start = {function, target->block, NULL, function->scope, (uint16_t)target->start};
    for (uint32_t i = 0; i < size; i++) {
      Node *value = builder->locals[i];
      if (value && (i >= local_count || local_is_live(target, i)))
        target->state[i] = merges ? ir_add(&start, IR_PHI, value->type, 0, NULL) : value;
    }
    VECTOR_PUSH(&builder->waiting, target);
  }
  for (uint32_t i = 0; merges && i < size; i++)
    if (target->state[i]) ir_append_input(function, target->state[i], builder->locals[i]);
  ir_add_goto(&builder->at, target->block);
}

static Node *add_catch(Cursor *cursor) {
  Node *exception = IR_ADD_NODE(cursor, IR_CATCH, TYPE_REF);
  exception->facts = (Facts){.class = CLASS("java/lang/Throwable"), .non_null = true};
  return exception;
}

Cursor *builder_throwing(Builder *builder) {
  if (builder->in_try || !builder->current->dispatch) return &builder->at;
  builder->in_try = true;
  Block *landing = ir_add_fork(&builder->at, IR_TRY, NULL, BIAS_NONE);
  Block *guarded = builder->at.block;
  guarded->handler = landing;
  landing->handler = builder->outer_handler;
  uint32_t depth = builder->depth;
  Node *bottom = builder->stack[0];
  builder->at.block = landing;
  builder->depth = 0;
  builder_push(builder, add_catch(&builder->at));
  jump(builder, builder->current->dispatch);
  builder->stack[0] = bottom;
  builder->depth = depth;
  builder->at.block = guarded;
  return &builder->at;
}

// Starts one of the blocks that the current instruction branches to. The library's general profile is trusted less.
static void take_way(Builder *builder, Block *block, uint32_t way) {
  static const double DOUBT[] = {0, 0.04};
  builder->at.block = block;
  if (builder->counter_at)
    IR_ADD_NODE(&builder->at, IR_COUNT, TYPE_VOID)->number = builder->counter_at[builder->at.bci] + way;
  const SiteProfile *site = profile_site(builder->method, builder->at.bci);
  if (site && way < site->tallies.count)
    block->weight =
        (float)((site->tallies.items[way].count + 0.2) / site->total + DOUBT[profile_of(builder->method)->is_general]);
}

static bool build_dispatch(Builder *builder, const BytecodeBlock *dispatch) {
  Node *exception = builder->stack[0];
  for (uint32_t i = 0; i < dispatch->handler_count; i++) {
    const ExceptionHandler *handler = dispatch->handlers[i];
    if (!handler->catch_type) {
      jump(builder, builder->blocks[handler->handler]);
      return true;
    }
    Node *matches = IR_ADD_NODE(&builder->at, IR_INSTANCE_OF, TYPE_I32, exception);
    matches->class = query_class(builder->method->owner, handler->catch_type);
    if (!matches->class) return false;
    Block *otherwise = ir_add_fork(&builder->at, IR_IF, matches, BIAS_NONE);
    jump(builder, builder->blocks[handler->handler]);
    builder->at.block = otherwise;
  }
  IR_ADD_NODE(&builder->at, IR_THROW, TYPE_VOID, exception);
  return true;
}

static void build_conditional(Builder *builder, const Instruction *instruction) {
  uint8_t opcode = instruction->opcode;
  bool is_null_test = opcode >= OP_IFNULL;
  bool has_two = !is_null_test && opcode >= OP_IF_ICMPEQ;
  Node *right =
      has_two ? builder_pop(builder) : ir_constant(builder->at.function, is_null_test ? TYPE_REF : TYPE_I32, 0);
  Node *left = builder_pop(builder);
  Condition condition = is_null_test ? opcode - OP_IFNULL : (opcode - OP_IFEQ) % 6;
  // Negated, so that blocks keep the order of the source.
  Block *taken = ir_add_fork(&builder->at, IR_IF, ir_add_compare(&builder->at, condition ^ 1, left, right), BIAS_NONE);
  take_way(builder, builder->at.block, 0);
  jump(builder, builder->blocks[instruction->next]);
  take_way(builder, taken, 1);
  jump(builder, builder->blocks[instruction->target]);
}

static void build_switch(Builder *builder, const Instruction *instruction) {
  Function *function = builder->at.function;
  Block *from = builder->at.block;
  Node *node = IR_ADD_NODE(&builder->at, IR_SWITCH, TYPE_VOID, builder_pop(builder));
  SwitchCase *cases = ARENA_NEW(&function->arena, SwitchCase, instruction->case_count);
  uint32_t *targets = ARENA_NEW(&function->arena, uint32_t, instruction->case_count + 1);
  uint32_t target_count = 1;
  targets[0] = instruction->target;
  node->cases = cases;
  for (uint32_t i = 0; i < instruction->case_count; i++) {
    uint32_t successor = 0;
    targets[target_count] = switch_target(instruction, i);
    while (targets[successor] != targets[target_count]) successor++;
    target_count += successor == target_count;
    if (successor) cases[node->number++] = (SwitchCase){switch_key(instruction, i), successor};
  }
  for (uint32_t i = 0; i < target_count; i++) {
    take_way(builder, ir_block_new(function, NULL), i);
    ir_add_edge(function, from, builder->at.block);
    jump(builder, builder->blocks[targets[i]]);
  }
}

static void build_return(Builder *builder) {
  if (builder->result)
    ir_append_input(builder->at.function, builder->result,
                    ir_add_narrow(&builder->at, builder_pop(builder), builder->method->result_kind));
  ir_add_goto(&builder->at, builder->exit);
}

// Returns false for an instruction that does not end its block.
static bool build_end(Builder *builder, const Instruction *instruction) {
  uint8_t opcode = instruction->opcode;
  if (opcode_is_conditional(opcode)) {
    build_conditional(builder, instruction);
  } else if (opcode_is_switch(opcode)) {
    build_switch(builder, instruction);
  } else if (opcode_is_return(opcode)) {
    build_return(builder);
  } else if (opcode == OP_GOTO) {
    jump(builder, builder->blocks[instruction->target]);
  } else if (opcode == OP_ATHROW) {
    Cursor *at = builder_throwing(builder);
    IR_ADD_NODE(at, IR_THROW, TYPE_VOID, ir_add_null_check(at, builder_pop(builder)));
  } else {
    return false;
  }
  return true;
}

static bool build_block(Builder *builder, BytecodeBlock *block) {
  const Code *code = builder->method->code;
  memcpy(builder->locals, block->state, (code->max_locals + block->depth) * sizeof *block->state);
  builder->depth = block->depth;
  builder->current = block;
  builder->in_try = false;
  builder->at.block = block->block;
  builder->at.bci = (uint16_t)block->start;
  if (block->handlers) return build_dispatch(builder, block);
  if (block->is_loop_header) IR_ADD_NODE(&builder->at, IR_POLL, TYPE_VOID);
  for (uint32_t bci = block->start; bci < block->end;) {
    Instruction instruction = instruction_at(code, bci);
    builder->at.bci = (uint16_t)bci;
    debug_mark_line(&builder->at);
    if (build_end(builder, &instruction)) return true;
    build_instruction(builder, &instruction);
    bci = instruction.next;
  }
  jump(builder, builder->blocks[block->end]);
  return true;
}

// Takes the lock, and makes the handler that gives it back.
static void enter_lock(Builder *builder, Node *lock) {
  IR_ADD_NODE(&builder->at, IR_MONITOR_ENTER, TYPE_VOID, lock);
  Cursor landing = builder->at;
  landing.block = builder->outer_handler = ir_add_fork(&builder->at, IR_TRY, NULL, BIAS_NONE);
  Node *exception = add_catch(&landing);
  IR_ADD_NODE(&landing, IR_MONITOR_EXIT, TYPE_VOID, lock);
  IR_ADD_NODE(&landing, IR_THROW, TYPE_VOID, exception);
}

static bool has_final_fields(Class *class) {
  const ClassMembers *members = class_members(class);
  for (uint32_t i = 0; i < members->field_count; i++)
    if ((members->fields[i].access & (ACC_FINAL | ACC_STATIC)) == ACC_FINAL) return true;
  return false;
}

static void start_counting(Builder *builder) {
  const Code *code = builder->method->code;
  builder->counter_at = ARENA_NEW(&builder->at.function->arena, uint32_t, code->length);
  uint32_t word = 1;
  EACH_INSTRUCTION (instruction, code) {
    builder->counter_at[instruction.bci] = word;
    word += profile_site_words(&instruction);
  }
  IR_ADD_NODE(&builder->at, IR_COUNT, TYPE_VOID);
}

// Returns the object that the method locks, or null.
static Node *build_entry(Builder *builder, Node *const *parameters, uint32_t parameter_count) {
  Method *method = builder->method;
  Node **local = builder->locals;
  for (uint32_t i = 0; i < parameter_count; i++) {
    *local = parameters[i];
    debug_show_local(&builder->at, local - builder->locals, *local);
    local += parameters[i]->type == TYPE_I64 || parameters[i]->type == TYPE_F64 ? 2 : 1;
  }
  if (profiles_are_recorded()) start_counting(builder);
  Node *lock = NULL;
  if (method->access & ACC_SYNCHRONIZED) {
    lock =
        method->access & ACC_STATIC ? ir_object(builder->at.function, symbol_of_mirror(method->owner)) : parameters[0];
    enter_lock(builder, lock);
  }
  jump(builder, builder->blocks[0]);
  return lock;
}

bool build_bytecode(Cursor *cursor, Node *const *parameters, uint32_t parameter_count) {
  Function *function = cursor->function;
  Method *method = function->method;
  const Code *code = method->code;
  Builder builder = {.at = *cursor, .method = method, .file = class_members(method->owner)->file};
  builder.blocks = bytecode_blocks_find(&function->arena, code);
  if (!builder.blocks) return false;
  builder.locals = ARENA_NEW(&function->arena, Node *, code->max_locals + code->max_stack + 1);
  builder.stack = builder.locals + code->max_locals;
  Node *lock = build_entry(&builder, parameters, parameter_count);

  cursor->block = builder.exit = ir_block_new(function, NULL);
  if (method->result_kind != 'V')
    builder.result = ir_add(cursor, IR_PHI, ir_type_of_kind(method->result_kind), 0, NULL);
  if (lock) IR_ADD_NODE(cursor, IR_MONITOR_EXIT, TYPE_VOID, lock)->number = true;
  if (method->flags & METHOD_CONSTRUCTOR && has_final_fields(method->owner))
    IR_ADD_NODE(cursor, IR_PUBLISH, TYPE_VOID, parameters[0]);
  ir_add(cursor, IR_RETURN, TYPE_VOID, builder.result != NULL, &builder.result);

  bool built = true;
  while (built && builder.waiting.count) built = build_block(&builder, builder.waiting.items[--builder.waiting.count]);
  free(builder.waiting.items);
  return built;
}
