// -verbose:class, on standard output and in HotSpot's format. Neither function collects.
#pragma once

#include "runtime/class/class.h"

void class_log_loaded(const Class *class);
// The classes that are there from the start.
void class_log_image(void);
