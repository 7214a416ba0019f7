#include "compiler/reach/program.h"

Program *program_compile(const BuildOptions *options, const Inputs *inputs, ImageWriter *image) {
  (void)options, (void)inputs, (void)image;
  return NULL;
}

ObjectSymbol program_write(Program *program, ObjectFile *file) {
  (void)program;
  return object_section_symbol(object_file_add_section(file, ".text.java", SECTION_CODE, 16, (Bytes){0}));
}
