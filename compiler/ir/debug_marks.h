// With -g, the application's methods are built for a debugger. A call marks the start of each line, and each local has
// a copy in the frame. They are neither optimised nor inlined.
#pragma once

#include "compiler/ir/ir.h"

#define LINE_MARK "compiled_mark_line"

void debug_marks_enable(void);
bool method_is_debugged(const Method *method);

// These do nothing in other methods. The first adds a mark if a line starts at the cursor.
void debug_mark_line(Cursor *cursor);
void debug_show_local(Cursor *cursor, uint32_t index, Node *value);
