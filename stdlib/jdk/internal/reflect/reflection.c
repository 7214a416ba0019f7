// The natives of jdk.internal.reflect.Reflection.
#include "runtime/class/native.h"
#include "runtime/class/resolve.h"
#include "runtime/stack/records.h"
#include "runtime/stack/walk.h"

#define OWNER "jdk/internal/reflect/Reflection"

typedef struct {
  int frames_to_skip;
  Class *caller;
} CallerSearch;

static bool find_caller(const JavaFrame *frame, void *context) {
  CallerSearch *search = context;
  if (search->frames_to_skip-- > 0 || frame->flags & METHOD_REFLECTIVE) return true;
  search->caller = frame->owner;
  return false;
}

static Object *caller_class(void) {
  CallerSearch search = {.frames_to_skip = 2}; // This native's, and that of the method that asks.
  stack_walk(current_thread, find_caller, &search);
  return search.caller ? class_mirror(search.caller) : NULL;
}

static jint class_access_flags(Object *mirror) { return mirror_class(mirror)->access; }

static jboolean are_nest_mates(Object *first, Object *second) {
  ROOT(first);
  ROOT(second);
  Class *host = class_nest_host(mirror_class(first));
  return host == class_nest_host(mirror_class(second));
}

NATIVE(OWNER, "getCallerClass", "()Ljava/lang/Class;", caller_class, NATIVE_PURE);
NATIVE(OWNER, "getClassAccessFlags", "(Ljava/lang/Class;)I", class_access_flags, NATIVE_LEAF | NATIVE_PURE);
NATIVE(OWNER, "areNestMates", "(Ljava/lang/Class;Ljava/lang/Class;)Z", are_nest_mates, NATIVE_PURE);
