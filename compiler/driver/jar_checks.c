// The library's own code makes the checks. It runs in a child process, as it must leave no trace in the base heap.
#include "compiler/driver/jar_checks.h"

#include "runtime/base/map.h"
#include "runtime/class/names.h"
#include "runtime/class/origin.h"
#include "runtime/stack/throw.h"
#include "runtime/vm/boot.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void check(void *name) { class_path_check(name); }

static const char *package_of(Arena *arena, const char *name) { return arena_copy(arena, name, package_length(name)); }

// What is loaded first decides which classes of a package are refused, so the main class goes first.
_Noreturn static void check_all(const TextList *guarded, bool *is_refused) {
  vm_boot(__builtin_frame_address(0));
  class_path_is_checked = true;
  Arena arena = {0};
  Class *main_class;
  const char *refusal = launch_load_main_class(&arena, &main_class);
  if (refusal) build_error("%s", refusal);
  Map refusals = {0};
  VECTOR_EACH (name, guarded) {
    const char *package = package_of(&arena, *name);
    const Object *thrown = map_get(&refusals, package) ? NULL : try_call(check, (void *)*name);
    if (!thrown) continue;
    map_put(&refusals, package, (void *)*name);
    build_warning("%s may fail to load, so its package is not compiled: %s", dotted_name(&arena, *name),
                  exception_describe(&arena, thrown));
  }
  for (uint32_t i = 0; i < guarded->count; i++)
    is_refused[i] = map_get(&refusals, package_of(&arena, guarded->items[i]));
  _exit(0);
}

TextList jar_checks_run(const TextList *guarded) {
  TextList refused = {0};
  if (!guarded->count) return refused;
  bool *is_refused = mmap(NULL, guarded->count, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  pid_t child = is_refused == MAP_FAILED ? -1 : fork();
  if (child == 0) check_all(guarded, is_refused);
  int status;
  if (child < 0 || waitpid(child, &status, 0) < 0)
    build_error("cannot check signed or sealed jars: %s", strerror(errno));
  if (WIFSIGNALED(status)) build_error("the check of signed or sealed jars ended: %s", strsignal(WTERMSIG(status)));
  if (WEXITSTATUS(status)) exit(1); // It has said why.
  for (uint32_t i = 0; i < guarded->count; i++)
    if (is_refused[i]) VECTOR_PUSH(&refused, guarded->items[i]);
  munmap(is_refused, guarded->count);
  return refused;
}
