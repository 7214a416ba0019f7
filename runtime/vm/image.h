// The image is the ready-made part of a binary: class metadata and a heap, both at fixed addresses.
// Its objects never move. They can be written to, and the card table finds what they then refer to.
#pragma once

#include "runtime/class/known.h"

// The objects that the VM itself holds on to. All VM state that outlives the build is here, in a Class, or in the heap.
typedef struct {
  Ref loaders[BUILTIN_LOADER_COUNT]; // The boot loader's is null.
  Ref boot_packages;                 // The boot loader's table from package to Module.
  Ref boot_unnamed_module;
  Ref module_count; // An int[1]: how many modules have been given an id.
} VmRoots;

extern VmRoots vm_roots;

typedef struct {
  uint32_t hash; // hash_text over class name, name and descriptor in turn. The compiler refuses a collision.
  KnownAnswer answer;
} ImageKnown;

// The tables are open-addressed with linear probing, at most half full, and have mask + 1 entries.
typedef struct {
  char *heap_start, *heap_end;  // The start is aligned to a card.
  const uint8_t *reference_map; // One bit for each four bytes of that heap: set where they hold a reference.
  const LowAddress *classes;    // By hash_text of the name. Array, primitive and generated classes are here too.
  const Ref *strings;           // The interned ones, by image_string_hash.
  const ImageKnown *known;
  uint32_t class_mask, string_mask, known_mask;
  VmRoots roots;
  uint32_t cpu_features;  // Those that the compiled code needs.
  bool checks_class_path; // For class_path_is_checked.
} Image;

static inline uint32_t image_string_hash(jint java_hash) { return (uint32_t)java_hash * 0x9E3779B1U >> 8; }

// Null in the VM that builds the image.
extern const Image *vm_image;

// The step of the boot that makes the main Thread and starts the library from the image.
void image_resume_library(void *unused);

static inline bool image_contains(const void *object) { return (uintptr_t)object < HEAP_ADDRESS; }
