// The few of HotSpot's flags that have a value here. Libraries read them to estimate the sizes of objects.
#include "runtime/heap/boxes.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/thread/stack_bounds.h"
#include "runtime/vm/options.h"
#include "stdlib/posix/calls.h"

#define FLAG "com/sun/management/internal/Flag"
#define ORIGIN "com/sun/management/VMOption$Origin"

typedef struct {
  const char *name;
  char kind;
  jlong value;
  bool is_given; // By an option.
} Flag;

enum { FLAG_COUNT = 6 };

static Flag flag_at(jint index) {
  const Flag flags[] = {
      {"MaxHeapSize", 'J', (jlong)heap_maximum(), vm_options.maximum_heap != 0},
      {"ObjectAlignmentInBytes", 'J', OBJECT_ALIGNMENT, false},
      {"ThreadStackSize", 'J', (jlong)stack_size_for(0) >> 10, vm_options.thread_stack != 0},
      {"UseCompactObjectHeaders", 'Z', true, false},
      {"UseCompressedClassPointers", 'Z', true, false},
      {"UseCompressedOops", 'Z', true, false},
  };
  static_assert(COUNT_OF(flags) == FLAG_COUNT);
  return flags[index];
}

static Object *new_flag(Flag flag) {
  Object *name = string_new(flag.name);
  ROOT(name);
  Object *value = box_value(flag.kind, (Value){.j = flag.value});
  ROOT(value);
  class_initialize(CLASS(ORIGIN));
  Object *origin =
      get_ref(class_mirror(CLASS(ORIGIN)), flag.is_given ? FIELD(ORIGIN, "VM_CREATION") : FIELD(ORIGIN, "DEFAULT"));
  return new_object(METHOD(FLAG, "<init>", "(" STRING_TYPE "Ljava/lang/Object;ZZL" ORIGIN ";)V"), name, value, false,
                    false, origin);
}

static bool is_among(const char *name, const RefArray *names) {
  SCOPED_ARENA(arena);
  for (jint i = 0; i < names->length; i++)
    if (strcmp(name, string_to_utf8(&arena, array_get(names, i))) == 0) return true;
  return false;
}

// Null names ask for all.
static jint get_flags(RefArray *names, RefArray *flags, jint capacity) {
  ROOT(names);
  ROOT(flags);
  jint count = 0;
  for (jint i = 0; i < FLAG_COUNT && count < capacity; i++) {
    Flag flag = flag_at(i);
    if (names && !is_among(flag.name, names)) continue;
    Object *made = new_flag(flag);
    array_set(flags, count++, made);
  }
  return count;
}

NATIVE_NOTHING(FLAG, "initialize");
NATIVE_CONSTANT(FLAG, "getInternalFlagCount", "I", FLAG_COUNT);
NATIVE(FLAG, "getFlags", "([" STRING_TYPE "[L" FLAG ";I)I", get_flags, 0);
