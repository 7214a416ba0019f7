// The help is the one list of the compiler's options. Suggestions, the manual page and completion are derived from it.
#pragma once

#include "runtime/base/base.h"

// Without `all`, it fits a screen of 80 by 24.
void help_print(bool all);

// The option that the user may have meant, or null.
const char *help_suggest(const char *mistyped);
