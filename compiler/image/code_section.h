// Lays out the machine code of a program, with a stub into the interpreter for each callee that has none.
#pragma once

#include "compiler/image/image_writer.h"
#include "compiler/reach/unit.h"

typedef struct CodeSection CodeSection;

// In the order given. Adds to the image what the code refers to, and tells it where each method is.
CodeSection *code_section_new(Unit *const *units, uint32_t count, ImageWriter *image);
size_t code_section_size(const CodeSection *code);

// After image_lay_out. Writes the site table too, and returns the symbol of the code's section.
ObjectSymbol code_section_write(CodeSection *code, ObjectFile *file);
// Then adds DWARF for it.
void code_section_describe(const CodeSection *code, ObjectFile *file, ObjectSymbol section);
