#include "compiler/opt/hints.h"

#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"

#include <stdlib.h>

// Returns the words that a following line continues.
static TextList *start_line(Hints *all, const char *verb) {
  static const char *const VERBS[] = {"root", "when", "cut", "lift", "early", "fast", "likely"};
  HintLines *lists[] = {&all->roots, &all->conditional_roots, &all->cuts, &all->lifts, &all->early,
                        &all->fast,  &all->likely_lines};
  for (size_t i = 0; i < COUNT_OF(VERBS); i++) {
    if (strncmp(verb, VERBS[i], strcspn(verb, " ")) != 0) continue;
    VECTOR_PUSH(lists[i], (TextList){0});
    return &lists[i]->items[lists[i]->count - 1];
  }
  build_error("hints.txt has a line that means nothing: %s", verb);
}

const Hints *hints(void) {
  static Hints all;
  if (all.text.data) return &all;
  all.text = file_contents(installation_path("hints.txt"));
  TextList lines = {0};
  text_split(&lines, (const char *)all.text.data, "\n");
  TextList *words = NULL;
  VECTOR_EACH (line, &lines) {
    if (**line == '#') continue;
    if (**line != ' ' || !words) words = start_line(&all, *line);
    text_split(words, *line + strcspn(*line, " "), " ");
  }
  free(lines.items);
  VECTOR_EACH (line, &all.likely_lines)
    for (uint32_t i = 1; i < line->count; i++) map_put(&all.likely, line->items[i], (void *)line->items[0]);
  return &all;
}
