// The object file and the linker's result are anonymous files in memory, so a build that fails or is interrupted has
// nothing to clean up. Only the finished binary gets a name.
#include "compiler/driver/link.h"

#include "compiler/driver/files.h"
#include "compiler/driver/link_inputs.h"
#include "compiler/driver/symbol_table.h"
#include "compiler/image/image_writer.h"
#include "compiler/llvm/target.h"
#include "compiler/trim/runtime_parts.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <toolchain.h>
#include <unistd.h>

// Where the linker finds the object file. It is a constant because the name can end up in the symbol table.
#define OBJECT_DESCRIPTOR 3
#define OBJECT_PATH "/proc/self/fd/3"
// Likewise for a pruned runtime.
#define RUNTIME_DESCRIPTOR 4
#define RUNTIME_PATH "/proc/self/fd/4"

static _Noreturn void output_error(const char *output, const char *cause) {
  build_error("cannot write %s: %s", output, cause);
}

static const char *folder_of(const char *path) { return dirname(lasting_format("%s", path)); }

void link_check_output(const BuildOptions *options) {
  struct stat status;
  if (stat(options->output, &status) == 0 && !S_ISREG(status.st_mode))
    output_error(options->output, S_ISDIR(status.st_mode) ? strerror(EISDIR) : "it is not a regular file");
  if (access(lasting_format("%s/.", folder_of(options->output)), W_OK) != 0)
    output_error(options->output, strerror(errno));
}

static int memory_file(const char *name) {
  int created = memfd_create(name, MFD_CLOEXEC);
  int descriptor = created < 0 ? created : fcntl(created, F_DUPFD_CLOEXEC, RUNTIME_DESCRIPTOR + 1);
  if (descriptor < 0) build_error("cannot make a temporary file in memory: %s", strerror(errno));
  close(created);
  return descriptor;
}

void link_check_target(const BuildOptions *options) {
  free(link_inputs(options, link_runtime_path(), OBJECT_PATH).items);
}

static TextList linker_arguments(const BuildOptions *options, const char *runtime) {
  TextList arguments = link_inputs(options, runtime, OBJECT_PATH);
  text_list_append(&arguments, build_target->linker_options);
  // JNI libraries may ask for the invocation interface, and name libjvm.so as the place to find it.
  if (!options->static_link) APPEND(&arguments, "--export-dynamic-symbol=JNI_*", "--soname=libjvm.so");
  APPEND(&arguments, lasting_format("--section-start=%s=%#lx", IMAGE_SECTION, IMAGE_ADDRESS));
  // The natives and the known members are found by their sections' bounds.
  APPEND(&arguments, "--gc-sections", "-z", "nostart-stop-gc", "--build-id=none", "-o", "-");
  if (!options->debug_info) APPEND(&arguments, wants_small_binary(options) ? "--strip-all" : "--strip-debug");
  VECTOR_PUSH(&arguments, NULL);
  return arguments;
}

// Returns -1 if the installed file serves as it is.
static int pruned_runtime_file(void) {
  Bytes pruned = runtime_pruned();
  if (!pruned.data) return -1;
  int descriptor = memory_file("runtime");
  if (write(descriptor, pruned.data, pruned.size) != (ssize_t)pruned.size)
    build_error("cannot write a temporary file in memory: %s", strerror(errno));
  return descriptor;
}

static void run_linker(const BuildOptions *options, int object, int binary) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, object, OBJECT_DESCRIPTOR);
  posix_spawn_file_actions_adddup2(&actions, binary, STDOUT_FILENO);
  int runtime = pruned_runtime_file();
  if (runtime >= 0) posix_spawn_file_actions_adddup2(&actions, runtime, RUNTIME_DESCRIPTOR);
  TextList arguments = linker_arguments(options, runtime >= 0 ? RUNTIME_PATH : link_runtime_path());
  signal(SIGCHLD, SIG_DFL); // If our parent ignored it, the linker's status would be lost.
  pid_t linker;
  int error = posix_spawn(&linker, LINKER_PATH, &actions, NULL, (char **)arguments.items, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (runtime >= 0) close(runtime);
  if (error) build_error("cannot run the linker %s: %s", LINKER_PATH, strerror(error));
  int status;
  if (TEMP_FAILURE_RETRY(waitpid(linker, &status, 0)) < 0) build_error("lost the linker: %s", strerror(errno));
  if (WIFSIGNALED(status)) build_error("the linker was ended by a signal: %s", strsignal(WTERMSIG(status)));
  if (status != 0) build_error("the linker failed");
}

static bool copy_contents(int source, int target) {
  off_t offset = 0;
  ssize_t copied;
  while ((copied = sendfile(target, source, &offset, 1 << 30)) > 0) continue;
  return copied == 0;
}

static mode_t executable_mode(void) {
  mode_t mask = umask(0);
  umask(mask);
  return 0777 & ~mask;
}

// Signals wait while the temporary name exists.
static void install(int binary, const char *output) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  char *temporary = lasting_format("%s/.jaotc-XXXXXX", folder_of(output));
  int descriptor = mkostemp(temporary, O_CLOEXEC);
  if (descriptor < 0) output_error(output, strerror(errno));
  if (!copy_contents(binary, descriptor) || fchmod(descriptor, executable_mode()) != 0 || close(descriptor) != 0 ||
      rename(temporary, output) != 0) {
    int error = errno;
    unlink(temporary);
    output_error(output, strerror(error));
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void link_binary(const BuildOptions *options, ObjectFile *file) {
  int object = memory_file("object"), binary = memory_file("binary");
  object_file_write(file, lasting_format("/proc/self/fd/%d", object));
  run_linker(options, object, binary);
  close(object);
  symbol_table_prune(binary);
  install(binary, options->output);
  close(binary);
}
