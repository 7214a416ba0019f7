// Accepts the flags of GraalVM's native-image, so that a build script moves over by changing one word.
#pragma once

#include "compiler/driver/build_options.h"

// Replaces them with ours, and drops those that configure what needs no configuration here.
TextList native_image_translate(TextList arguments);
