// Where the search for what a program needs starts.
#pragma once

#include "compiler/reach/program.h"
#include "compiler/trim/needs.h"

typedef VECTOR(const ClassFile *) ClassFiles;

// All of the application. This comes first.
void need_application(Needs *needs, const ImageWriter *image, const ClassFiles *application);
// Gives the image the ready-made classes that are needed, and needs its classes and instances in turn.
// Returns whether there is more to follow.
bool need_image(Needs *needs, ImageWriter *image);
// Machine code needs its bytecode for line numbers, messages and instructions that it leaves to the interpreter.
void need_compiled_code(Needs *needs, const Program *program);
// What C code calls, throws and generates calls to, as far as it is kept. Returns whether there is more to follow.
bool need_runtime(Needs *needs, ImageWriter *image);
// The charsets whose names are among the application's strings.
void need_named_charsets(Needs *needs, const ClassFiles *application);
// The locales that it names by the constants of java.util.Locale.
void need_named_locales(Needs *needs, const ClassFiles *application);
// One argument of --keep. Ends the build if it names nothing.
void need_kept(Needs *needs, const char *word);
