// The text form of the IR. docs/testing.md describes it.
#pragma once

#include "compiler/ir/ir.h"

#include <stdio.h>

extern const char *const IR_TYPE_NAMES[TYPE_REF + 1];
extern const char *const IR_CONDITION_NAMES[NOT_BELOW + 1];

void ir_print(FILE *out, const Function *function);
