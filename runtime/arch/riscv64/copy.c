// The linker puts these in the place of memmove and memcpy, which here copy single bytes at the ends of a range. A
// thread that races with the copying of an array or an object must never see half a reference or half an int.
#include "runtime/base/base.h"

void *library_move(void *to, const void *from, size_t size) __asm__("__real_memmove");
void *move_whole_words(void *to, const void *from, size_t size) __asm__("__wrap_memmove");
[[gnu::alias("__wrap_memmove")]] void *copy_whole_words(void *to, const void *from,
                                                        size_t size) __asm__("__wrap_memcpy");

// Being volatile keeps the loops from becoming calls of memmove again.
#define MOVE(type)                                                                  \
  do {                                                                              \
    volatile type *target = to;                                                     \
    const volatile type *source = from;                                             \
    size_t count = size / sizeof *source;                                           \
    if ((uintptr_t)to - (uintptr_t)from >= size)                                    \
      _Pragma("unroll 4") for (size_t i = 0; i < count; i++) target[i] = source[i]; \
    else                                                                            \
      while (count--) target[count] = source[count];                                \
  } while (0)

void *move_whole_words(void *to, const void *from, size_t size) {
  uintptr_t all = (uintptr_t)to | (uintptr_t)from | size;
  if (all % sizeof(uint32_t)) return library_move(to, from, size);
  if (all % sizeof(uint64_t))
    MOVE(uint32_t);
  else
    MOVE(uint64_t);
  return to;
}
