#include "runtime/gc/log.h"

#include "runtime/base/arena.h"
#include "runtime/base/clock.h"
#include "runtime/gc/sizing.h"
#include "runtime/vm/options.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct {
  size_t used, capacity; // In kilobytes.
} Fill;

typedef struct {
  Fill young, eden, survivors, old;
  size_t used;
  jlong time;
  struct rusage usage;
} Snapshot;

static const struct {
  const char *collector, *young, *old;
} names[] = {[COLLECTOR_PARALLEL] = {"Parallel", "PSYoungGen", "ParOldGen"},
             [COLLECTOR_SERIAL] = {"Serial", "DefNew", "Tenured"},
             [COLLECTOR_EPSILON] = {.collector = "Epsilon"}};

static int output = STDOUT_FILENO;
static jlong start_time;

static struct {
  unsigned number;
  const char *kind, *cause;
  Snapshot before;
} collection;

PRINTF(3) static void print_line(const char *level, const char *tags, const char *format, ...) {
  if (!start_time) start_time = monotonic_nanos(); // A management bean has turned the log on.
  char text[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  double uptime = (double)(monotonic_nanos() - start_time) / NANOS_PER_SECOND;
  if (collection.kind)
    dprintf(output, "[%.3fs][%s][%s] GC(%u) %s\n", uptime, level, tags, collection.number, text);
  else
    dprintf(output, "[%.3fs][%s][%s] %s\n", uptime, level, tags, text);
}

// In the name of a file, %p stands for the process's id.
static int open_output(const char *option) {
  [[gnu::cleanup(arena_free)]] Arena arena = {0};
  char *name = arena_text(&arena, option);
  name[strcspn(name, ":")] = '\0';
  if (!*name || strcmp(name, "stdout") == 0) return STDOUT_FILENO;
  if (strcmp(name, "stderr") == 0) return STDERR_FILENO;
  if (strncmp(name, "file=", strlen("file=")) == 0) name += strlen("file=");
  const char *mark = strstr(name, "%p");
  const char *path = mark ? arena_format(&arena, "%.*s%d%s", (int)(mark - name), name, getpid(), mark + 2) : name;
  int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor >= 0) return descriptor;
  fprintf(stderr, "Error: cannot open the log file %s: %s\n", path, strerror(errno));
  exit(1);
}

void log_start(void) {
  if (vm_options.gc_log) output = open_output(vm_options.gc_log);
  print_line("info", "gc", "Using %s", names[vm_options.collector].collector);
}

static Snapshot take_snapshot(void) {
  Fill eden = {space_used(&spaces.eden) / KB, space_capacity(&spaces.eden) / KB};
  size_t survivors = space_used(&spaces.survivors);
  Snapshot snapshot = {.eden = eden,
                       .survivors = {survivors / KB, MAX(survivors, space_capacity(&spaces.spare)) / KB},
                       .old = {space_used(&spaces.old) / KB, sizing_old_budget() / KB},
                       .used = spaces_used(),
                       .time = monotonic_nanos()};
  snapshot.young = (Fill){eden.used + snapshot.survivors.used, eden.capacity + snapshot.survivors.capacity};
  if (vm_options.log_gc_details) getrusage(RUSAGE_SELF, &snapshot.usage);
  return snapshot;
}

void log_begin_collection(unsigned number, bool full, const char *cause) {
  collection.number = number;
  collection.kind = full ? "Full" : "Young";
  collection.cause = cause;
  if (vm_options.log_gc_details) print_line("info", "gc,start", "Pause %s (%s)", collection.kind, cause);
  collection.before = take_snapshot();
}

void log_ages(const Survival *survival) {
  print_line("debug", "gc,age", "Desired survivor size %zu bytes, new threshold %u (max threshold %u)",
             space_capacity(&spaces.spare) / 2, sizing_tenuring_age(), sizing_oldest_tenuring_age());
  print_line("trace", "gc,age", "Age table:");
  size_t total = 0;
  for (int age = 1; age <= MAXIMUM_AGE; age++) {
    size_t bytes = survival->by_age[age];
    total += bytes;
    if (bytes) print_line("trace", "gc,age", "- age %3d: %10zu bytes, %10zu total", age, bytes, total);
  }
}

static const char *describe_change(Arena *arena, const char *name, Fill before, Fill after) {
  return arena_format(arena, "%s: %zuK(%zuK)->%zuK(%zuK)", name, before.used, before.capacity, after.used,
                      after.capacity);
}

static void print_generations(const Snapshot *before, const Snapshot *after) {
  [[gnu::cleanup(arena_free)]] Arena arena = {0};
  print_line("info", "gc,heap", "%s %s %s",
             describe_change(&arena, names[vm_options.collector].young, before->young, after->young),
             describe_change(&arena, "Eden", before->eden, after->eden),
             describe_change(&arena, "From", before->survivors, after->survivors));
  print_line("info", "gc,heap", "%s",
             describe_change(&arena, names[vm_options.collector].old, before->old, after->old));
}

static double seconds_between(struct timeval start, struct timeval end) {
  return (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_usec - start.tv_usec) / 1e6;
}

void log_end_collection(void) {
  const Snapshot *before = &collection.before, after = take_snapshot();
  double nanos = (double)(after.time - before->time);
  if (vm_options.log_gc_details) print_generations(before, &after);
  print_line("info", "gc", "Pause %s (%s) %zuM->%zuM(%zuM) %.3fms", collection.kind, collection.cause,
             before->used / MB, after.used / MB, sizing_committed() / MB, nanos / NANOS_PER_MILLI);
  if (vm_options.log_gc_details)
    print_line("info", "gc,cpu", "User=%.2fs Sys=%.2fs Real=%.2fs",
               seconds_between(before->usage.ru_utime, after.usage.ru_utime),
               seconds_between(before->usage.ru_stime, after.usage.ru_stime), nanos / NANOS_PER_SECOND);
}
