#include "runtime/interp/watcher.h"

#include "runtime/class/loader.h"
#include "runtime/interp/handlers.h"

const Watcher *interpreter_watcher;

// Their operations may be linked already.
static void forget_bodies(Class *class, void *) {
  ClassMembers *members = class->members;
  for (uint32_t i = 0; members && i < members->method_count; i++) members->methods[i].interpreter_data = NULL;
}

void interpreter_watch(const Watcher *watcher) {
  interpreter_watcher = watcher;
  classes_each(forget_bodies, NULL);
}

HANDLER(op_watch_step) {
  frame->pc = pc;
  interpreter_watcher->step();
  NEXT();
}
