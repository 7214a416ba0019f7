// Finds the linkage errors that the program may meet. They are no reason to refuse it: most libraries refer to optional
// ones, and never get there.
#include "compiler/driver/files.h"
#include "compiler/ir/vm_queries.h"
#include "compiler/report/report.h"
#include "runtime/class/names.h"
#include "runtime/classfile/opcodes.h"
#include "runtime/stack/throw.h"

enum { MOST_SHOWN = 3 };

typedef struct {
  Map seen, seen_packages;
  uint32_t count, shown;
  const char *lines;
} Findings;

static Arena arena;

static bool is_new(Map *seen, const char *name) {
  if (map_get(seen, name)) return false;
  map_put(seen, name, (void *)name);
  return true;
}

static bool exists(const char *name) {
  for (BuiltinLoader loader = 0; loader < BUILTIN_LOADER_COUNT; loader++)
    if (archive_find_class(loader, name)) return true;
  return false;
}

// Shows one class for each of the first packages.
static void check_reference(Findings *missing, const Method *user, const char *name) {
  if (*name == '[' || exists(name) || !is_new(&missing->seen, name)) return;
  missing->count++;
  if (missing->shown == MOST_SHOWN || !is_new(&missing->seen_packages, arena_copy(&arena, name, package_length(name))))
    return;
  missing->shown++;
  missing->lines = lasting_format("%s\n  %s, used by %s in %s", missing->lines, dotted_name(&arena, name),
                                  report_method_name(user), report_source_name(user->owner));
}

static void check_references(Findings *missing, const Method *method) {
  if (!method->code || class_is_library(method->owner) || method->owner->flags & CLASS_GENERATED) return;
  if (method->owner->state == CLASS_LOADED) return; // Its code has not been verified.
  const ClassFile *file = class_members(method->owner)->file;
  EACH_INSTRUCTION (instruction, method->code) {
    uint8_t opcode = instruction.opcode;
    if (opcode >= OP_GETSTATIC && opcode <= OP_INVOKEINTERFACE)
      check_reference(missing, method, constant_owner(file, instruction.index));
    if (opcode == OP_NEW || opcode == OP_ANEWARRAY || opcode == OP_CHECKCAST || opcode == OP_INSTANCEOF)
      check_reference(missing, method, constant_text(file, instruction.index));
  }
}

static void link_class(void *class) { class_link(class); }

static void check_link(Findings *unlinked, Class *class) {
  if (class->state != CLASS_LOADED || class_is_library(class) || !is_new(&unlinked->seen, class->name)) return;
  const Object *thrown = try_call(link_class, class);
  if (!thrown || unlinked->count++ >= MOST_SHOWN) return;
  const char *error = exception_describe(&arena, thrown);
  unlinked->lines = lasting_format("%s\n  %s in %s: %.*s", unlinked->lines, class_external_name(&arena, class),
                                   report_source_name(class), (int)strcspn(error, "\n"), error);
}

void report_problems(const FinishedBuild *build) {
  Findings missing = {.lines = ""}, unlinked = {.lines = ""};
  VECTOR_EACH (each, &build->units) {
    const Unit *unit = *each;
    check_link(&unlinked, unit->method->owner);
    check_references(&missing, unit->method);
    VECTOR_EACH (scope, &unit->scopes)
      if (scope->parent) check_references(&missing, unit->symbols.items[scope->method]->method);
  }
  if (missing.count)
    build_warning("%u %s missing%s:%s\n  That is harmless unless this code runs. If it does, add the jars with -cp.",
                  missing.count, missing.count == 1 ? "class is" : "classes are",
                  missing.count > missing.shown ? ", such as" : "", missing.lines);
  if (unlinked.count)
    build_warning("%u %s not link, and will throw if used, as under java:%s", unlinked.count,
                  unlinked.count == 1 ? "class does" : "classes do", unlinked.lines);
}
