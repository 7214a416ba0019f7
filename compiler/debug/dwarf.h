// Writes DWARF 4 for -g: lines, variables and types of the application's methods, and how to unwind all Java code.
#pragma once

#include "compiler/image/image_writer.h"
#include "compiler/llvm/machine_code.h"

typedef struct {
  Method *method;
  const MachineCode *code;
  uint32_t offset; // In the code section.
} DebugFunction;

typedef struct {
  VECTOR(DebugFunction) functions;
  ObjectSymbol section;
  uint32_t size;
} DebugCode;

// After image_lay_out.
void dwarf_write(const DebugCode *code, const ImageWriter *image, ObjectFile *file);
