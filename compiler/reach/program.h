// Chooses the methods that get machine code, compiles them, and adds the code and its site table to the binary.
#pragma once

#include "compiler/image/image_writer.h"
#include "compiler/input/inputs.h"
#include "compiler/reach/unit.h"

typedef struct Program Program;

// Runs in the booted VM. Adds to the image all that the code refers to, and tells it where each method's code is.
Program *program_compile(const BuildOptions *options, const Inputs *inputs, ImageWriter *image);

// Every method that was reached, with or without machine code.
UnitList program_units(const Program *program);

// After image_lay_out. Returns the symbol of the code section.
ObjectSymbol program_write(Program *program, ObjectFile *file);

// Shows each method that has machine code, by itself or inlined.
void program_each_method(const Program *program, void (*visit)(Method *method, void *context), void *context);
