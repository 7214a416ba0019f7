// Drops from the archive the parts of the JDK that the program does not need.
#pragma once

#include "compiler/reach/program.h"
#include "compiler/trim/needs.h"

// For --trim. Also completes the image, which image_writer_subset has made, and the choice of the runtime's parts.
Needs *trim_find_needs(const BuildOptions *options, const Inputs *inputs, ImageWriter *image, const Program *program);

// Returns the archive for the binary. `needs` is null without --trim.
Bytes trim_archive(const BuildOptions *options, const Inputs *inputs, const ImageWriter *image, Needs *needs);
