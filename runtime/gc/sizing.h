// Decides how large the generations are, and when objects become old. Callers hold the collector's lock.
// The invariant: the old and survivor spaces' contents plus eden's capacity fit in the old space's addresses.
#pragma once

#include "runtime/gc/evacuate.h"
#include "runtime/gc/spaces.h"

// Reserves the heap. An unbounded one is as large as can be, and meant to be filled without collecting.
void sizing_start(bool unbounded);

size_t sizing_maximum(void);
size_t sizing_committed(void);
// The size at which the old space is next collected.
size_t sizing_old_budget(void);
unsigned sizing_tenuring_age(void);
unsigned sizing_oldest_tenuring_age(void);

// Whether an object of this size is allocated in the old space.
bool sizing_is_large(size_t size);
// Whether the old space can take this many more bytes without a full collection.
bool sizing_old_has_room(size_t size);
// Whether the heap is within its maximum with this many more bytes, or with `use_reserve` a little beyond it.
bool sizing_fits(size_t size, bool use_reserve);

// Reports a young collection that allocation caused. Eden grows while these take too much of the time.
void sizing_note_pause(const Survival *survival, jlong start, jlong end);
void sizing_after_young(const Survival *survival);
// `used_before` is what the heap held, and `request` the size of the allocation that waits, if that fits. `shrink`
// gives back all unused memory.
void sizing_after_full(size_t used_before, size_t request, bool shrink);
