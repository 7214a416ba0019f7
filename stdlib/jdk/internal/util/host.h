// What system properties say about the locale and the user of this run. Nothing here collects or throws.
#pragma once

#include "runtime/base/arena.h"

// A part that the locale does not have is null.
typedef struct {
  const char *language, *country, *script, *variant;
} LocaleName;

typedef struct {
  LocaleName display, format;
  const char *encoding;
} HostLocale;

typedef struct {
  const char *name, *home;
} HostUser;

HostLocale host_locale(Arena *arena);
HostUser host_user(Arena *arena);
