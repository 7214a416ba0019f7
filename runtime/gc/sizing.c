#include "runtime/gc/sizing.h"

#include "runtime/base/clock.h"
#include "runtime/vm/limits.h"
#include "runtime/vm/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/resource.h>

enum : size_t {
  SMALLEST_HEAP = 2 * MB,
  LARGEST_HEAP = 28 * KB * MB, // With the young spaces, still below HEAP_LIMIT.
  RESERVE = 1 * MB,            // Beyond the maximum, for making and handling an OutOfMemoryError.
  FIRST_EDEN = 4 * MB,
  SMALLEST_EDEN = 256 * KB,
  LARGEST_EDEN = 768 * MB,
  SMALLEST_OLD_GROWTH = 24 * MB,
};
enum { DEFAULT_SURVIVOR_RATIO = 4, DEFAULT_TENURING_AGE = 6 };
enum : jlong { FRESH_NANOS_PER_KB = 400, LONG_PAUSE = 60 * NANOS_PER_MILLI, CALM_PERIOD = 5 * NANOS_PER_SECOND };

static size_t maximum;
static bool maximum_is_final;
static size_t old_budget; // A full collection is due when the old space holds more.
static size_t wanted_eden, smallest_eden, largest_eden;
static unsigned tenuring_age;

static size_t survivor_ratio(void) { return vm_options.survivor_ratio ?: DEFAULT_SURVIVOR_RATIO; }

static unsigned oldest_tenuring_age(void) {
  return vm_options.tenuring_threshold < 0 ? DEFAULT_TENURING_AGE : MIN(vm_options.tenuring_threshold, MAXIMUM_AGE);
}

static size_t eden_share(size_t young_size) { return young_size / (survivor_ratio() + 2) * survivor_ratio(); }

static void choose_eden_range(void) {
  if (vm_options.young_size) {
    size_t addresses_left = HEAP_LIMIT - HEAP_ADDRESS - maximum - 8 * HUGE_PAGE_SIZE; // Less what alignment takes.
    size_t eden = eden_share(MIN(vm_options.young_size, addresses_left));
    smallest_eden = largest_eden = MAX(MIN(eden, maximum / 2), SMALLEST_EDEN);
  } else {
    largest_eden = MIN(maximum / 3, LARGEST_EDEN);
    smallest_eden = MIN(MAX(FIRST_EDEN, eden_share(vm_options.initial_heap / 3)), largest_eden);
  }
  wanted_eden = MIN(MAX(wanted_eden, smallest_eden), largest_eden);
}

static size_t retained(void) { return space_used(&spaces.old) + space_used(&spaces.survivors); }

// Eden is empty. It gets at most half of what is left, so that its survivors' copies fit too.
static void fit_young_spaces(size_t request) {
  size_t left = maximum + RESERVE - MIN(retained() + request, maximum + RESERVE);
  size_t eden = MIN(wanted_eden, left / 2) & -(size_t)OBJECT_ALIGNMENT;
  spaces.eden.limit = spaces.eden.start + eden;
  spaces.spare.limit = spaces.spare.start + eden / survivor_ratio();
}

static void choose_old_budget(size_t live) {
  size_t growth = MAX(MAX(live, wanted_eden), SMALLEST_OLD_GROWTH);
  if (vm_options.initial_heap > live + growth) growth = vm_options.initial_heap - live;
  old_budget = live + MIN(growth, (maximum - MIN(live, maximum)) / 3 * 2);
}

static bool reserve(void) {
  choose_eden_range();
  return spaces_reserve(align_up(maximum + RESERVE, HUGE_PAGE_SIZE), align_up(largest_eden, HUGE_PAGE_SIZE),
                        align_up(largest_eden / survivor_ratio(), HUGE_PAGE_SIZE));
}

void sizing_start(bool unbounded) {
  limits_choose_initial_heap();
  maximum_is_final = unbounded || vm_options.maximum_heap;
  maximum = unbounded ? LARGEST_HEAP : vm_options.maximum_heap ?: limits_heap_by_machine();
  // Under `ulimit -v`, stacks and C's heap need addresses too.
  struct rlimit addresses;
  if ((unbounded || !maximum_is_final) && getrlimit(RLIMIT_AS, &addresses) == 0)
    maximum = MIN(maximum, addresses.rlim_cur / 4);
  maximum = align_up(MIN(MAX(maximum, SMALLEST_HEAP), LARGEST_HEAP), MB);
  while (!reserve()) {
    if (maximum <= SMALLEST_HEAP) {
      fputs("Error occurred during initialization of VM\nCould not reserve enough space for object heap\n", stderr);
      exit(1);
    }
    maximum = align_up(maximum / 2, MB);
  }
  tenuring_age = oldest_tenuring_age();
  choose_old_budget(0);
  fit_young_spaces(0);
}

// A container's limit takes several files to find, so it waits until the heap is asked about or first fills.
size_t sizing_maximum(void) {
  if (maximum_is_final) return maximum;
  maximum_is_final = true;
  size_t allowed = MAX(limits_heap_by_container(), retained() + space_capacity(&spaces.eden));
  if (allowed < maximum) {
    maximum = align_up(allowed, MB);
    choose_eden_range();
    choose_old_budget(0);
  }
  return maximum;
}

size_t sizing_committed(void) {
  size_t limit = sizing_maximum();
  size_t old = MAX(old_budget, space_used(&spaces.old));
  return MIN(old + space_used(&spaces.survivors) + space_capacity(&spaces.eden), limit);
}

unsigned sizing_tenuring_age(void) { return tenuring_age; }

bool sizing_is_large(size_t size) {
  return size > space_capacity(&spaces.eden) / 2 || (vm_options.pretenure_size && size >= vm_options.pretenure_size);
}

bool sizing_old_has_room(size_t size) {
  size_t limit = sizing_maximum();
  return space_used(&spaces.old) + size <= old_budget && retained() + space_capacity(&spaces.eden) + size <= limit;
}

bool sizing_fits(size_t size, bool use_reserve) {
  size_t limit = sizing_maximum();
  // With less than this free, a program would do little but collect.
  return retained() + size <= (use_reserve ? limit + RESERVE : limit - limit / 128);
}

// The share of the time, in thousandths, that pauses may take before eden grows. Memory gets dearer as it does.
static jlong tolerated_share(void) {
  if (wanted_eden < 32 * MB) return 20;
  return wanted_eden < 128 * MB ? 50 : 100;
}

// Fresh pages cost time too. So eden is judged only once pauses have cost as much as doubling it would, and a single
// slow one, or a short program, leaves it small.
void sizing_note_pause(jlong start, jlong end) {
  static jlong period_start, paused;
  if (!period_start) period_start = start;
  paused += end - start;
  bool costly = paused >= (jlong)(wanted_eden / KB) * FRESH_NANOS_PER_KB;
  if (!costly && end - period_start < CALM_PERIOD) return;
  jlong share = paused * 1000 / (end - period_start + 1);
  // Pauses this long come from objects that live on, and a larger eden would only lengthen them.
  bool futile = wanted_eden >= 32 * MB && end - start > LONG_PAUSE;
  if (share > tolerated_share() && !futile)
    wanted_eden = MIN(2 * wanted_eden, largest_eden);
  else if (share < tolerated_share() / 8 && !costly)
    wanted_eden = MAX(wanted_eden / 2, smallest_eden);
  period_start = end;
  paused = 0;
}

static void release_young_spaces(void) {
  space_release(&spaces.eden, space_capacity(&spaces.eden));
  space_release(&spaces.survivors, space_capacity(&spaces.spare));
  space_release(&spaces.spare, space_capacity(&spaces.spare));
}

void sizing_after_young(const AgeTable *ages) {
  fit_young_spaces(0);
  release_young_spaces();
  // The oldest are promoted next time, so that the rest fill half of a survivor space at most.
  size_t total = 0;
  for (tenuring_age = 0; tenuring_age < oldest_tenuring_age(); tenuring_age++) {
    total += ages->bytes[tenuring_age];
    if (total > space_capacity(&spaces.spare) / 2) break;
  }
}

void sizing_after_full(size_t request, bool shrink) {
  choose_old_budget(space_used(&spaces.old) + request);
  if (shrink) wanted_eden = MAX(wanted_eden / 2, smallest_eden);
  fit_young_spaces(request);
  release_young_spaces();
  space_release(&spaces.old, shrink ? vm_options.initial_heap : old_budget);
}
