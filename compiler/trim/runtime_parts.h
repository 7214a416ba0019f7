// Finds the parts of runtime.o that a trimmed program can reach. The linker cannot, since the natives lie in one table:
// it would keep them all, and they name much of the JDK.
#pragma once

#include "runtime/class/known.h"
#include "runtime/class/native.h"

// Starts with what main() reaches. Unless this is called, everything is kept and the other functions do nothing.
void runtime_parts_read(const char *path);

// These keep all that their argument refers to.
void runtime_keep_symbol(const char *name);
void runtime_keep_native(const NativeBinding *binding);

// Whether the C code that is kept so far names this class or member.
bool runtime_uses_known(const Known *known);

// The object file, in which every other native throws the error for dropped code. Absent if everything is kept.
Bytes runtime_pruned(void);
