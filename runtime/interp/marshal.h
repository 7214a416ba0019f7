// Moves arguments between slots and the registers of the machine's calling conventions.
#pragma once

#include "runtime/arch/arch.h"
#include "runtime/arch/fence.h"
#include "runtime/interp/body.h"

// `kinds` describes `slots`. Results come back as a slot holds them.
Value call_compiled(LowAddress machine_code, const char *kinds, const Value *slots, char result_kind);
Value call_native(void (*function)(void), const char *kinds, const Value *slots, char result_kind);

// Most calls pass a few integers and references, and no floating-point value either way. C can make those itself,
// passing all the registers whether the callee reads them or not. A plan holds each register's slot, in four bits.
typedef uint32_t CallPlan;
enum { NO_PLAN = 0, PLANNED_ARGUMENTS = 6 };
CallPlan plan_call(const char *kinds, char result_kind);

#define CALL_BY_PLAN(convention, function, plan, slots)                                                              \
  ((Value){.j = ((convention jlong (*)(jlong, jlong, jlong, jlong, jlong, jlong))(function))(                        \
               (slots)[0].j, (slots)[(plan) >> 4 & 15].j, (slots)[(plan) >> 8 & 15].j, (slots)[(plan) >> 12 & 15].j, \
               (slots)[(plan) >> 16 & 15].j, (slots)[(plan) >> 20 & 15].j)})

// As call_compiled and call_native, and faster where there is a plan.
static inline Value call_compiled_by(CallPlan plan, LowAddress machine_code, const char *kinds, const Value *slots,
                                     char result_kind) {
  if (UNLIKELY(plan == NO_PLAN || !C_CAN_CALL_JAVA)) return call_compiled(machine_code, kinds, slots, result_kind);
  store_fence();
  return slot_value(result_kind, CALL_BY_PLAN(JAVA_CALL, (uintptr_t)machine_code, plan, slots));
}
static inline Value call_native_by(CallPlan plan, void (*function)(void), const char *kinds, const Value *slots,
                                   char result_kind) {
  if (UNLIKELY(plan == NO_PLAN)) return call_native(function, kinds, slots, result_kind);
  return slot_value(result_kind, CALL_BY_PLAN(, function, plan, slots));
}

// Takes the arguments that compiled code passed.
void slots_from_registers(Value *slots, const char *kinds, const CallRegisters *registers);
