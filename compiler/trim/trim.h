// Drops from the archive the parts of the JDK that the program does not need.
#pragma once

#include "compiler/reach/program.h"

// Returns the archive for the binary. It runs Java code, so the image must have been written.
Bytes trim_archive(const BuildOptions *options, const Inputs *inputs, const ImageWriter *image, const Program *program);
