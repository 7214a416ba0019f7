// The stages of a build, in order.
#pragma once

#include "compiler/driver/build_options.h"

// Once in a process, since it boots the VM. Returns only if the binary was written.
void build(BuildOptions *options);
