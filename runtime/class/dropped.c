// The library takes a LinkageError for a sign to try something else, such as another locale, and so would carry on with
// a wrong result. The error is therefore of a kind that it lets through.
#include "runtime/class/dropped.h"

#include "runtime/archive/pack_format.h"
#include "runtime/class/names.h"
#include "runtime/class/native.h"
#include "runtime/stack/throw.h"
#include "runtime/stack/walk.h"

#include <string.h>

#define ERROR_TYPE "java/lang/InternalError"

// The argument of --keep that brings it back.
static const char *remedy(Arena *arena, const char *name) {
  const char *suffix = strstr(name, "/resources/") ? strchr(name, '_') : NULL;
  if (suffix) return arena_format(arena, "locale:%.*s", (int)strcspn(suffix + 1, "_."), suffix + 1);
  return dotted_name(arena, name);
}

void throw_dropped(const char *name) {
  SCOPED_ARENA(arena);
  throw_new(ERROR_TYPE, "%s is not in this executable; build it with --keep '%s'",
            strchr(name, '.') ? name : dotted_name(&arena, name), remedy(&arena, name));
}

static bool find_caller(const JavaFrame *frame, void *caller) {
  *(JavaFrame *)caller = *frame;
  return strcmp(frame->owner->name, DROPPED_CODE_CLASS) == 0;
}

static Object *throw_for_caller(void) {
  JavaFrame caller;
  stack_walk(current_thread, find_caller, &caller);
  SCOPED_ARENA(arena);
  const char *owner = class_external_name(&arena, caller.owner);
  throw_new(ERROR_TYPE, "the code of %s.%s is not in this executable; build it with --keep '%s'", owner,
            class_members(caller.owner)->methods[caller.method_index].name, owner);
}

NATIVE(DROPPED_CODE_CLASS, DROPPED_CODE_METHOD, DROPPED_CODE_DESCRIPTOR, throw_for_caller, 0);
