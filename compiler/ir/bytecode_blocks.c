#include "compiler/ir/bytecode_blocks.h"

#include "runtime/classfile/opcodes.h"

#include <stdlib.h>
#include <string.h>

// Jumps cannot make this many. Only handlers for hundreds of classes, each with its own range, can.
enum { MOST_EDGES = 100000 };

typedef struct {
  BytecodeBlock *from, *to;
} Edge;

typedef struct {
  Arena *arena;
  const Code *code;
  BytecodeBlock **at;
  uint32_t words; // In a set of locals. A block's `live` is followed by the set that it assigns.
  VECTOR(Edge) edges;
  VECTOR(const ExceptionHandler *) handlers; // Of the block in hand.
} Finder;

static BytecodeBlock *block_new(Finder *finder, uint32_t start) {
  BytecodeBlock *block = ARENA_NEW(finder->arena, BytecodeBlock, 1);
  block->start = start;
  block->live = ARENA_NEW(finder->arena, uint64_t, 2 * finder->words);
  return block;
}

static BytecodeBlock *start_block(Finder *finder, uint32_t bci) {
  if (!finder->at[bci]) finder->at[bci] = block_new(finder, bci);
  return finder->at[bci];
}

static bool has_target(uint8_t opcode) {
  return opcode_is_conditional(opcode) || opcode_is_switch(opcode) || opcode == OP_GOTO;
}

static bool find_starts(Finder *finder) {
  const Code *code = finder->code;
  start_block(finder, 0)->entry_count++;
  start_block(finder, code->length);
  for (const ExceptionHandler *handler = code->handlers; handler < code->handlers + code->handler_count; handler++) {
    start_block(finder, handler->start)->changes_handlers = true;
    start_block(finder, handler->end)->changes_handlers = true;
    start_block(finder, handler->handler);
  }
  for (uint32_t bci = 0; bci < code->length;) {
    Instruction instruction = instruction_at(code, bci);
    if (instruction.opcode == OP_JSR || instruction.opcode == OP_RET) return false;
    if (has_target(instruction.opcode)) start_block(finder, instruction.target);
    for (uint32_t i = 0; i < instruction.case_count; i++) start_block(finder, switch_target(&instruction, i));
    bci = instruction.next;
    if (has_target(instruction.opcode) || !opcode_falls_through(instruction.opcode)) start_block(finder, bci);
  }
  return true;
}

static void add_edge(Finder *finder, BytecodeBlock *from, BytecodeBlock *to) {
  VECTOR_PUSH(&finder->edges, (Edge){from, to});
  to->entry_count++;
}

static void add_jump(Finder *finder, BytecodeBlock *from, uint32_t target) {
  add_edge(finder, from, finder->at[target]);
  if (target <= from->start) finder->at[target]->is_loop_header = true;
}

static void note_local(const Finder *finder, BytecodeBlock *block, const Instruction *instruction) {
  uint8_t opcode = instruction->opcode;
  uint64_t *assigned = block->live + finder->words;
  uint32_t word = instruction->index / 64;
  uint64_t bit = 1ULL << instruction->index % 64;
  if (opcode >= OP_ISTORE && opcode <= OP_ASTORE)
    assigned[word] |= bit;
  else if ((opcode >= OP_ILOAD && opcode <= OP_ALOAD) || opcode == OP_IINC)
    block->live[word] |= bit & ~assigned[word];
}

static void scan_block(Finder *finder, BytecodeBlock *block) {
  Instruction last = {.next = block->start};
  do {
    last = instruction_at(finder->code, last.next);
    note_local(finder, block, &last);
  } while (!finder->at[last.next]);
  block->end = last.next;
  if (opcode_falls_through(last.opcode)) add_jump(finder, block, block->end);
  if (has_target(last.opcode)) add_jump(finder, block, last.target);
  for (uint32_t i = 0; i < last.case_count; i++) add_jump(finder, block, switch_target(&last, i));
}

// No exception gets past a handler to a later one for the same class, or past one for all.
static void find_handlers(Finder *finder, uint32_t bci) {
  const Code *code = finder->code;
  finder->handlers.count = 0;
  for (const ExceptionHandler *handler = code->handlers; handler < code->handlers + code->handler_count; handler++) {
    if (bci < handler->start || bci >= handler->end) continue;
    bool is_hidden = false;
    VECTOR_EACH (earlier, &finder->handlers) is_hidden |= (*earlier)->catch_type == handler->catch_type;
    if (!is_hidden) VECTOR_PUSH(&finder->handlers, handler);
    if (!handler->catch_type) break;
  }
}

static void find_dispatch(Finder *finder, BytecodeBlock *block, BytecodeBlock *previous) {
  if (block->changes_handlers) find_handlers(finder, block->start);
  uint32_t count = finder->handlers.count;
  if (!count) return;
  size_t size = count * sizeof *finder->handlers.items;
  BytecodeBlock *dispatch = previous ? previous->dispatch : NULL;
  if (!dispatch || dispatch->handler_count != count || memcmp(dispatch->handlers, finder->handlers.items, size) != 0) {
    dispatch = block_new(finder, block->start);
    dispatch->handlers = arena_copy(finder->arena, finder->handlers.items, size);
    dispatch->handler_count = count;
    dispatch->entry_count++; // One block can reach it through several landings.
    VECTOR_EACH (handler, &finder->handlers) add_edge(finder, dispatch, finder->at[(*handler)->handler]);
  }
  // The handlers of `finally` and `synchronized` cover their own first block, and never loop.
  VECTOR_EACH (handler, &finder->handlers)
    if ((*handler)->handler + !(*handler)->catch_type <= (int)block->start)
      finder->at[(*handler)->handler]->is_loop_header = true;
  add_edge(finder, block, block->dispatch = dispatch);
}

// What a handler reads is live all through the blocks that it covers.
static void find_live_locals(const Finder *finder) {
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t i = finder->edges.count; i--;) {
      Edge edge = finder->edges.items[i];
      for (uint32_t word = 0; word < finder->words; word++) {
        uint64_t assigned = edge.to->handlers ? 0 : edge.from->live[finder->words + word];
        uint64_t more = edge.to->live[word] & ~assigned & ~edge.from->live[word];
        edge.from->live[word] |= more;
        changed |= more != 0;
      }
    }
  }
}

BytecodeBlock **bytecode_blocks_find(Arena *arena, const Code *code) {
  Finder finder = {arena, code, ARENA_NEW(arena, BytecodeBlock *, code->length + 1), code->max_locals / 64U + 1,
                   {0},   {0}};
  if (!find_starts(&finder)) return NULL;
  for (BytecodeBlock *block = finder.at[0], *previous = NULL;
       block->start < code->length && finder.edges.count <= MOST_EDGES; block = finder.at[block->end]) {
    scan_block(&finder, block);
    find_dispatch(&finder, block, previous);
    previous = block;
  }
  bool is_tractable = finder.edges.count <= MOST_EDGES;
  if (is_tractable) find_live_locals(&finder);
  free(finder.edges.items);
  free(finder.handlers.items);
  return is_tractable ? finder.at : NULL;
}
