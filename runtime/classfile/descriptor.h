// Walks well-formed field and method descriptors.
#pragma once

#include "runtime/base/base.h"

#include <string.h>

// The text after the type that starts at `type`.
static inline const char *descriptor_skip(const char *type) {
  while (*type == '[') type++;
  return *type == 'L' ? strchr(type, ';') + 1 : type + 1;
}

// Declares `type`, which points to each parameter type of a method descriptor in turn.
#define EACH_PARAMETER(type, descriptor) \
  for (const char *type = (descriptor) + 1; *type != ')'; type = descriptor_skip(type))

static inline const char *descriptor_result(const char *descriptor) {
  const char *type = descriptor + 1;
  while (*type != ')') type = descriptor_skip(type);
  return type + 1;
}

// The type's letter, with 'L' for arrays too.
static inline char descriptor_kind(const char *type) { return *type == '[' ? 'L' : *type; }

// How many local variable or operand slots a value of this kind takes.
static inline unsigned kind_slots(char kind) { return kind == 'J' || kind == 'D' ? 2 : kind != 'V'; }

// log2 of the bytes that a field or element of this kind takes.
static inline unsigned kind_shift(char kind) {
  if (kind == 'J' || kind == 'D') return 3;
  if (kind == 'S' || kind == 'C') return 1;
  return kind == 'B' || kind == 'Z' ? 0 : 2;
}

// The slots that the parameters of a method descriptor take, without a receiver.
static inline unsigned descriptor_parameter_slots(const char *descriptor) {
  unsigned slots = 0;
  EACH_PARAMETER (type, descriptor) slots += kind_slots(*type);
  return slots;
}
