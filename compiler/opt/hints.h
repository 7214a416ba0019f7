// What stdlib/hints.txt says of the JDK's code. Hints change what is compiled and how, never what it does.
#pragma once

#include "compiler/driver/build_options.h"
#include "runtime/base/map.h"

typedef struct {
  Bytes text;
  TextList roots;        // "class.pattern"
  TextList instantiated; // Class names.
  TextList cut, fast;    // Patterns over the full names of methods.
  Map likely;            // From a class's name to that of its usual subclass, or to "none".
} Hints;

// Read on first use.
const Hints *hints(void);
