// The paging operations of MappedByteBuffer. Java has aligned each address to a page.
#include <sys/mman.h>
#include <unistd.h>

#include "stdlib/posix/calls.h"

#define OWNER "java/nio/MappedMemoryUtils"

static jboolean is_loaded(jlong address, jlong size, jlong page_count) {
  SCOPED_ARENA(arena);
  unsigned char *pages = arena_allocate(&arena, (size_t)page_count + 1);
  check_io(BLOCKING(mincore(as_pointer(address), (size_t)size, pages)));
  for (jlong i = 0; i < page_count; i++)
    if (!(pages[i] & 1)) return false;
  return true;
}

static void load(jlong address, jlong size) {
  check_io(BLOCKING(madvise(as_pointer(address), (size_t)size, MADV_WILLNEED)));
}

// MADV_DONTNEED would lose the content of a virtual file's mapping, which no file backs. Older kernels lack this hint.
static void unload(jlong address, jlong size) {
  if (BLOCKING(madvise(as_pointer(address), (size_t)size, MADV_PAGEOUT)) < 0 && errno != EINVAL)
    throw_errno(IO_EXCEPTION);
}

static void force(Object *, jlong address, jlong size) {
  check_io(BLOCKING(msync(as_pointer(address), (size_t)size, MS_SYNC)));
}

NATIVE_NOTHING(OWNER, "registerNatives");
NATIVE(OWNER, "isLoaded0", "(JJJ)Z", is_loaded, 0);
NATIVE(OWNER, "load0", "(JJ)V", load, 0);
NATIVE(OWNER, "unload0", "(JJ)V", unload, 0);
NATIVE(OWNER, "force0", "(" FD_TYPE "JJ)V", force, 0);
