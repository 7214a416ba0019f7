// Parses manifests, and is as strict as java.util.jar.Manifest, which reads the same text at run time.
#include "compiler/input/manifest.h"

#include "compiler/driver/files.h"

#include <ctype.h>
#include <strings.h>

enum { LONGEST_LINE = 511, LONGEST_NAME = 70 };

static const char *check_attribute(const char *line) {
  size_t length = 0;
  while (isalnum((unsigned char)line[length]) || line[length] == '-' || line[length] == '_') length++;
  if (length > 0 && length <= LONGEST_NAME && text_after(line + length, ": ")) return NULL;
  if (text_after(line, "\xEF\xBB\xBF")) return "it starts with a byte order mark";
  return "it is not of the form \"Name: value\"";
}

static const char *add_line(TextList *lines, const char *line) {
  if (strlen(line) > LONGEST_LINE) return "it is too long; continue it on lines that start with a space";
  if (line[0] != ' ') {
    VECTOR_PUSH(lines, line);
    return check_attribute(line);
  }
  if (!lines->count) return "it starts with a space, but there is no line to continue";
  const char **last = &lines->items[lines->count - 1];
  *last = lasting_format("%s%s", *last, line + 1);
  return NULL;
}

const char *manifest_parse(Manifest *manifest, Bytes text) {
  *manifest = (Manifest){0};
  char *line = memcpy(must_allocate(text.size + 1), text.data, text.size), *end = line + text.size;
  for (int number = 1;; number++) {
    char *line_end = line;
    while (line_end < end && *line_end != '\r' && *line_end != '\n') line_end++;
    manifest->has_unended_line = line_end == end && line < end;
    if (line_end == line || line_end == end) return NULL;
    char *next = line_end + (text_after(line_end, "\r\n") ? 2 : 1);
    *line_end = '\0';
    const char *problem = add_line(&manifest->lines, line);
    if (problem) return lasting_format("line %d: %s", number, problem);
    line = next;
  }
}

const char *manifest_value(const Manifest *manifest, const char *name) {
  size_t length = strlen(name);
  for (uint32_t i = manifest->lines.count; i-- > 0;) {
    const char *line = manifest->lines.items[i];
    if (strncasecmp(line, name, length) != 0 || line[length] != ':') continue;
    const char *start = line + length + 1, *end = start + strlen(start);
    while (start < end && isspace((unsigned char)*start)) start++;
    while (start < end && isspace((unsigned char)end[-1])) end--;
    return lasting_format("%.*s", (int)(end - start), start);
  }
  return NULL;
}

TextList manifest_words(const Manifest *manifest, const char *name) {
  TextList words = {0};
  const char *value = manifest_value(manifest, name);
  if (value) text_split(&words, value, " \t\f");
  return words;
}
