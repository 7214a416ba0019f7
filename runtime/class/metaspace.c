// Memory below 2 GB for the classes that are created at run time. It is mapped as needed, and the blocks of unloaded
// classes are used again for classes of about the same size.
#include "runtime/class/internal.h"

#include <pthread.h>
#include <sys/mman.h>

enum { MAPPING_STEP = 1 << 20, GRANULE = 32, EXACT_SIZES = 32, SIZE_CLASSES = EXACT_SIZES + 32 };

typedef struct {
  uint32_t size_class;
  LowAddress next_free;
  char data[];
} Block;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static uintptr_t top = METASPACE_ADDRESS, mapped_end = METASPACE_ADDRESS;
static LowAddress free_blocks[SIZE_CLASSES];

void metadata_lock(void) { pthread_mutex_lock(&lock); }
void metadata_unlock(void) { pthread_mutex_unlock(&lock); }

// Small sizes grow by a granule, and large ones double.
static size_t block_size(uint32_t size_class) {
  return size_class <= EXACT_SIZES ? (size_t)size_class * GRANULE
                                   : (size_t)EXACT_SIZES * GRANULE << (size_class - EXACT_SIZES);
}

static Block *take_fresh(size_t size) {
  if (size > METASPACE_LIMIT - top) return NULL;
  if (top + size > mapped_end) {
    uintptr_t end = align_up(top + size, MAPPING_STEP);
    if (end > METASPACE_LIMIT) end = METASPACE_LIMIT;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE;
    if (mmap((void *)mapped_end, end - mapped_end, PROT_READ | PROT_WRITE, flags, -1, 0) != (void *)mapped_end)
      return NULL;
    mapped_end = end;
  }
  top += size;
  return (Block *)(top - size);
}

void *metaspace_allocate(size_t size) {
  uint32_t size_class = 1;
  while (block_size(size_class) < sizeof(Block) + size) size_class++;
  HOLD_METADATA_LOCK();
  Block *block = low_pointer(free_blocks[size_class]);
  if (block) {
    free_blocks[size_class] = block->next_free;
    return memset(block->data, 0, size);
  }
  block = take_fresh(block_size(size_class));
  if (!block) return NULL;
  block->size_class = size_class;
  return block->data;
}

void metaspace_free(void *memory) {
  HOLD_METADATA_LOCK();
  Block *block = (Block *)memory - 1;
  block->next_free = free_blocks[block->size_class];
  free_blocks[block->size_class] = low_address(block);
}
