// What stdlib/hints.txt says of the JDK's code. Hints change what is compiled and how, never what it does.
#pragma once

#include "compiler/driver/build_options.h"

// The words of one line, after its verb.
typedef VECTOR(TextList) HintLines;

typedef struct {
  Bytes text;
  HintLines roots, conditional_roots, cuts, lifts, early, fast, likely;
} Hints;

// Read on first use.
const Hints *hints(void);

typedef struct {
  const char *name;
  HintLines *lines;
} HintVerb;

// Reads an installed file of this form into the lists of its verbs, and returns its text.
Bytes hints_read(const char *file, const HintVerb *verbs, size_t verb_count);
