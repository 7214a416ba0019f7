// What stdlib/trim.txt says of the ways in which the JDK finds its own parts by name.
#pragma once

#include "compiler/opt/hints.h"

typedef struct {
  HintLines whole, when, cuts, sealed, optional, tool_only;
} TrimRules;

// Read on first use.
const TrimRules *trim_rules(void);

// Patterns are those of fnmatch.
bool text_matches(const char *pattern, const char *text);
// Whether a word of the line matches, from its word number `first` on.
bool line_matches(const TextList *line, uint32_t first, const char *text);
bool lines_match(const HintLines *lines, const char *text);
