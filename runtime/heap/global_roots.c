// Roots that C code holds for as long as it likes. They come in blocks, which never move and are never freed.
#include "runtime/heap/heap.h"
#include "runtime/thread/futex.h"

typedef struct GlobalRoot {
  Object *object; // First, since its address stands for the root. Null in a free one.
  struct GlobalRoot *next_free;
  bool weak;
} GlobalRoot;

enum { BLOCK_LENGTH = 64 };

static VECTOR(GlobalRoot *) blocks;
static GlobalRoot *free_roots;
static uint32_t lock; // Never held across a safepoint.

static void add_block(void) {
  GlobalRoot *block = must_allocate(BLOCK_LENGTH * sizeof *block);
  VECTOR_PUSH(&blocks, block);
  for (int i = 1; i < BLOCK_LENGTH; i++) block[i - 1].next_free = &block[i];
  free_roots = block;
}

Object **global_root_new(void *object, bool weak) {
  futex_lock(&lock);
  if (!free_roots) add_block();
  GlobalRoot *root = free_roots;
  free_roots = root->next_free;
  futex_unlock(&lock);
  *root = (GlobalRoot){.object = object, .weak = weak};
  return &root->object;
}

void global_root_free(Object **root) {
  GlobalRoot *freed = (GlobalRoot *)root;
  futex_lock(&lock);
  *freed = (GlobalRoot){.next_free = free_roots};
  free_roots = freed;
  futex_unlock(&lock);
}

void global_roots_visit(RootVisitor *visitor, bool weak) {
  VECTOR_EACH (block, &blocks) {
    for (GlobalRoot *root = *block; root < *block + BLOCK_LENGTH; root++)
      if (root->weak == weak) visit_pointer(visitor, &root->object);
  }
}
