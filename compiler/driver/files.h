// Files and paths of the build machine. What these functions return lasts for the life of the process.
#pragma once

#include "compiler/driver/build_options.h"

#include <string.h>

char *lasting_format(const char *format, ...) PRINTF(1);

// Appends the non-empty pieces of `text` between any of the separators.
void text_split(TextList *pieces, const char *text, const char *separators);

// What follows the prefix, or null if the text does not start with it.
static inline const char *text_after(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static inline bool text_ends_with(const char *text, const char *suffix) {
  return strlen(text) >= strlen(suffix) && strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

// Maps a regular file. On failure `data` is null and errno says why.
Bytes file_map(const char *path);
// Reads a regular file, and puts a zero byte after it. Ends the build if it cannot.
Bytes file_contents(const char *path);

// Whether both exist and are one file, under whatever names.
bool files_are_same(const char *first, const char *second);

// All that lies under a folder, through symbolic links, as sorted relative paths. Those of folders end in '/'.
TextList folder_list(const char *folder);
