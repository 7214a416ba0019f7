// Loader constraints (JVMS 5.3.4). For each class name, the loaders that must agree on it form a disjoint set.
#include "runtime/class/internal.h"
#include "runtime/classfile/descriptor.h"

#include <stdlib.h>

typedef struct Constraint {
  struct Constraint *parent; // Null in the one that stands for its set.
  Class *class;              // In that one: what they all must give, once one of them has.
  uint32_t users;            // Its loader, while that lives, and its children.
  char name[];
} Constraint;

static VECTOR(Constraint *) constraints;

static Constraint *representative(Constraint *constraint) {
  while (constraint->parent) constraint = constraint->parent;
  return constraint;
}

static Constraint *set_of(Loader *loader, const char *name) {
  Constraint *constraint = map_get(&loader->constraints, name);
  if (constraint) return representative(constraint);
  constraint = must_allocate(sizeof *constraint + strlen(name) + 1);
  memcpy(constraint->name, name, strlen(name) + 1);
  constraint->class = class_find_loaded(loader, name);
  constraint->users = 1;
  map_put(&loader->constraints, constraint->name, constraint);
  VECTOR_PUSH(&constraints, constraint);
  return constraint;
}

static bool impose(Loader *a, Loader *b, const char *name) {
  HOLD_METADATA_LOCK();
  Class *in_a = class_find_loaded(a, name), *in_b = class_find_loaded(b, name);
  if (in_a && in_b) return in_a == in_b;
  Constraint *smaller = set_of(a, name), *larger = set_of(b, name);
  if (smaller == larger) return true;
  if (smaller->class && larger->class) return smaller->class == larger->class;
  if (smaller->users > larger->users) {
    Constraint *other = smaller;
    smaller = larger;
    larger = other;
  }
  if (smaller->class) larger->class = smaller->class;
  smaller->parent = larger;
  larger->users++;
  return true;
}

const char *constraints_impose(Arena *arena, Loader *a, Loader *b, const char *descriptor) {
  // The built-in loaders always agree, and only they define classes in java/.
  if (a == b || (loader_is_builtin(a) && loader_is_builtin(b))) return NULL;
  for (const char *type = descriptor; (type = strchr(type, 'L')); type = descriptor_skip(type)) {
    if (strncmp(type, "Ljava/", strlen("Ljava/")) == 0) continue;
    const char *name = arena_copy(arena, type + 1, (size_t)(descriptor_skip(type) - type) - 2);
    if (!impose(a, b, name)) return name;
  }
  return NULL;
}

bool constraints_admit(Loader *loader, Class *class) {
  // What a built-in loader defines, its descendants give too.
  Loader *last = loader_is_builtin(loader) ? loader_builtin(LOADER_APP) : loader;
  for (Loader *giver = loader; giver <= last; giver++) {
    Constraint *constraint = map_get(&giver->constraints, class->name);
    if (!constraint) continue;
    constraint = representative(constraint);
    if (constraint->class && constraint->class != class) return false;
    constraint->class = class;
  }
  return true;
}

void constraints_release(Loader *loader) {
  for (uint32_t i = 0; i < loader->constraints.capacity; i++) {
    Constraint *constraint = loader->constraints.entries[i].value;
    while (constraint && --constraint->users == 0) constraint = constraint->parent;
  }
  map_free(&loader->constraints);
}

void constraints_forget_dead_classes(void) {
  uint32_t live = 0;
  VECTOR_EACH (item, &constraints) {
    Constraint *constraint = *item;
    if (constraint->class && !constraint->class->mirror) constraint->class = NULL;
    if (constraint->users)
      constraints.items[live++] = constraint;
    else
      free(constraint);
  }
  constraints.count = live;
}
