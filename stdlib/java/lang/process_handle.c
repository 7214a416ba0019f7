// ProcessHandle, from /proc. A pid can be reused, so Java identifies a process by its pid and its start time.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "runtime/heap/heap.h"
#include "stdlib/posix/accounts.h"
#include "stdlib/posix/text.h"
#include "stdlib/posix/vfs.h"

#define OWNER "java/lang/ProcessHandleImpl"
#define INFO OWNER "$Info"

typedef struct {
  jlong parent;
  jlong start_time; // In milliseconds since 1970.
  jlong cpu_time;   // In nanoseconds.
} ProcessStatus;

static jlong read_boot_time(void) {
  FILE *statistics = fopen("/proc/stat", "re");
  if (!statistics) return 0;
  char line[256];
  jlong seconds = 0;
  while (!seconds && fgets(line, sizeof line, statistics))
    if (strncmp(line, "btime ", strlen("btime ")) == 0) seconds = strtoll(line + strlen("btime "), NULL, 10);
  fclose(statistics);
  return seconds * 1000;
}

// Read once, so that start times stay the same when the clock is set.
static jlong boot_time(void) {
  static _Atomic jlong milliseconds;
  if (!milliseconds) milliseconds = BLOCKING(read_boot_time());
  return milliseconds;
}

// False if there is no such process.
static bool read_status(jlong pid, ProcessStatus *status) {
  // As proc(5) numbers them. The state is the first field after the command, which may itself hold ") ".
  enum { STATE = 3, PARENT = 4, USER_TICKS = 14, SYSTEM_TICKS = 15, START_TICKS = 22 };
  char path[64], text[2048];
  snprintf(path, sizeof path, "/proc/%lld/stat", (long long)pid);
  char *next = vfs_read_text(path, text, sizeof text) > 0 ? strrchr(text, ')') : NULL;
  if (!next || strlen(next) < strlen(") S")) return false;
  next += strlen(") S");
  jlong fields[START_TICKS + 1] = {0};
  for (int i = STATE + 1; i <= START_TICKS; i++) fields[i] = strtoll(next, &next, 10);
  jlong ticks_per_second = sysconf(_SC_CLK_TCK);
  *status = (ProcessStatus){
      .parent = fields[PARENT],
      .start_time = boot_time() + (fields[START_TICKS] * 1000 / ticks_per_second),
      .cpu_time = (fields[USER_TICKS] + fields[SYSTEM_TICKS]) * (1000000000 / ticks_per_second),
  };
  return true;
}

static jlong current_pid(void) { return getpid(); }

static jint wait_for_exit(jlong pid, jboolean reap) {
  enum { NOT_A_CHILD = -2, SIGNAL_BASE = 0x80 };
  siginfo_t end = {0};
  if (SYSCALL(waitid(P_PID, (id_t)pid, &end, reap ? WEXITED : WEXITED | WNOWAIT)) < 0)
    return errno == ECHILD ? NOT_A_CHILD : -1;
  return end.si_code == CLD_EXITED ? end.si_status : SIGNAL_BASE + end.si_status;
}

static jlong start_time_of(jlong pid) {
  ProcessStatus status;
  return read_status(pid, &status) ? status.start_time : -1;
}

// A start time of 0 matches any.
static jlong parent_of(jlong pid, jlong start_time) {
  if (pid == getpid()) return getppid();
  ProcessStatus status;
  return read_status(pid, &status) && (!start_time || status.start_time == start_time) ? status.parent : -1;
}

static jboolean destroy(jlong pid, jlong start_time, jboolean forcibly) {
  return (!start_time || start_time_of(pid) == start_time) && kill((pid_t)pid, forcibly ? SIGKILL : SIGTERM) == 0;
}

// Lists the children of `parent`, or every process if it is 0. Returns their number, even if the arrays hold fewer.
static jint list_processes(jlong parent, LongArray *pids, LongArray *parents, LongArray *start_times) {
  ROOT(pids);
  ROOT(parents);
  ROOT(start_times);
  Directory *processes = directory_open("/proc");
  if (!processes) throw_errno("java/lang/RuntimeException");
  jint count = 0;
  for (const char *name; (name = directory_next(processes));) {
    jlong pid = strtoll(name, NULL, 10);
    ProcessStatus status;
    if (pid <= 0 || !read_status(pid, &status) || (parent && status.parent != parent)) continue;
    if (count < pids->length) {
      pids->elements[count] = pid;
      if (parents) parents->elements[count] = status.parent;
      if (start_times) start_times->elements[count] = status.start_time;
    }
    count++;
  }
  directory_close(processes);
  return count;
}

NATIVE_NOTHING(OWNER, "initNative");
NATIVE(OWNER, "getCurrentPid0", "()J", current_pid, NATIVE_LEAF);
NATIVE(OWNER, "waitForProcessExit0", "(JZ)I", wait_for_exit, 0);
NATIVE(OWNER, "isAlive0", "(J)J", start_time_of, 0);
NATIVE(OWNER, "parent0", "(JJ)J", parent_of, 0);
NATIVE(OWNER, "destroy0", "(JJZ)Z", destroy, 0);
NATIVE(OWNER, "getProcessPids0", "(J[J[J[J)I", list_processes, 0);

static void set_text(Object *info, uint32_t field, const char *text) {
  ROOT(info);
  Object *string = platform_string(text);
  set_ref(info, field, string);
}

// `words` holds zero-ended texts up to `end`. The first is the program's name, and an empty one ends the arguments.
static RefArray *arguments_of(const char *words, const char *end) {
  jint count = 0;
  for (const char *word = words; (word += strlen(word) + 1) < end && *word;) count++;
  RefArray *arguments = heap_new_array(CLASS("[" STRING_TYPE), count);
  ROOT(arguments);
  for (jint i = 0; i < count; i++) {
    words += strlen(words) + 1;
    Object *argument = platform_string(words);
    array_set(arguments, i, argument);
  }
  return arguments;
}

// Like the JDK, this reads a page of the command line, and shows no arguments if there are more.
static void describe_command(Arena *arena, Object *info, const char *folder) {
  enum { LIMIT = 4096 };
  ROOT(info);
  char *words = arena_allocate(arena, LIMIT + 1), *program = arena_allocate(arena, PATH_MAX);
  ssize_t size = vfs_read_text(arena_format(arena, "%s/cmdline", folder), words, LIMIT + 1);
  if (size <= 0) return;
  bool has_program = vfs_readlink(arena_format(arena, "%s/exe", folder), program, PATH_MAX - 1) > 0;
  if (has_program) set_text(info, FIELD(INFO, "command"), program);
  if (has_program && size < LIMIT) {
    RefArray *arguments = arguments_of(words, words + size);
    set_ref(info, FIELD(INFO, "arguments"), arguments);
    return;
  }
  for (ssize_t i = 0; i < size - 1; i++)
    if (!words[i]) words[i] = ' ';
  set_text(info, FIELD(INFO, "commandLine"), words);
}

static void describe(Object *info, jlong pid) {
  ROOT(info);
  SCOPED_ARENA(arena);
  ProcessStatus status;
  if (!read_status(pid, &status)) return;
  FIELD_AT(jlong, info, FIELD(INFO, "startTime")) = status.start_time;
  FIELD_AT(jlong, info, FIELD(INFO, "totalTime")) = status.cpu_time;
  const char *folder = arena_format(&arena, "/proc/%lld", (long long)pid);
  struct statx owner;
  const struct passwd *user = vfs_stat(AT_FDCWD, folder, 0, &owner) == 0 ? user_by_id(&arena, owner.stx_uid) : NULL;
  if (user) set_text(info, FIELD(INFO, "user"), user->pw_name);
  describe_command(&arena, info, folder);
}

NATIVE_NOTHING(INFO, "initIDs");
NATIVE(INFO, "info0", "(J)V", describe, 0);
