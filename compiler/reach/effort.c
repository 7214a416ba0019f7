#include "compiler/reach/effort.h"

#include "compiler/ir/debug_marks.h"
#include "compiler/ir/profile.h"
#include "compiler/ir/vm_queries.h"
#include "compiler/opt/hints.h"
#include "runtime/base/map.h"

#include <string.h>

// In bytes of bytecode.
enum { LONGEST_COMPILED_INITIALIZER = 2000, LONGEST_OPTIMIZED_METHOD = 8000, SMALL_CODE = 60000, MEDIUM_CODE = 400000 };

// Of all that a profile counted.
static const double HOT_SHARE = 1e-5;
static const double WARM_SHARE = 1e-7;

// The bytes of bytecode in each jar or class folder, and in the main class's package.
static Map source_sizes;
static size_t main_package_size;

static const Class *written_class(const Class *class) { return class->flags & CLASS_GENERATED ? class->host : class; }

static const char *source_of(const Class *class) {
  const char *source = class->origin == ARCHIVE_NONE ? NULL : archive_code_source(class->origin);
  return source ? source : "";
}

static bool is_in_main_package(const Class *class) {
  const char *main_class = archive_program().main_class;
  size_t length = strrchr(main_class, '/') ? (size_t)(strrchr(main_class, '/') - main_class) + 1 : 0;
  return strncmp(class->name, main_class, length) == 0 && !strchr(class->name + length, '/');
}

void effort_add_class(Class *class) {
  const ClassMembers *members = class_members(class);
  size_t size = 0;
  for (const Method *method = members->methods; method < members->methods + members->method_count; method++)
    size += method->code ? method->code->length : 0;
  if (!map_get(&source_sizes, source_of(class)))
    map_put(&source_sizes, source_of(class), must_allocate(sizeof(size_t)));
  *(size_t *)map_get(&source_sizes, source_of(class)) += size;
  if (is_in_main_package(class)) main_package_size += size;
}

bool is_small_own_code(const Class *class) { return main_package_size <= SMALL_CODE && is_in_main_package(class); }

// The user's own code, in a jar that also holds its dependencies, is judged by itself.
static size_t code_size_around(const Class *class) {
  const size_t *size = map_get(&source_sizes, source_of(class));
  return is_small_own_code(class) ? main_package_size : size ? *size : 0;
}

typedef enum { NO_LOOP, CALLING_LOOP, COMPUTING_LOOP } LoopKind;

// A computing loop works on the elements of primitive arrays.
static LoopKind loop_kind(const Function *function) {
  LoopKind kind = NO_LOOP;
  EACH_BLOCK (block, function->blocks) {
    if (!block->loop || block->exceptional) continue;
    kind = CALLING_LOOP;
    EACH_NODE (node, block)
      if ((node->op == IR_LOAD_ELEMENT || node->op == IR_STORE_ELEMENT) && node->kind != 'L') return COMPUTING_LOOP;
  }
  return kind;
}

static bool runs_once(const Function *function) {
  return strcmp(function->method->name, "<clinit>") == 0 && loop_kind(function) == NO_LOOP;
}

static uint32_t length_of(const Function *function) {
  return function->method->code ? function->method->code->length : 0;
}

bool is_better_interpreted(const Function *function) {
  return length_of(function) > LONGEST_COMPILED_INITIALIZER && runs_once(function);
}

static Effort library_effort(const Method *method, const MethodProfile *profile) {
  if (profile && profile->share >= HOT_SHARE) return EFFORT_LIBRARY;
  VECTOR_EACH (line, &hints()->fast)
    if (method_matches(line, method)) return EFFORT_LIBRARY;
  return EFFORT_SIZE;
}

static Effort application_effort(const BuildOptions *options, const Function *function) {
  // By the size of the code around it, and then by its loops.
  static const Effort EFFORTS[][3] = {{EFFORT_SPEED, EFFORT_SPEED, EFFORT_SPEED},
                                      {EFFORT_PLAIN, EFFORT_LIBRARY, EFFORT_SPEED},
                                      {EFFORT_PLAIN, EFFORT_PLAIN, EFFORT_LIBRARY}};
  if (profiles_are_given()) return loop_kind(function) == NO_LOOP ? EFFORT_SIZE : EFFORT_PLAIN;
  size_t size = code_size_around(written_class(function->method->owner));
  unsigned row = options->optimization == '3'   ? 0
                 : options->optimization == '1' ? 2
                                                : (size > SMALL_CODE) + (size > MEDIUM_CODE);
  return EFFORTS[row][loop_kind(function)];
}

Effort effort_for(const BuildOptions *options, const Function *function) {
  if (options->optimization == '0' || method_is_debugged(function->method)) return EFFORT_NONE;
  if (options->optimization == 's' || options->records_profile || runs_once(function)) return EFFORT_SIZE;
  if (length_of(function) > LONGEST_OPTIMIZED_METHOD) return EFFORT_PLAIN;
  const MethodProfile *profile = profile_of(function->method);
  if (profile && !profile->is_general)
    return profile->share >= HOT_SHARE ? EFFORT_SPEED : profile->share >= WARM_SHARE ? EFFORT_LIBRARY : EFFORT_PLAIN;
  return class_is_library(function->method->owner) ? library_effort(function->method, profile)
                                                   : application_effort(options, function);
}
