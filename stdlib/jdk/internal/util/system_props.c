// The raw material of the system properties, taken from the options and the environment of this run.
#include "runtime/class/known.h"
#include "runtime/class/names.h"
#include "runtime/class/native.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/stack/throw.h"
#include "runtime/vm/boot.h"
#include "runtime/vm/options.h"
#include "stdlib/jdk/internal/util/host.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#define RAW "jdk/internal/util/SystemProps$Raw"
#define LIBRARY_PATH "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib"

// The library's indexes into the result of platformProperties. Those left out are for other systems.
enum {
  DISPLAY_COUNTRY,
  DISPLAY_LANGUAGE,
  DISPLAY_SCRIPT,
  DISPLAY_VARIANT,
  FILE_SEPARATOR,
  FORMAT_COUNTRY,
  FORMAT_LANGUAGE,
  FORMAT_SCRIPT,
  FORMAT_VARIANT,
  TEMPORARY_DIRECTORY = 17,
  LINE_SEPARATOR,
  NATIVE_ENCODING,
  OS_ARCH,
  OS_NAME,
  OS_VERSION,
  PATH_SEPARATOR,
  DATA_MODEL = 31,
  CPU_ENDIAN,
  UNICODE_ENCODING = 34,
  JNU_ENCODING,
  USER_DIRECTORY = 37,
  USER_HOME,
  USER_NAME,
  PLATFORM_PROPERTY_COUNT,
};

// No charset can be used this early, so text is decoded here. It is taken as UTF-8 in all other encodings.
static enum { TEXT_UTF8, TEXT_ASCII, TEXT_LATIN1 } text_encoding;

static Object *decode(Arena *arena, const char *text) {
  if (!text || text_encoding == TEXT_UTF8) return string_new(text);
  size_t length = strlen(text);
  jchar *chars = ARENA_NEW(arena, jchar, length);
  for (size_t i = 0; i < length; i++) {
    uint8_t byte = (uint8_t)text[i];
    chars[i] = byte < 0x80 || text_encoding == TEXT_LATIN1 ? byte : 0xFFFD;
  }
  return string_from_chars(chars, (jint)length);
}

static RefArray *decode_all(Arena *arena, const char *const *texts, jint count) {
  RefArray *strings = heap_new_array(CLASS("[Ljava/lang/String;"), count);
  ROOT(strings);
  for (jint i = 0; i < count; i++) {
    Object *string = decode(arena, texts[i]);
    array_set(strings, i, string);
  }
  return strings;
}

static RefArray *platform_properties(void) {
  SCOPED_ARENA(arena);
  HostLocale locale = host_locale(&arena);
  if (strcmp(locale.encoding, "ANSI_X3.4-1968") == 0) text_encoding = TEXT_ASCII;
  if (strcmp(locale.encoding, "ISO-8859-1") == 0) text_encoding = TEXT_LATIN1;
  HostUser user = host_user(&arena);
  struct utsname system;
  uname(&system);
  char directory[PATH_MAX];
  if (!getcwd(directory, sizeof directory))
    throw_new("java/lang/Error", "Properties init: Could not determine current working directory.");

  const char *values[PLATFORM_PROPERTY_COUNT] = {
      [DISPLAY_COUNTRY] = locale.display.country,
      [DISPLAY_LANGUAGE] = locale.display.language,
      [DISPLAY_SCRIPT] = locale.display.script,
      [DISPLAY_VARIANT] = locale.display.variant,
      [FILE_SEPARATOR] = "/",
      [FORMAT_COUNTRY] = locale.format.country,
      [FORMAT_LANGUAGE] = locale.format.language,
      [FORMAT_SCRIPT] = locale.format.script,
      [FORMAT_VARIANT] = locale.format.variant,
      [TEMPORARY_DIRECTORY] = "/tmp",
      [LINE_SEPARATOR] = "\n",
      [NATIVE_ENCODING] = locale.encoding,
      [OS_ARCH] = strcmp(system.machine, "x86_64") == 0 ? "amd64" : system.machine,
      [OS_NAME] = system.sysname,
      [OS_VERSION] = system.release,
      [PATH_SEPARATOR] = ":",
      [DATA_MODEL] = sizeof(void *) == 8 ? "64" : "32",
      [CPU_ENDIAN] = "little",
      [UNICODE_ENCODING] = "UnicodeLittle",
      [JNU_ENCODING] = locale.encoding,
      [USER_DIRECTORY] = directory,
      [USER_HOME] = user.home,
      [USER_NAME] = user.name,
  };
  return decode_all(&arena, values, PLATFORM_PROPERTY_COUNT);
}
NATIVE(RAW, "platformProperties", "()[Ljava/lang/String;", platform_properties, 0);

// A constant that describes the class library.
#define LIBRARY_VERSION(arena, field) \
  string_to_utf8(arena, get_ref(class_mirror(CLASS("java/lang/VersionProps")), FIELD("java/lang/VersionProps", field)))

// The main class and its arguments.
static const char *command_text(Arena *arena) {
  const char *main_class = dotted_name(arena, archive_program().main_class);
  size_t size = strlen(main_class) + 1;
  for (char **argument = program_arguments; *argument; argument++) size += strlen(*argument) + 1;
  char *text = arena_allocate(arena, size), *end = stpcpy(text, main_class);
  for (char **argument = program_arguments; *argument; argument++) end = stpcpy(stpcpy(end, " "), *argument);
  return text;
}

// Keys and values in turn. A later key wins.
static RefArray *vm_properties(void) {
  SCOPED_ARENA(arena);
  class_initialize(CLASS("java/lang/VersionProps"));
  const char *search_path = getenv("LD_LIBRARY_PATH");
  const char *defaults[][2] = {
      {"java.home", VIRTUAL_JAVA_HOME},
      {"java.class.path", archive_program().class_path},
      {"java.library.path", search_path ? arena_format(&arena, "%s:" LIBRARY_PATH, search_path) : LIBRARY_PATH},
      {"java.vm.specification.name", "Java Virtual Machine Specification"},
      {"java.vm.specification.vendor", "Oracle Corporation"},
      {"java.vm.specification.version", LIBRARY_VERSION(&arena, "VERSION_SPECIFICATION")},
      {"java.vm.name", "jaotc-c"},
      {"java.vm.vendor", "jaotc-c"},
      {"java.vm.version", LIBRARY_VERSION(&arena, "java_runtime_version")},
      {"java.vm.info", "ahead-of-time mode"},
      {"jdk.debug", "release"},
      {"sun.boot.library.path", VIRTUAL_JAVA_HOME "/lib"},
      {"sun.java.command", command_text(&arena)},
      {"sun.java.launcher", "SUN_STANDARD"},
      {"sun.management.compiler", "jaotc-c"},
  };
  const char **texts = ARENA_NEW(&arena, const char *, 2 * (COUNT_OF(defaults) + vm_options.properties.count));
  memcpy((void *)texts, (const void *)defaults, sizeof defaults);
  jint count = 2 * COUNT_OF(defaults);
  VECTOR_EACH (property, &vm_options.properties) {
    const char *end = strchrnul(*property, '=');
    texts[count++] = arena_copy(&arena, *property, (size_t)(end - *property));
    texts[count++] = *end ? end + 1 : end;
  }
  return decode_all(&arena, texts, count);
}
NATIVE(RAW, "vmProperties", "()[Ljava/lang/String;", vm_properties, 0);
