// Arguments take the integer or floating-point registers in order, and then the stack.
#include "runtime/interp/marshal.h"

#include "runtime/classfile/descriptor.h"

static inline bool is_floating(char kind) { return kind == 'F' || kind == 'D'; }

typedef struct {
  bool is_java;
  unsigned integers, floats, stacked;
} ArgumentCursor;

static inline Value *next_argument(ArgumentCursor *cursor, CallRegisters *registers, char kind) {
  if (is_floating(kind) && (JAVA_USES_FLOAT_REGISTERS || !cursor->is_java)) {
    if (cursor->floats < FLOAT_REGISTERS) return &registers->floats[cursor->floats++];
  } else if (cursor->integers < (cursor->is_java ? JAVA_INTEGER_REGISTERS : C_INTEGER_REGISTERS)) {
    return &registers->integers[cursor->integers++];
  }
  return &registers->stack[cursor->stacked++];
}

static inline void fill_registers(CallRegisters *registers, bool is_java, const char *kinds, const Value *slots) {
  ArgumentCursor cursor = {.is_java = is_java};
  for (; *kinds; slots += kind_slots(*kinds++))
    *next_argument(&cursor, registers, *kinds) = *kinds == 'F' ? float_register(*slots) : *slots;
  registers->stack_count = cursor.stacked;
}

static inline Value result_value(CallResult result, char kind) {
  return slot_value(kind, is_floating(kind) ? (Value){.d = result.floating} : result.integer);
}

// Room for the arguments that may find no register. Most calls need none, and recursion should not pay for it.
#define STACK_ARGUMENTS(kinds) __builtin_alloca(count_arguments(kinds) * sizeof(Value))

static inline size_t count_arguments(const char *kinds) {
  for (unsigned i = 0; i <= C_INTEGER_REGISTERS; i++)
    if (!kinds[i]) return 1;
  return strlen(kinds);
}

Value call_compiled(LowAddress machine_code, const char *kinds, const Value *slots, char result_kind) {
  CallRegisters registers;
  registers.stack = STACK_ARGUMENTS(kinds);
  fill_registers(&registers, true, kinds, slots);
  store_fence();
  return result_value(arch_call_java(low_pointer(machine_code), &registers), result_kind);
}

Value call_native(void (*function)(void), const char *kinds, const Value *slots, char result_kind) {
  CallRegisters registers;
  registers.stack = STACK_ARGUMENTS(kinds);
  fill_registers(&registers, false, kinds, slots);
  return result_value(arch_call_c(function, &registers), result_kind);
}

CallPlan plan_call(const char *kinds, char result_kind) {
  static_assert((int)PLANNED_ARGUMENTS <= (int)C_INTEGER_REGISTERS);
  if (is_floating(result_kind)) return NO_PLAN;
  CallPlan plan = 1U << 4 * PLANNED_ARGUMENTS; // Never NO_PLAN.
  for (uint32_t i = 0, slot = 0; kinds[i]; slot += kind_slots(kinds[i++])) {
    if (i == PLANNED_ARGUMENTS || is_floating(kinds[i])) return NO_PLAN;
    plan |= slot << 4 * i;
  }
  return plan;
}

void slots_from_registers(Value *slots, const char *kinds, const CallRegisters *registers) {
  ArgumentCursor cursor = {.is_java = true};
  for (; *kinds; slots += kind_slots(*kinds++)) {
    // Narrow types arrive as ints. A putfield narrows its own operand.
    Value value = *next_argument(&cursor, (CallRegisters *)registers, *kinds);
    *slots = *kinds == 'L' || kind_slots(*kinds) == 2 ? value : (Value){.j = value.i};
  }
}
