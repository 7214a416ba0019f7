// The text form of the IR.
#pragma once

#include "compiler/ir/ir.h"

#include <stdio.h>

void ir_print(FILE *out, const Function *function);
