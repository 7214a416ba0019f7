// Blanks separate words, and '#' starts a comment. Quotes hold up to the end of the line, and only they allow escapes.
#include "compiler/driver/argument_files.h"

#include "compiler/driver/files.h"

#include <ctype.h>

#define BLANKS " \t\f\r\n"

static bool ends_line(char c) { return !c || c == '\n' || c == '\r'; }

static char unescaped(char c) {
  static const char letters[] = "nrtf", meanings[] = "\n\r\t\f";
  const char *letter = strchr(letters, c);
  return letter ? meanings[letter - letters] : c;
}

// Copies what follows an opening quote, and returns the place after the closing one.
static const char *copy_quoted(const char *at, char quote, char **end) {
  while (!ends_line(*at) && *at != quote) {
    if (*at != '\\') {
      *(*end)++ = *at++;
    } else if (ends_line(*++at)) {
      at += strspn(at, BLANKS);
    } else {
      *(*end)++ = unescaped(*at++);
    }
  }
  return at + (*at == quote);
}

static void add_words(TextList *words, const char *at) {
  char *end = must_allocate(strlen(at) + 1);
  while (*(at += strspn(at, BLANKS))) {
    if (*at == '#') {
      at += strcspn(at, "\r\n");
      continue;
    }
    VECTOR_PUSH(words, end);
    while (*at && *at != '#' && !isspace((unsigned char)*at)) {
      if (*at == '"' || *at == '\'')
        at = copy_quoted(at + 1, *at, &end);
      else
        *end++ = *at++;
    }
    *end++ = '\0';
  }
}

TextList argument_files_expand(int argument_count, char **arguments) {
  TextList words = {0};
  for (int i = 0; i < argument_count; i++) {
    const char *path = i ? text_after(arguments[i], "@") : NULL;
    if (path && *path && *path != '@')
      add_words(&words, (const char *)file_contents(path).data);
    else
      VECTOR_PUSH(&words, path && *path ? path : arguments[i]);
  }
  return words;
}
