// What the natives of java.lang.Class share with the rest of the library. These may collect and throw.
#pragma once

#include "runtime/class/class.h"

// What Class.getName returns.
Object *class_name_string(Class *class);

// A Class[] of their mirrors.
RefArray *class_mirror_array(Class *const *classes, jint count);

// Initialises the class and allocates an instance, on which no constructor has run. Throws InstantiationException for a
// class that can have none.
Object *class_allocate_instance(Class *class);
