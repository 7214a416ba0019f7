// Moves arguments between slots and the registers of the machine's calling conventions.
#pragma once

#include "runtime/arch/arch.h"

// `kinds` describes `slots`. Results come back as a slot holds them.
Value call_compiled(LowAddress machine_code, const char *kinds, const Value *slots, char result_kind);
Value call_native(void (*function)(void), const char *kinds, const Value *slots, char result_kind);

// Takes the arguments that compiled code passed.
void slots_from_registers(Value *slots, const char *kinds, const CallRegisters *registers);
