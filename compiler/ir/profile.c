#include "compiler/ir/profile.h"

#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"
#include "compiler/image/address_map.h"
#include "compiler/ir/vm_queries.h"
#include "runtime/base/map.h"
#include "runtime/class/loader.h"
#include "runtime/vm/profile.h"

#include <stdlib.h>

// A method's line in one file. Its sites are parsed when the method is first asked for.
typedef struct Line {
  struct Line *next; // The same method's in another file.
  const char *sites;
  uint32_t shape;
  double entries, weight;
} Line;

typedef struct {
  Map lines;
  TextList names;
  double total;
} ProfileSet;

static Arena profile_arena;
static ProfileSet given, general;
static CacheKey key;
static bool is_recorded, is_given;

static double read_count(const char **at) {
  char *end = NULL;
  double count = **at >= '0' && **at <= '9' ? (double)strtoull(*at, &end, 10) : -1;
  if (end) *at = end;
  return count;
}

// Reads "count;" or "count=class;", and returns false at anything else. The name, if asked for, is copied.
static bool read_tally(const char **at, Tally *tally, bool wants_name) {
  *tally = (Tally){read_count(at), NULL};
  size_t length = **at == '=' ? strcspn(*at, ";\t") : 0;
  if (tally->count < 0 || (*at)[length] != ';') return false;
  if (length && wants_name) tally->class_name = arena_copy(&profile_arena, *at + 1, length - 1);
  *at += length + 1;
  return true;
}

static bool read_line(ProfileSet *set, char *text) {
  char *tab = strchr(text, '\t');
  if (!tab) return false;
  *tab = 0;
  Line *line = ARENA_NEW(&profile_arena, Line, 1);
  line->shape = (uint32_t)strtoul(tab + 1, &tab, 16);
  if (*tab != '\t') return false;
  const char *at = tab + 1;
  line->weight = line->entries = read_count(&at);
  line->sites = at;
  for (Tally tally; *at == '\t';)
    for (at++; *at && *at != '\t'; line->weight += tally.count)
      if (!read_tally(&at, &tally, false)) return false;
  if (*at || line->entries < 0) return false;
  line->next = map_get(&set->lines, text);
  if (!line->next) VECTOR_PUSH(&set->names, text);
  map_put(&set->lines, text, line);
  set->total += line->weight;
  return true;
}

static void read_file(ProfileSet *set, const char *path, Bytes contents) {
  const char *text = (const char *)contents.data;
  if (text_after(text, "\xEF\xBB\xBF")) text += 3;
  const char *version = text_after(text, PROFILE_MAGIC " ");
  if (!version || strlen((const char *)contents.data) != contents.size)
    build_error("%s is not a profile; --pgo takes what a --pgo-instrument binary writes", path);
  if (strtol(version, NULL, 10) != PROFILE_VERSION)
    build_error("%s is a profile of version %ld, and this jaotc-c reads version %d", path, strtol(version, NULL, 10),
                PROFILE_VERSION);
  TextList lines = {0};
  text_split(&lines, text, "\r\n");
  for (uint32_t i = 1; i < lines.count; i++)
    if (lines.items[i][0] != '#' && !read_line(set, (char *)lines.items[i]))
      build_error("the profile %s is damaged at %s", path, lines.items[i]);
  free(lines.items);
}

static Bytes keyed_contents(const char *path) {
  Bytes contents = file_contents(path);
  key = cache_key_add(key, contents.data, contents.size);
  return contents;
}

static Bytes general_contents;

void profiles_load(const BuildOptions *options) {
  is_recorded = options->records_profile;
  is_given = options->profiles.count > 0;
  key = cache_key_add(key, &is_recorded, sizeof is_recorded);
  general_contents = keyed_contents(installation_path("library_profile.txt"));
  VECTOR_EACH (path, &options->profiles) read_file(&given, *path, keyed_contents(*path));
}

CacheKey profiles_key(void) { return key; }
bool profiles_are_recorded(void) { return is_recorded; }
bool profiles_are_given(void) { return is_given; }
double profiles_total(void) { return given.total; }

static void add_tally(SiteProfile *site, Tally tally, uint32_t way, bool by_class) {
  site->total += tally.count;
  VECTOR_EACH (known, &site->tallies) {
    const char *name = known->class_name;
    if (by_class ? strcmp(name ? name : "", tally.class_name ? tally.class_name : "") != 0
                 : known != site->tallies.items + way)
      continue;
    known->count += tally.count;
    return;
  }
  VECTOR_PUSH(&site->tallies, tally);
}

static void add_sites(MethodProfile *profile, const Code *code, const char *at) {
  if (!profile->sites) profile->sites = ARENA_NEW(&profile_arena, SiteProfile *, code->length);
  EACH_INSTRUCTION (instruction, code) {
    if (!profile_site_words(&instruction) || *at != '\t') continue;
    SiteProfile **site = &profile->sites[instruction.bci];
    if (!*site) *site = ARENA_NEW(&profile_arena, SiteProfile, 1);
    at++;
    Tally tally;
    for (uint32_t way = 0; read_tally(&at, &tally, true); way++)
      add_tally(*site, tally, way, profile_counts_receivers(instruction.opcode));
  }
}

static MethodProfile *profile_new(Method *method) {
  // A build that finds everything in the cache never needs the library's profile.
  if (general_contents.data) read_file(&general, "of the library", general_contents);
  general_contents = (Bytes){0};
  Arena arena = {0};
  const char *name =
      arena_format(&arena, "%s.%s%s", profile_class_name(&arena, method->owner), method->name, method->descriptor);
  const ProfileSet *set = map_get(&given.lines, name) || !class_is_library(method->owner) ? &given : &general;
  const Line *line = map_get(&set->lines, name);
  arena_free(&arena);
  if (!line) return NULL;
  MethodProfile *profile = ARENA_NEW(&profile_arena, MethodProfile, 1);
  profile->is_general = set == &general;
  for (; line; line = line->next) {
    profile->entries += line->entries;
    profile->share += line->weight / (set->total + 1);
    if (method->code && line->shape == profile_shape(method->code)) add_sites(profile, method->code, line->sites);
  }
  return profile;
}

const MethodProfile *profile_of(Method *method) {
  static AddressMap numbers;
  static VECTOR(MethodProfile *) all;
  if (!address_map_get(&numbers, method)) {
    VECTOR_PUSH(&all, profile_new(method));
    address_map_put(&numbers, method, all.count);
  }
  return all.items[address_map_get(&numbers, method) - 1];
}

const SiteProfile *profile_site(Method *method, uint32_t bci) {
  const MethodProfile *profile = profile_of(method);
  const SiteProfile *site = profile && profile->sites && bci < method->code->length ? profile->sites[bci] : NULL;
  return site && site->total > 0 ? site : NULL;
}

static Class *generated_class(Class *host, unsigned long ordinal) {
  const ClassFile *file = host ? class_members(host)->file : NULL;
  for (uint16_t i = 1; file && i < file->constant_count; i++) {
    if (file->constants[i].tag != CONSTANT_INVOKE_DYNAMIC || ordinal--) continue;
    const Method *entry = query_call_site(host, i);
    return entry ? entry->owner : NULL;
  }
  return NULL;
}

Class *profile_class(const char *name) {
  Loader *loader = loader_builtin(LOADER_APP);
  const char *digits = strrchr(name, '$');
  if (!digits || digits == name || digits[-1] != '$' || !digits[1] || digits[1 + strspn(digits + 1, "0123456789")])
    return query_class_named(loader, name);
  Class *class =
      generated_class(query_class_named(loader, arena_copy(&profile_arena, name, (size_t)(digits - 1 - name))),
                      strtoul(digits + 1, NULL, 10));
  return class ? class : query_class_named(loader, name);
}

void profiles_each_method(void (*visit)(Method *method, void *context), void *context) {
  VECTOR_EACH (name, &given.names) {
    const char *dot = strchr(*name, '.');
    const char *descriptor = dot ? strchr(dot, '(') : NULL;
    Class *class = descriptor ? profile_class(arena_copy(&profile_arena, *name, (size_t)(dot - *name))) : NULL;
    Method *method = class ? class_declared_method(
                                 class, arena_copy(&profile_arena, dot + 1, (size_t)(descriptor - dot - 1)), descriptor)
                           : NULL;
    if (method) visit(method, context);
  }
}
