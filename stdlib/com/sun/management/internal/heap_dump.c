// HotSpotDiagnosticMXBean.dumpHeap.
#include "runtime/diagnose/heap_dump.h"
#include "stdlib/posix/calls.h"
#include "stdlib/posix/text.h"

// Only live objects are ever dumped.
static void dump_heap(Object *, Object *path, jboolean) {
  SCOPED_ARENA(arena);
  errno = heap_dump(platform_text(&arena, path));
  if (errno) throw_errno(IO_EXCEPTION);
}
NATIVE("com/sun/management/internal/HotSpotDiagnostic", "dumpHeap0", "(" STRING_TYPE "Z)V", dump_heap, 0);
