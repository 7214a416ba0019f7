// Links a program's object file with the runtime, and puts the binary in its place.
#pragma once

#include "compiler/driver/build_options.h"
#include "compiler/image/object_file.h"

// Ends the build if the output could not be written, so that the user hears of it before the long stages.
void link_check_output(const BuildOptions *options);
// Likewise if the target is not installed, or the sysroot lacks the C library.
void link_check_target(const BuildOptions *options);

// The output is replaced whole or not at all.
void link_binary(const BuildOptions *options, ObjectFile *file);
