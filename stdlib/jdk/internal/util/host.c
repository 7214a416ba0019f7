// Finds the locale and the user as `java` does. setlocale and getpwuid would take a good part of a binary's start-up,
// so they run only where the answer cannot be had without them.
#include "stdlib/jdk/internal/util/host.h"
#include "stdlib/posix/name_service.h"

#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool starts_with(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }
static bool is_posix_locale(const char *name) { return strcmp(name, "C") == 0 || strcmp(name, "POSIX") == 0; }
static bool is_utf8_locale(const char *name) { return strcmp(name, "C.UTF-8") == 0 || strcmp(name, "C.utf8") == 0; }

// Whether the environment names only locales that are part of the C library.
static bool has_builtin_locale(void) {
  for (char **entry = environ; *entry; entry++) {
    if (**entry != 'L' || (!starts_with(*entry, "LC_") && !starts_with(*entry, "LANG="))) continue;
    const char *equals = strchr(*entry, '=');
    if (equals && equals[1] && !is_posix_locale(equals + 1) && !is_utf8_locale(equals + 1)) return false;
  }
  return true;
}

static const char *chosen_locale(const char *category) {
  const char *variables[] = {"LC_ALL", category, "LANG"};
  for (size_t i = 0; i < COUNT_OF(variables); i++) {
    const char *name = getenv(variables[i]);
    if (name && *name) return name;
  }
  return "C";
}

// Ends the text at the separator, and returns what followed it, or null.
static char *split_at(char *text, char separator) {
  char *found = strchr(text, separator);
  if (!found) return NULL;
  *found = '\0';
  return found + 1;
}

static void apply_modifier(LocaleName *locale, const char *modifier) {
  static const struct {
    const char *modifier, *script, *variant;
  } meanings[] = {
      {"arabic", "Arab", NULL}, {"cyrillic", "Cyrl", NULL}, {"devanagari", "Deva", NULL},   {"iqtelif", "Latn", NULL},
      {"latin", "Latn", NULL},  {"nynorsk", NULL, "NY"},    {"valencia", NULL, "valencia"},
  };
  for (size_t i = 0; i < COUNT_OF(meanings); i++) {
    if (strcmp(modifier, meanings[i].modifier) != 0) continue;
    locale->script = meanings[i].script;
    locale->variant = meanings[i].variant;
  }
}

// A name has the form language_COUNTRY.encoding@modifier.
static LocaleName parse_locale(Arena *arena, const char *name) {
  char *language = arena_text(arena, is_posix_locale(name) ? "en_US" : name);
  const char *modifier = split_at(language, '@');
  split_at(language, '.');
  const char *country = split_at(language, '_');
  LocaleName locale = {.language = is_posix_locale(language) ? "en" : language, .country = country};
  if (modifier) apply_modifier(&locale, modifier);
  return locale;
}

HostLocale host_locale(Arena *arena) {
  if (has_builtin_locale()) {
    const char *format = chosen_locale("LC_CTYPE");
    return (HostLocale){parse_locale(arena, chosen_locale("LC_MESSAGES")), parse_locale(arena, format),
                        is_utf8_locale(format) ? "UTF-8" : "ANSI_X3.4-1968"};
  }
  (void)setlocale(LC_ALL, ""); // On failure the locale stays "C".
  HostLocale locale = {parse_locale(arena, setlocale(LC_MESSAGES, NULL)),
                       parse_locale(arena, setlocale(LC_CTYPE, NULL)), arena_text(arena, nl_langinfo(CODESET))};
  if (strcmp(locale.encoding, "EUC-JP") == 0) locale.encoding = "EUC-JP-LINUX";
  return locale;
}

// A line of /etc/passwd has the form name:password:uid:gid:comment:home:shell.
static bool parse_account(Arena *arena, char *line, uid_t uid, HostUser *user) {
  enum { NAME = 0, UID = 2, HOME = 5, FIELD_COUNT };
  const char *fields[FIELD_COUNT];
  for (int i = 0; i < FIELD_COUNT; i++) {
    fields[i] = line;
    line = split_at(line, ':');
    if (!line) return false;
  }
  char *end;
  if (strtoul(fields[UID], &end, 10) != uid || end == fields[UID] || strchr("#+-", fields[NAME][0])) return false;
  *user = (HostUser){arena_text(arena, fields[NAME]), arena_text(arena, fields[HOME])};
  return true;
}

// Looks only at the start of the file, which on most machines is all of it.
static bool find_local_account(Arena *arena, uid_t uid, HostUser *user) {
  int file = open("/etc/passwd", O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  char text[4096];
  ssize_t size = read(file, text, sizeof text - 1);
  close(file);
  if (size < 0) return false;
  text[size] = '\0';
  for (char *line = text, *next; (next = split_at(line, '\n')); line = next)
    if (parse_account(arena, line, uid, user)) return true;
  return false;
}

HostUser host_user(Arena *arena) {
  uid_t uid = getuid();
  HostUser user = {"?", ""};
  if (!find_local_account(arena, uid, &user)) {
    name_service_prepare();
    const struct passwd *account = getpwuid(uid);
    if (account) user = (HostUser){arena_text(arena, account->pw_name), arena_text(arena, account->pw_dir)};
  }
  if (strlen(user.home) < 2) {
    const char *home = getenv("HOME");
    user.home = home && *home ? home : "?";
  }
  return user;
}
