#include "compiler/opt/hints.h"

#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"

#include <stdlib.h>

// Returns the words that a following line continues.
static TextList *start_line(const char *file, const HintVerb *verbs, size_t verb_count, const char *line) {
  for (const HintVerb *verb = verbs; verb < verbs + verb_count; verb++) {
    if (strncmp(line, verb->name, strcspn(line, " ")) != 0) continue;
    VECTOR_PUSH(verb->lines, (TextList){0});
    return &verb->lines->items[verb->lines->count - 1];
  }
  build_error("%s has a line that means nothing: %s", file, line);
}

Bytes hints_read(const char *file, const HintVerb *verbs, size_t verb_count) {
  Bytes text = file_contents(installation_path(file));
  TextList lines = {0};
  text_split(&lines, (const char *)text.data, "\n");
  TextList *words = NULL;
  VECTOR_EACH (line, &lines) {
    if (**line == '#') continue;
    if (**line != ' ' || !words) words = start_line(file, verbs, verb_count, *line);
    text_split(words, *line + strcspn(*line, " "), " ");
  }
  free(lines.items);
  return text;
}

const Hints *hints(void) {
  static Hints all;
  if (all.text.data) return &all;
  HintVerb verbs[] = {{"root", &all.roots},   {"when", &all.conditional_roots},
                      {"cut", &all.cuts},     {"lift", &all.lifts},
                      {"early", &all.early},  {"fast", &all.fast},
                      {"likely", &all.likely}};
  all.text = hints_read("hints.txt", verbs, COUNT_OF(verbs));
  return &all;
}
