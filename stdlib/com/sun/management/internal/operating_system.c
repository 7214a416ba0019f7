// What the operating system bean reports about the machine and the process. Java applies a container's limits itself.
#include "runtime/base/clock.h"
#include "runtime/vm/options.h"
#include "stdlib/posix/vfs.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#define SYSTEM "com/sun/management/internal/OperatingSystemImpl"
#define CGROUP "jdk/internal/platform/CgroupMetrics"

NATIVE_NOTHING(SYSTEM, "initialize0");

#define SYSTEM_BYTES(member)                  \
  ({                                          \
    struct sysinfo system;                    \
    sysinfo(&system);                         \
    (jlong)(system.member * system.mem_unit); \
  })

static jlong total_memory(void) { return SYSTEM_BYTES(totalram); }
static jlong free_memory(void) { return SYSTEM_BYTES(freeram); }
static jlong total_swap(void) { return SYSTEM_BYTES(totalswap); }
static jlong free_swap(void) { return SYSTEM_BYTES(freeswap); }
NATIVE(SYSTEM, "getTotalMemorySize0", "()J", total_memory, NATIVE_LEAF);
NATIVE(SYSTEM, "getFreeMemorySize0", "()J", free_memory, NATIVE_LEAF);
NATIVE(SYSTEM, "getTotalSwapSpaceSize0", "()J", total_swap, NATIVE_LEAF);
NATIVE(SYSTEM, "getFreeSwapSpaceSize0", "()J", free_swap, NATIVE_LEAF);
NATIVE(CGROUP, "getTotalMemorySize0", "()J", total_memory, NATIVE_LEAF);
NATIVE(CGROUP, "getTotalSwapSize0", "()J", total_swap, NATIVE_LEAF);

static jboolean uses_container_support(void) { return !vm_options.ignore_container; }
NATIVE(CGROUP, "isUseContainerSupport", "()Z", uses_container_support, NATIVE_LEAF);

static jint configured_processors(void) { return get_nprocs_conf(); }
static jint online_processors(void) { return get_nprocs(); }
NATIVE(SYSTEM, "getHostConfiguredCpuCount0", "()I", configured_processors, NATIVE_LEAF);
NATIVE(SYSTEM, "getHostOnlineCpuCount0", "()I", online_processors, NATIVE_LEAF);

// Reads numbers from the first line of a file that starts with `label`. Returns false if there is none.
static bool read_numbers(const char *path, const char *label, jlong *numbers, size_t count) {
  FILE *file = fopen(path, "re");
  if (!file) return false;
  char line[512];
  bool found = false;
  while (!found && fgets(line, sizeof line, file)) found = strncmp(line, label, strlen(label)) == 0;
  (void)fclose(file);
  char *at = line + strlen(label);
  for (size_t i = 0; found && i < count; i++) numbers[i] = strtoll(at, &at, 10);
  return found;
}

static jlong virtual_memory(void) {
  jlong pages;
  return read_numbers("/proc/self/statm", "", &pages, 1) ? pages * getpagesize() : -1;
}
NATIVE(SYSTEM, "getCommittedVirtualMemorySize0", "()J", virtual_memory, NATIVE_LEAF);

static jlong descriptor_limit(void) {
  vfs_raise_fd_limit();
  struct rlimit limit;
  return getrlimit(RLIMIT_NOFILE, &limit) == 0 ? (jlong)limit.rlim_cur : -1;
}
NATIVE(SYSTEM, "getMaxFileDescriptorCount0", "()J", descriptor_limit, 0);

static jlong open_descriptors(void) {
  Directory *directory = directory_open("/proc/self/fd");
  if (!directory) return -1;
  jlong count = -1; // The listing's own descriptor does not count.
  for (const char *name; (name = directory_next(directory));) count += name[0] != '.';
  directory_close(directory);
  return count;
}
NATIVE(SYSTEM, "getOpenFileDescriptorCount0", "()J", open_descriptors, 0);

static jlong process_time(void) {
  struct timespec time;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return time.tv_sec * NANOS_PER_SECOND + time.tv_nsec;
}
NATIVE(SYSTEM, "getProcessCpuTime0", "()J", process_time, NATIVE_LEAF);

// In nanoseconds since the machine started. `total` is negative where that is unknown.
typedef struct {
  jlong busy, total;
} CpuTime;

// Of one processor, or of all for a negative number.
static CpuTime cpu_time(jint processor) {
  enum { IDLE = 3, IO_WAIT = 4, STATES = 8 };
  char label[32] = "cpu ";
  if (processor >= 0) (void)snprintf(label, sizeof label, "cpu%d ", processor);
  jlong ticks[STATES];
  if (!read_numbers("/proc/stat", label, ticks, STATES)) return (CpuTime){0, -1};
  jlong tick = NANOS_PER_SECOND / sysconf(_SC_CLK_TCK);
  jlong total = 0;
  for (size_t i = 0; i < STATES; i++) total += ticks[i];
  return (CpuTime){(total - ticks[IDLE] - ticks[IO_WAIT]) * tick, total * tick};
}

static jlong total_cpu_time(void) { return cpu_time(-1).total; }
NATIVE(SYSTEM, "getHostTotalCpuTicks0", "()J", total_cpu_time, NATIVE_LEAF);

// The busy share of the time since the same question was last asked.
static jdouble load_since(CpuTime *last, CpuTime now) {
  static VmLock lock;
  if (now.total < 0) return -1;
  SCOPED_LOCK(&lock);
  jdouble load = now.total > last->total ? (jdouble)(now.busy - last->busy) / (jdouble)(now.total - last->total) : 0;
  *last = now;
  return MAX(0.0, MIN(load, 1.0));
}

static jdouble processor_load(Object *, jint processor) {
  static CpuTime last[1 + CPU_SETSIZE];
  return processor >= -1 && processor < CPU_SETSIZE ? load_since(&last[1 + processor], cpu_time(processor)) : -1;
}
NATIVE(SYSTEM, "getSingleCpuLoad0", "(I)D", processor_load, 0);

static jdouble machine_load(Object *self) { return processor_load(self, -1); }
NATIVE(SYSTEM, "getCpuLoad0", "()D", machine_load, 0);

static jdouble process_load(Object *) {
  static CpuTime last;
  return load_since(&last, (CpuTime){process_time(), total_cpu_time()});
}
NATIVE(SYSTEM, "getProcessCpuLoad0", "()D", process_load, 0);
