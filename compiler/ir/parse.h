// Reads the text form of the IR, as ir_print writes it or as a test does by hand.
#pragma once

#include "compiler/ir/ir.h"

typedef VECTOR(Function *) FunctionList;

// Resolves names in the booted VM, as the application sees them. The functions are analysed, and neither tidied nor
// verified. Ends the process, naming the file and line, on text that it cannot read.
FunctionList ir_parse(const char *path, const char *text);
