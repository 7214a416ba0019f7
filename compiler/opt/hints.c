#include "compiler/opt/hints.h"

#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"

#include <stdlib.h>

static void read_line(Hints *all, const char *line) {
  TextList words = {0};
  text_split(&words, line, " ");
  const char *verb = words.count > 1 ? words.items[0] : "";
  TextList *list = strcmp(verb, "root") == 0  ? &all->roots
                   : strcmp(verb, "new") == 0 ? &all->instantiated
                   : strcmp(verb, "cut") == 0 ? &all->cut
                   : strcmp(verb, "fast") == 0 ? &all->fast : NULL;
  if (!list && strcmp(verb, "likely") != 0) build_error("hints.txt has a line that means nothing: %s", line);
  for (uint32_t i = 1; i < words.count; i++) {
    if (list) VECTOR_PUSH(list, words.items[i]);
    else if (i > 1) map_put(&all->likely, words.items[i], (void *)words.items[1]);
  }
  free(words.items);
}

const Hints *hints(void) {
  static Hints all;
  if (all.text.data) return &all;
  all.text = file_read(installation_path("hints.txt"));
  TextList lines = {0};
  text_split(&lines, (const char *)all.text.data, "\n");
  VECTOR_EACH(line, &lines)
    if (**line != '#') read_line(&all, *line);
  free(lines.items);
  return &all;
}
