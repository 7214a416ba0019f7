#include "runtime/gc/sizing.h"

#include "runtime/base/clock.h"
#include "runtime/thread/threads.h"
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
  CACHED_EDEN = 32 * MB, // Up to here, reusing eden mostly hits the last-level cache.
  ROOMY_EDEN = 64 * MB,  // Only a heap with more live data gets a larger one.
  SMALLEST_OLD_GROWTH = 32 * MB,
  UNMEASURED_OLD = 160 * MB, // A program may build up this much without a full collection.
};
enum { DEFAULT_SURVIVOR_RATIO = 4, DEFAULT_TENURING_AGE = 6, SAMPLED_SHARE = 4 };
enum : jlong {
  FRESH_NANOS_PER_KB = 400,
  // The most that a pause is taken to cost. Beyond that it was delayed, which a larger eden would not mend.
  PAUSE_NANOS_PER_THREAD = 10'000,
  PAUSE_NANOS_PER_KB = 1500,
  PAUSE_NANOS_PER_ROOT = 40,
  FULL_NANOS_PER_KB = 750,
  FULL_TIME_RATIO = 20,
  LONG_PAUSE = 60 * NANOS_PER_MILLI,
  CALM_PERIOD = 2 * NANOS_PER_SECOND,
};

static const double FRUITLESS_SURVIVAL = 0.97;

static size_t maximum;
static bool maximum_is_final;
static size_t old_budget; // A full collection is due when the old space holds more.
// By the last full collection: what lived, which share of the old space's growth that included, and when it ended.
static size_t measured_live;
static double old_survival = 1;
static jlong last_full;
static size_t wanted_eden, smallest_eden, largest_eden;
static unsigned tenuring_age;

static bool old_objects_die(void) { return old_survival < 0.75; }

static size_t survivor_ratio(void) { return vm_options.survivor_ratio ?: DEFAULT_SURVIVOR_RATIO; }

unsigned sizing_oldest_tenuring_age(void) {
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

static void limit_spare(size_t size) { spaces.spare.limit = spaces.spare.start + (size & -(size_t)OBJECT_ALIGNMENT); }

// Eden is empty. It gets at most half of what is left, so that its survivors' copies fit too.
static void fit_young_spaces(size_t request) {
  size_t left = maximum + RESERVE - MIN(retained() + request, maximum + RESERVE);
  size_t eden = MIN(wanted_eden, left / 2) & -(size_t)OBJECT_ALIGNMENT;
  spaces.eden.limit = spaces.eden.start + eden;
  limit_spare(eden / survivor_ratio());
}

static size_t budget_for(size_t growth) {
  size_t live = measured_live;
  growth = MAX(growth, MAX(wanted_eden, SMALLEST_OLD_GROWTH));
  if (vm_options.initial_heap > live + growth) growth = vm_options.initial_heap - live;
  return live + MIN(growth, (maximum - MIN(live, maximum)) / 3 * 2);
}

// Whether a full collection now would take only a small share of the time since the last one.
static bool full_is_affordable(jlong now) {
  size_t added = space_used(&spaces.old) - MIN(measured_live, space_used(&spaces.old));
  size_t live = measured_live + (size_t)((double)added * old_survival);
  return (jlong)(live / KB) * FULL_NANOS_PER_KB * FULL_TIME_RATIO < now - last_full;
}

// The budget is tight when the program can afford that. It is loose for one that is young or promotes fast, and looser
// still if the last full collection found nothing to free.
static void choose_old_budget(bool tight) {
  size_t loose = measured_live * (old_survival > FRUITLESS_SURVIVAL ? 3 : 1);
  if (!old_objects_die() && measured_live < UNMEASURED_OLD) loose = MAX(loose, UNMEASURED_OLD - measured_live);
  old_budget = budget_for(tight ? measured_live / 2 : loose);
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
  tenuring_age = sizing_oldest_tenuring_age();
  choose_old_budget(false);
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
    choose_old_budget(false);
  }
  return maximum;
}

size_t sizing_old_budget(void) { return MAX(old_budget, space_used(&spaces.old)); }

size_t sizing_committed(void) {
  size_t limit = sizing_maximum();
  return MIN(sizing_old_budget() + space_used(&spaces.survivors) + space_capacity(&spaces.eden), limit);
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
  if (vm_options.gc_time_ratio >= 0) return 1000 / (1 + (jlong)vm_options.gc_time_ratio);
  return wanted_eden < CACHED_EDEN ? 20 : 80;
}

static size_t useful_eden(void) {
  return vm_options.gc_time_ratio >= 0 ? largest_eden : MIN(MAX(ROOMY_EDEN, measured_live), largest_eden);
}

static size_t copied_by(const Survival *survival) { return survival->promoted + space_used(&spaces.survivors); }

// The part of a pause that a larger eden would make rarer. Objects that live on must be copied once in any case.
static jlong avoidable_part(const Survival *survival, jlong pause) {
  size_t copied = copied_by(survival);
  jlong fixed = PAUSE_NANOS_PER_THREAD * thread_counts.live + PAUSE_NANOS_PER_ROOT * (jlong)survival->roots;
  jlong most = fixed + PAUSE_NANOS_PER_KB * (jlong)(copied / KB) + PAUSE_NANOS_PER_ROOT * (jlong)survival->remembered;
  // Objects that die old may die young in a larger eden, unless they are what a large heap consists of.
  if (old_objects_die() && (measured_live < ROOMY_EDEN || copied < survival->eden / 4 * 3)) return MIN(pause, most);
  double mortality = 1 - (double)(survival->survived_again + 1) / (double)(survival->survivors + 1);
  return (jlong)((double)MIN(pause, most) * ((double)fixed + (double)(most - fixed) * mortality) / (double)most);
}

// Fresh pages cost time too. So eden is judged only once pauses have cost as much as doubling it would, and a single
// slow one, or a short program, leaves it small.
void sizing_note_pause(const Survival *survival, jlong start, jlong end) {
  static jlong period_start, paused;
  if (!period_start) period_start = start;
  jlong pause = avoidable_part(survival, end - start);
  paused += pause;
  bool costly = paused >= (jlong)(wanted_eden / KB) * FRESH_NANOS_PER_KB;
  if (!costly && end - period_start < CALM_PERIOD) return;
  jlong share = paused * 1000 / (end - period_start + 1);
  // Pauses this long come from objects that live on, and a larger eden would only lengthen them.
  bool futile = wanted_eden >= CACHED_EDEN && pause > LONG_PAUSE;
  if (share > tolerated_share() && !futile)
    wanted_eden = MAX(wanted_eden, MIN(2 * wanted_eden, useful_eden()));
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

static bool survivors_live_on(const Survival *survival) {
  return survival->survivors && survival->survived_again >= survival->survivors - survival->survivors / 8;
}

// Then most objects go straight to the old space. The survivor space takes a sample, which shows when that ends.
static bool is_building_up(const Survival *survival) {
  return survivors_live_on(survival) && copied_by(survival) >= survival->eden / 4;
}

// The oldest are promoted next time, so that the rest fill half of a survivor space at most. Copying many objects
// again and again is in vain if they live on.
static void choose_tenuring_age(const Survival *survival) {
  bool in_vain = survivors_live_on(survival) && survival->survivors >= survival->eden / 32 && !old_objects_die();
  unsigned oldest = in_vain && vm_options.tenuring_threshold < 0 ? 1 : sizing_oldest_tenuring_age();
  size_t total = 0;
  for (tenuring_age = 0; tenuring_age < oldest; tenuring_age++) {
    total += survival->by_age[tenuring_age];
    if (total > space_capacity(&spaces.spare) / 2) break;
  }
}

void sizing_after_young(const Survival *survival) {
  fit_young_spaces(0);
  release_young_spaces();
  if (is_building_up(survival) && !vm_options.young_size) limit_spare(space_capacity(&spaces.spare) / SAMPLED_SHARE);
  jlong now = monotonic_nanos();
  if (!last_full) last_full = now;
  choose_old_budget(full_is_affordable(now));
  choose_tenuring_age(survival);
}

// Arrays that are too large for eden and die soon fill the old space, however little else is allocated.
static void make_room_in_eden(size_t request) {
  if (old_objects_die() && sizing_is_large(request) && 2 * request <= useful_eden())
    wanted_eden = MAX(wanted_eden, MIN(align_up(4 * request, HUGE_PAGE_SIZE), useful_eden()));
}

void sizing_after_full(size_t used_before, size_t request, bool shrink) {
  size_t live = space_used(&spaces.old);
  if (used_before > measured_live + MB)
    old_survival = (double)(live - MIN(measured_live, live)) / (double)(used_before - measured_live);
  measured_live = live + request;
  last_full = monotonic_nanos();
  make_room_in_eden(request);
  choose_old_budget(false);
  if (shrink) wanted_eden = MAX(wanted_eden / 2, smallest_eden);
  fit_young_spaces(request);
  release_young_spaces();
  space_release(&spaces.old, shrink ? vm_options.initial_heap : budget_for(measured_live));
}
