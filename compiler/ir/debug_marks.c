#include "compiler/ir/debug_marks.h"

#include "compiler/ir/vm_queries.h"

static bool is_enabled;

void debug_marks_enable(void) { is_enabled = true; }

bool method_is_debugged(const Method *method) {
  return is_enabled && method->code && !(method->owner->flags & CLASS_GENERATED) && !class_is_library(method->owner);
}

void debug_mark_line(Cursor *cursor) {
  const Method *method = cursor->function->method;
  if (!method_is_debugged(method)) return;
  const ClassFile *file = class_members(method->owner)->file;
  if (cursor->bci == 0 ||
      classfile_line_at(file, method->code, cursor->bci) != classfile_line_at(file, method->code, cursor->bci - 1))
    IR_ADD_NODE(cursor, IR_CALL_RUNTIME, TYPE_VOID)->text = LINE_MARK;
}

void debug_show_local(Cursor *cursor, uint32_t index, Node *value) {
  const Method *method = cursor->function->method;
  if (method_is_debugged(method))
    IR_ADD_NODE(cursor, IR_SHOW_LOCAL, TYPE_VOID, value)->number = (int64_t)method->code->max_locals << 16 | index;
}
