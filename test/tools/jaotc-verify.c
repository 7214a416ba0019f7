// Parses and verifies class files, which may refer to themselves and to the JDK. Prints a line for each.
//
//   jaotc-verify [-v] FOLDER    every file in it: "NAME accepted" or "NAME ErrorType"; -v adds the messages
//   jaotc-verify --jdk PREFIX   the classes of the JDK whose names start so: only refusals, and a count
#include "compiler/driver/files.h"
#include "compiler/input/jdk.h"
#include "runtime/classfile/verifier.h"

#include <setjmp.h>
#include <stdio.h>

typedef struct {
  const JimageResource *resource;
  const ClassFile *file; // Once it is needed.
} LibraryClass;

typedef struct {
  ClassOracle questions;
  const ClassFile *verified;
  ClassError *error;
  jmp_buf missing;
} Oracle;

static Jdk *jdk;
static Map library;

static void index_library(void) {
  jdk = jdk_open(NULL);
  VECTOR_EACH (resource, &jdk->image.resources) {
    if (strcmp(resource->extension, "class") != 0 || !*resource->folder) continue;
    LibraryClass *class = ARENA_NEW(&jdk->arena, LibraryClass, 1);
    class->resource = resource;
    map_put(&library, arena_format(&jdk->arena, "%s/%s", resource->folder, resource->stem), class);
  }
}

static const ClassFile *load(ClassOracle *questions, const char *name) {
  Oracle *oracle = (Oracle *)questions;
  if (!strcmp(name, oracle->verified->name)) return oracle->verified;
  LibraryClass *class = map_get(&library, name);
  if (class && !class->file)
    class->file =
        classfile_parse(&jdk->arena, jimage_read(&jdk->arena, &jdk->image, class->resource), true, oracle->error);
  if (class && class->file) return class->file;
  oracle->error->type = "java/lang/NoClassDefFoundError";
  snprintf(oracle->error->message, sizeof oracle->error->message, "%s", name);
  _longjmp(oracle->missing, 1);
}

static const ClassFile *superclass(ClassOracle *oracle, const ClassFile *file) {
  return file->super_name ? load(oracle, file->super_name) : NULL;
}

static bool is_interface(ClassOracle *oracle, const char *name) { return load(oracle, name)->access & ACC_INTERFACE; }
static const char *super_name(ClassOracle *oracle, const char *name) { return load(oracle, name)->super_name; }

static const ClassFile *find_superclass(ClassOracle *oracle, const ClassFile *file, const char *name) {
  do file = superclass(oracle, file);
  while (file && strcmp(file->name, name) != 0);
  return file;
}

static bool is_subclass(ClassOracle *oracle, const char *name, const char *super) {
  return find_superclass(oracle, load(oracle, name), load(oracle, super)->name);
}

static size_t package_length(const char *name) { return strrchr(name, '/') ? (size_t)(strrchr(name, '/') - name) : 0; }

static bool is_protected_elsewhere(ClassOracle *oracle, const char *name, const char *member, const char *descriptor) {
  const ClassFile *verified = ((Oracle *)oracle)->verified;
  for (const ClassFile *file = find_superclass(oracle, verified, name); file; file = superclass(oracle, file)) {
    const MemberInfo *members = *descriptor == '(' ? file->methods : file->fields;
    for (unsigned i = 0; i < (*descriptor == '(' ? file->method_count : file->field_count); i++) {
      if (strcmp(members[i].name, member) != 0 || strcmp(members[i].descriptor, descriptor) != 0) continue;
      size_t length = package_length(file->name);
      bool is_elsewhere = length != package_length(verified->name) || strncmp(file->name, verified->name, length) != 0;
      return is_elsewhere && (members[i].access & ACC_PROTECTED);
    }
  }
  return false;
}

static bool is_accepted(Arena *arena, Bytes bytes, ClassError *error) {
  Oracle oracle = {.questions = {.is_interface = is_interface,
                                 .super_name = super_name,
                                 .is_subclass = is_subclass,
                                 .is_protected_elsewhere = is_protected_elsewhere},
                   .verified = classfile_parse(arena, bytes, false, error),
                   .error = error};
  if (!oracle.verified || _setjmp(oracle.missing)) return false;
  return verify_class(arena, oracle.verified, &oracle.questions, error);
}

static bool judge(const char *name, Bytes bytes, bool shows_message) {
  Arena arena = {0};
  ClassError error;
  bool accepted = is_accepted(&arena, bytes, &error);
  arena_free(&arena);
  if (!accepted)
    printf("%s %s%s%s\n", name, strrchr(error.type, '/') + 1, shows_message ? ": " : "",
           shows_message ? error.message : "");
  return accepted;
}

static void judge_library(const char *prefix) {
  unsigned accepted = 0;
  for (const MapEntry *entry = library.entries; entry < library.entries + library.capacity; entry++) {
    if (!entry->key || !text_after(entry->key, prefix)) continue;
    const LibraryClass *class = entry->value;
    accepted += judge(entry->key, jimage_read(&jdk->arena, &jdk->image, class->resource), true);
  }
  printf("%u classes accepted\n", accepted);
}

static void judge_folder(const char *folder, bool shows_messages) {
  TextList names = folder_list(folder);
  VECTOR_EACH (name, &names)
    if (judge(*name, file_contents(lasting_format("%s/%s", folder, *name)), shows_messages))
      printf("%s accepted\n", *name);
}

int main(int argument_count, char **arguments) {
  bool is_library = argument_count == 3 && !strcmp(arguments[1], "--jdk");
  bool is_verbose = argument_count == 3 && !strcmp(arguments[1], "-v");
  if (argument_count != 2 && !is_library && !is_verbose) build_error("usage: jaotc-verify [-v] FOLDER | --jdk PREFIX");
  index_library();
  if (is_library)
    judge_library(arguments[2]);
  else
    judge_folder(arguments[argument_count - 1], is_verbose);
}
