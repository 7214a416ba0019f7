// Reads the limits of control groups, versions 1 and 2, where systemd and container runtimes mount them.
#include "runtime/base/machine.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <unistd.h>

static bool read_text(const char *path, char *text, size_t capacity) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  ssize_t size = read(file, text, capacity - 1);
  close(file);
  if (size <= 0) return false;
  text[size] = 0;
  return true;
}

// Reads up to two numbers. Each stays 0 where it is absent, "max" or negative, which all mean no limit.
static void read_numbers(const char *directory, const char *name, size_t numbers[2]) {
  char path[PATH_MAX + 32], text[64];
  snprintf(path, sizeof path, "%s/%s", directory, name);
  numbers[0] = numbers[1] = 0;
  if (!read_text(path, text, sizeof text) || text[0] == '-') return;
  char *rest;
  numbers[0] = strtoull(text, &rest, 10);
  numbers[1] = strtoull(rest, NULL, 10);
}

// A group's own limit, or 0.
typedef size_t LimitReader(const char *directory, bool unified);

static size_t memory_limit(const char *directory, bool unified) {
  size_t bytes[2];
  read_numbers(directory, unified ? "memory.max" : "memory.limit_in_bytes", bytes);
  return bytes[0];
}

static size_t processor_limit(const char *directory, bool unified) {
  size_t quota[2], period[2];
  read_numbers(directory, unified ? "cpu.max" : "cpu.cfs_quota_us", quota);
  period[0] = quota[1];
  if (!unified && quota[0]) read_numbers(directory, "cpu.cfs_period_us", period);
  return period[0] ? (quota[0] + period[0] - 1) / period[0] : 0;
}

// Finds our group in /proc/self/cgroup, whose lines are "id:controllers:path". Version 2 names no controllers.
static const char *find_group(char *lines, const char *controller, bool *unified) {
  const char *group = NULL;
  for (char *line; (line = strsep(&lines, "\n"));) {
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    if (!line) continue;
    if (!*controllers) group = line;
    for (const char *name; (name = strsep(&controllers, ","));) {
      if (strcmp(name, controller) != 0) continue;
      *unified = false;
      return line;
    }
  }
  *unified = true;
  return group;
}

static size_t lowest_limit(const char *controller, LimitReader *read_limit) {
  char lines[4096], directory[PATH_MAX];
  bool unified;
  const char *group =
      read_text("/proc/self/cgroup", lines, sizeof lines) ? find_group(lines, controller, &unified) : NULL;
  if (!group) return SIZE_MAX;
  int root = snprintf(directory, sizeof directory, "/sys/fs/cgroup/%s", unified ? "." : controller);
  snprintf(directory + root, sizeof directory - root, "%s", strcmp(group, "/") == 0 ? "" : group);
  size_t lowest = SIZE_MAX;
  for (;;) {
    size_t limit = read_limit(directory, unified);
    if (limit && limit < lowest) lowest = limit;
    char *last = strrchr(directory + root, '/');
    if (!last) return lowest;
    *last = 0;
  }
}

size_t machine_physical_memory(void) {
  struct sysinfo info;
  if (sysinfo(&info) != 0) fatal("cannot find the size of memory");
  return (size_t)info.totalram * info.mem_unit;
}

size_t machine_container_memory(void) { return lowest_limit("memory", memory_limit); }

unsigned machine_allowed_processors(void) {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : get_nprocs();
}

unsigned machine_processors(void) {
  static size_t known_quota;
  size_t count = machine_allowed_processors();
  if (count == 1) return 1;
  size_t quota = __atomic_load_n(&known_quota, __ATOMIC_RELAXED);
  if (!quota) {
    quota = lowest_limit("cpu", processor_limit);
    __atomic_store_n(&known_quota, quota, __ATOMIC_RELAXED);
  }
  return quota < count ? quota : count;
}
