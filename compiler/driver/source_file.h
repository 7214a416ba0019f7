// Compiles a program that is given as Java source, with the JDK's javac as an executable of our own making.
#pragma once

#include "compiler/driver/build_options.h"

// Puts a temporary folder of the classes first on the class path, and sets the main class.
void source_file_compile(BuildOptions *options);
// Removes that folder, if there is one. So does the end of the process.
void source_file_clean_up(void);
