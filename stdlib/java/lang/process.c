// Starts child processes. posix_spawn does all that the JDK's helper program does, without copying the heap's mappings.
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "stdlib/posix/text.h"
#include "stdlib/posix/vfs.h"

enum { STREAM_COUNT = 3 };

typedef struct {
  char **arguments; // The program's name comes first, and there is room for one more before it.
  char **environment;
  const char *directory;
  bool merge_errors;
  int child_ends[STREAM_COUNT], parent_ends[STREAM_COUNT];
  bool owns_child_end[STREAM_COUNT];
} Launch;

// Splits a block of `count` zero-ended texts into a null-ended list that has `spare` free places at its start.
static char **split_block(Arena *arena, const ByteArray *block, jint count, size_t spare) {
  char **list = ARENA_NEW(arena, char *, spare + (size_t)count + 1);
  char *text = byte_array_text(arena, block);
  for (jint i = 0; i < count; i++, text += strlen(text) + 1) list[spare + (size_t)i] = text;
  return list;
}

// A child cannot read the archive, so it gets a copy of a virtual file.
static int copy_to_memory(int fd) {
  int copy = memfd_create("input", MFD_CLOEXEC);
  if (copy < 0) return -1;
  char buffer[8192];
  ssize_t count = 0;
  while ((count = vfs_read(fd, buffer, sizeof buffer)) > 0 && vfs_write_all(copy, buffer, (size_t)count) == 0) {
  }
  if (count == 0 && lseek(copy, 0, SEEK_SET) == 0) return copy;
  close(copy);
  return -1;
}

// A stream whose descriptor is -1 gets a pipe.
static bool open_stream(Launch *launch, int stream) {
  int *child_end = &launch->child_ends[stream];
  if (is_virtual_fd(*child_end)) {
    *child_end = copy_to_memory(*child_end);
    return launch->owns_child_end[stream] = *child_end >= 0;
  }
  if (*child_end != -1) return true;
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) < 0) return false;
  *child_end = ends[stream != STDIN_FILENO];
  launch->parent_ends[stream] = ends[stream == STDIN_FILENO];
  return launch->owns_child_end[stream] = true;
}

static const char *find_on_path(Arena *arena, const char *name) {
  const char *path = getenv("PATH");
  char *folders = arena_text(arena, path ? path : "/bin:/usr/bin");
  for (const char *folder; !strchr(name, '/') && (folder = strsep(&folders, ":"));) {
    const char *file = arena_format(arena, "%s/%s", folder[0] ? folder : ".", name);
    if (vfs_access(file, X_OK) == 0) return file;
  }
  return name;
}

// Returns errno, or 0. The program is looked for on this process's PATH, not the child's.
static int spawn(Arena *arena, const Launch *launch, pid_t *pid) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < STREAM_COUNT; stream++) {
    bool is_merged = stream == STDERR_FILENO && launch->merge_errors;
    posix_spawn_file_actions_adddup2(&actions, is_merged ? STDOUT_FILENO : launch->child_ends[stream], stream);
  }
  posix_spawn_file_actions_addclosefrom_np(&actions, STREAM_COUNT);
  if (launch->directory) posix_spawn_file_actions_addchdir_np(&actions, launch->directory);

  posix_spawnattr_t attributes;
  sigset_t no_signals;
  sigemptyset(&no_signals);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &no_signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  char **arguments = launch->arguments;
  int error = BLOCKING(posix_spawnp(pid, arguments[0], &actions, &attributes, arguments, launch->environment));
  if (error == ENOEXEC) { // A script without "#!".
    arguments[0] = (char *)find_on_path(arena, arguments[0]);
    *--arguments = "/bin/sh";
    error = BLOCKING(posix_spawn(pid, arguments[0], &actions, &attributes, arguments, launch->environment));
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

static jint start_process(Object *, jint, ByteArray *, ByteArray *program, ByteArray *arguments, jint argument_count,
                          ByteArray *environment, jint variable_count, ByteArray *directory, IntArray *fds,
                          jboolean merge_errors) {
  ROOT(fds);
  SCOPED_ARENA(arena);
  Launch launch = {
      .arguments = split_block(&arena, arguments, argument_count, 2) + 1,
      .environment = environment ? split_block(&arena, environment, variable_count, 0) : environ,
      .directory = byte_array_text(&arena, directory),
      .merge_errors = merge_errors,
      .parent_ends = {-1, -1, -1},
  };
  launch.arguments[0] = byte_array_text(&arena, program);
  memcpy(launch.child_ends, fds->elements, sizeof launch.child_ends);

  pid_t pid = -1;
  bool has_streams = open_stream(&launch, 0) && open_stream(&launch, 1) && open_stream(&launch, 2);
  int error = has_streams ? spawn(&arena, &launch, &pid) : errno;
  for (int stream = 0; stream < STREAM_COUNT; stream++) {
    if (launch.owns_child_end[stream]) close(launch.child_ends[stream]);
    if (error && launch.parent_ends[stream] != -1) close(launch.parent_ends[stream]);
  }
  if (error)
    throw_new(IO_EXCEPTION, "%s, error: %d (%s) ", has_streams ? "Exec failed" : "Bad file descriptor", error,
              strerror(error));
  memcpy(fds->elements, launch.parent_ends, sizeof launch.parent_ends);
  return pid;
}

// If SIGCHLD is ignored, as a parent may have arranged, the kernel discards the exit codes of children.
static void keep_exit_codes(void) {
  check_io(sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL, .sa_flags = SA_NOCLDSTOP | SA_RESTART}, NULL));
}

NATIVE("java/lang/ProcessImpl", "init", "()V", keep_exit_codes, 0);
NATIVE("java/lang/ProcessImpl", "forkAndExec", "(I[B[B[BI[BI[B[IZ)I", start_process, 0);
