// Finds the JDK, and reads what its modules hold, require and provide.
#include "compiler/input/jdk.h"

#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"
#include "runtime/classfile/classfile.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <toolchain.h>

#define JDK_RELEASE "25"

// The JDK's release file, or null if `home` is not a JDK of our release.
static const char *release_text(const char *home) {
  Bytes file = home && *home ? file_map(lasting_format("%s/release", home)) : (Bytes){0};
  if (!file.data) return NULL;
  const char *text = lasting_format("\n%.*s", (int)file.size, file.data);
  bool fits = strstr(text, "\nJAVA_VERSION=\"" JDK_RELEASE ".") || strstr(text, "\nJAVA_VERSION=\"" JDK_RELEASE "\"");
  return fits ? text : NULL;
}

const char *jdk_find_home(const char *chosen) {
  if (chosen && !release_text(chosen)) build_error("%s is not a JDK " JDK_RELEASE, chosen);
  // An installation has a class library of its own, whose machine code it has too.
  const char *preferred[] = {chosen, installation_path("jdk"), getenv("JAVA_HOME"), CONFIGURED_JDK};
  for (size_t i = 0; i < COUNT_OF(preferred); i++)
    if (release_text(preferred[i])) return preferred[i];
  glob_t installed;
  if (glob("/usr/lib/jvm/*", 0, NULL, &installed) == 0)
    for (size_t i = 0; i < installed.gl_pathc; i++)
      if (release_text(installed.gl_pathv[i])) return installed.gl_pathv[i];
  build_error("JDK " JDK_RELEASE " was not found; install one, and set JAVA_HOME or give --jdk");
}

static const JimageResource *find_class(const JdkModule *module, const char *folder, const char *stem) {
  VECTOR_EACH (resource, &module->resources) {
    if (strcmp((*resource)->stem, stem) == 0 && strcmp((*resource)->folder, folder) == 0) return *resource;
  }
  return NULL;
}

static const ClassFile *parse_class(Jdk *jdk, const JdkModule *module, const char *folder, const char *stem) {
  const JimageResource *resource = module ? find_class(module, folder, stem) : NULL;
  if (!resource) build_error("the JDK's %s lacks the class %s/%s", jdk->image.path, folder, stem);
  ClassError error;
  const ClassFile *file = classfile_parse(&jdk->arena, jimage_read(&jdk->arena, &jdk->image, resource), true, &error);
  if (!file) build_error("the JDK's %s is damaged: %s", jdk->image.path, error.message);
  return file;
}

static uint16_t next_u16(const uint8_t **at) { return read_u16((*at += 2) - 2); }
static void skip_u16s(const uint8_t **at, size_t count) { *at += 2 * count; }

// Reads the Module attribute (JVMS 4.7.25).
static void read_descriptor(Jdk *jdk, JdkModule *module) {
  enum { REQUIRES_STATIC = 0x40 };
  const ClassFile *file = parse_class(jdk, module, "", "module-info");
  const uint8_t *at = classfile_attribute(file, file->attributes, "Module").data;
  skip_u16s(&at, 3);
  for (unsigned count = next_u16(&at); count--; skip_u16s(&at, 1)) {
    const char *required = constant_text(file, next_u16(&at));
    if (!(next_u16(&at) & REQUIRES_STATIC)) VECTOR_PUSH(&module->requires, required);
  }
  for (int exports_then_opens = 0; exports_then_opens < 2; exports_then_opens++)
    for (unsigned count = next_u16(&at); count--; skip_u16s(&at, next_u16(&at))) skip_u16s(&at, 2);
  for (unsigned count = next_u16(&at); count--;) VECTOR_PUSH(&module->uses, constant_text(file, next_u16(&at)));
  for (unsigned count = next_u16(&at); count--;) {
    const char *service = constant_text(file, next_u16(&at));
    VECTOR_PUSH(&module->provides, service);
    for (unsigned left = next_u16(&at); left--;)
      VECTOR_PUSH(&module->providers, (JdkProvider){service, constant_text(file, next_u16(&at))});
  }
}

// The JDK has its assignment only as code: an initialiser that loads the boot modules' names and stores them as a set,
// then does so for the platform modules. A pool's entries are in order of first use, so it shows the same sequence.
static void assign_loaders(Jdk *jdk) {
  const JdkModule *base = map_get(&jdk->modules_by_name, "java.base");
  const ClassFile *file = parse_class(jdk, base, "jdk/internal/module", "ModuleLoaderMap$Modules");
  BuiltinLoader loader = LOADER_BOOT;
  for (uint16_t i = 1; i < file->constant_count && loader != LOADER_APP; i++) {
    ConstantTag tag = file->constants[i].tag;
    JdkModule *module = tag == CONSTANT_STRING ? map_get(&jdk->modules_by_name, constant_text(file, i)) : NULL;
    if (module) module->loader = loader;
    if (tag != CONSTANT_FIELD) continue;
    if (strcmp(constant_name(file, i), "bootModules") == 0) loader = LOADER_PLATFORM;
    if (strcmp(constant_name(file, i), "platformModules") == 0) loader = LOADER_APP;
  }
  const JdkModule *sql = map_get(&jdk->modules_by_name, "java.sql");
  if (base->loader != LOADER_BOOT || loader != LOADER_APP || (sql && sql->loader != LOADER_PLATFORM))
    build_error("cannot tell which class loaders %s gives its modules", jdk->home);
}

static void add_resource(Jdk *jdk, const JimageResource *resource) {
  JdkModule *module = map_get(&jdk->modules_by_name, resource->module);
  if (!module) {
    module = ARENA_NEW(&jdk->arena, JdkModule, 1);
    *module = (JdkModule){.name = resource->module, .loader = LOADER_APP};
    map_put(&jdk->modules_by_name, module->name, module);
    VECTOR_PUSH(&jdk->modules, module);
  }
  VECTOR_PUSH(&module->resources, resource);
  if (*resource->folder && strcmp(resource->extension, "class") == 0 &&
      !map_get(&jdk->modules_by_package, resource->folder)) {
    map_put(&jdk->modules_by_package, resource->folder, module);
    VECTOR_PUSH(&module->packages, resource->folder);
  }
}

static int by_name(const void *a, const void *b) {
  return strcmp((*(JdkModule *const *)a)->name, (*(JdkModule *const *)b)->name);
}

// Hashing the contents takes longer than the rest of reading the inputs, so the cache remembers the hash for as long as
// the file stays untouched. On another machine, only that memory is lost.
static CacheKey key_of(const Jdk *jdk) {
  struct stat status = {0};
  stat(jdk->image.path, &status);
  uint64_t identity[] = {status.st_dev,          status.st_ino,         status.st_size,        status.st_mtim.tv_sec,
                         status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  CacheKey memo = cache_key_add((CacheKey){0}, jdk->image.index.data, jdk->image.index.size);
  memo = cache_key_add(memo, identity, sizeof identity);
  Bytes known = cache_read(memo);
  if (known.size == sizeof(CacheKey)) return *(const CacheKey *)known.data;
  Bytes contents = file_map(jdk->image.path);
  CacheKey key = cache_key_add((CacheKey){0}, contents.data, contents.size);
  munmap((void *)contents.data, contents.size);
  cache_write(memo, (Bytes){key.bytes, sizeof key.bytes});
  return key;
}

Jdk *jdk_open(const char *home) {
  Jdk *jdk = must_allocate(sizeof *jdk);
  jdk->home = jdk_find_home(home);
  jdk->image = jimage_open(lasting_format("%s/lib/modules", jdk->home));
  jdk->key = key_of(jdk);
  VECTOR_EACH (resource, &jdk->image.resources) add_resource(jdk, resource);
  assign_loaders(jdk);
  qsort(jdk->modules.items, jdk->modules.count, sizeof *jdk->modules.items, by_name);
  VECTOR_EACH (module, &jdk->modules) read_descriptor(jdk, *module);
  return jdk;
}

JdkModule *jdk_module_of_class(const Jdk *jdk, const char *name, size_t length) {
  while (length && name[length - 1] != '/' && name[length - 1] != '.') length--;
  char package[128];
  if (length == 0 || length > sizeof package) return NULL;
  for (size_t i = 0; i < length; i++) package[i] = name[i] == '.' ? '/' : name[i];
  package[length - 1] = '\0';
  return map_get(&jdk->modules_by_package, package);
}
