// Argument files, in the syntax of the `java` launcher.
#pragma once

#include "compiler/driver/build_options.h"

// Replaces each "@FILE" by the words of that file, and a leading "@@" by "@". Ends the build if a file cannot be read.
TextList argument_files_expand(int argument_count, char **arguments);
