#include "compiler/trim/rules.h"

#include <fnmatch.h>
#include <string.h>

const TrimRules *trim_rules(void) {
  static TrimRules rules;
  static Bytes text;
  if (text.data) return &rules;
  HintVerb verbs[] = {{"whole", &rules.whole},   {"when", &rules.when},         {"cut", &rules.cuts},
                      {"sealed", &rules.sealed}, {"optional", &rules.optional}, {"toolonly", &rules.tool_only}};
  text = hints_read("trim.txt", verbs, COUNT_OF(verbs));
  return &rules;
}

// Most patterns fail in their first letters, which is much quicker to see without fnmatch.
bool text_matches(const char *pattern, const char *text) {
  for (; *pattern && *pattern == *text && *pattern != '*' && *pattern != '['; pattern++) text++;
  return *pattern == '*' || *pattern == '[' || *pattern == '?' ? fnmatch(pattern, text, 0) == 0 : !*pattern && !*text;
}

bool line_matches(const TextList *line, uint32_t first, const char *text) {
  for (uint32_t i = first; i < line->count; i++)
    if (text_matches(line->items[i], text)) return true;
  return false;
}

bool lines_match(const HintLines *lines, const char *text) {
  VECTOR_EACH (line, lines)
    if (line_matches(line, 0, text)) return true;
  return false;
}
