// The owner changes `lock_count` and then loads `bias`, with no fence between. A revoker clears `bias`, has the kernel
// run a fence on every thread, and then reads the lock stack. So either the revoker sees the change, or the owner sees
// the revocation; it then waits for the revoker, and takes the count that it saw as the truth.
//
// A revocation costs as much as hundreds of atomic instructions. So a thread gets its next number only after a run of
// thin locks, which doubles while its numbers are short-lived, and the object that was in dispute gets a hash.
#include "runtime/thread/bias.h"

#include "runtime/heap/heap.h"
#include "runtime/thread/futex.h"
#include "runtime/thread/monitor_table.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <pthread.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  SLOT_COUNT = 512,
  SLOT_TRIES = 4,
  LAST_NUMBER = UINT32_MAX >> STATUS_HASH_SHIFT, // Numbers are never reused.
  // In thin locks.
  SHORTEST_WAIT = 1 << 9,
  LONGEST_WAIT = 1 << 20,
  WAIT_AFTER_UNSUITED = 61, // A prime, so that a loop does not always offer the same object next.
};
enum : jlong { WORTHWHILE_LIFE = 2 * NANOS_PER_MILLI };

typedef struct {
  uint32_t number; // Or 0 if the slot is free.
  Thread *owner;
} Slot;

// Guards the slots, and keeps a lock stack in order while a revoker reads it. Never held across a safepoint.
static uint32_t lock;
static Slot slots[SLOT_COUNT];
static uint32_t last_number;
static bool can_fence_others;

static bool membarrier(int command) {
  int saved = errno;
  bool done = syscall(SYS_membarrier, command, 0, 0) == 0;
  errno = saved;
  return done;
}

static void register_process(void) { can_fence_others = membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED); }

void bias_prepare(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, register_process);
}

static uint32_t status_of(const Object *object) { return __atomic_load_n(&object->status, __ATOMIC_ACQUIRE); }
static uint32_t bias_of(const Thread *thread) { return __atomic_load_n(&thread->bias, __ATOMIC_RELAXED); }
static uint32_t bias_for(uint32_t number) { return number << STATUS_HASH_SHIFT | STATUS_AGE_MASK | STATUS_BIASED; }
static bool bears(uint32_t status, uint32_t bias) { return (status | STATUS_AGE_MASK) == bias; }

static bool replace_status(Object *object, uint32_t status, uint32_t all_but_age) {
  uint32_t changed = (status & STATUS_AGE_MASK) | (all_but_age & ~STATUS_AGE_MASK);
  return __atomic_compare_exchange_n(&object->status, &status, changed, false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
}

// The owner goes on with its other locks meanwhile, but cannot finally leave a biased one.
static void convert_held_locks(Thread *owner, uint32_t bias) {
  Ref held[LOCK_STACK_SIZE];
  uint32_t count = owner->revoked_count = __atomic_load_n(&owner->lock_count, __ATOMIC_ACQUIRE);
  for (uint32_t i = 0; i < count; i++) held[i] = __atomic_load_n(&owner->lock_stack[i], __ATOMIC_RELAXED);
  for (uint32_t i = 0; i < count; i++) {
    Object *object = ref_decode(held[i]);
    if (!bears(status_of(object), bias)) continue;
    bool is_scattered = false; // A thin lock's entries must be adjacent.
    for (uint32_t j = i + 1; j < count; j++) is_scattered |= held[j] == held[i] && held[j - 1] != held[i];
    if (is_scattered)
      monitor_inflate_held(object);
    else
      replace_status(object, status_of(object), STATUS_THIN);
  }
}

static bool is_current(uint32_t number) {
  return __atomic_load_n(&slots[number % SLOT_COUNT].number, __ATOMIC_ACQUIRE) == number;
}

static void retire(uint32_t number) {
  Slot *slot = &slots[number % SLOT_COUNT];
  futex_lock(&lock);
  if (slot->number == number) {
    Thread *owner = slot->owner;
    __atomic_store_n(&owner->bias, 0, __ATOMIC_SEQ_CST);
    // A blocked thread has run a fence, and runs another before it next locks.
    bool is_running = owner != current_thread && !__atomic_load_n(&owner->blocked, __ATOMIC_SEQ_CST);
    if (is_running && !membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED)) fatal("the system refuses membarrier");
    convert_held_locks(owner, bias_for(number));
    __atomic_store_n(&slot->number, 0, __ATOMIC_RELEASE);
  }
  futex_unlock(&lock);
}

bool bias_remove(Object *object) {
  bool retired = false;
  for (uint32_t status; ((status = status_of(object)) & STATUS_LOCK_MASK) == STATUS_BIASED;) {
    if (is_current(status >> STATUS_HASH_SHIFT)) {
      retire(status >> STATUS_HASH_SHIFT);
      retired = true;
    } else {
      replace_status(object, status, STATUS_UNLOCKED); // Fails if it was held when its number was retired.
    }
  }
  return retired;
}

void bias_give_up(Thread *thread) {
  if (thread->bias_number) retire(thread->bias_number);
}

bool bias_settle(Thread *thread) {
  futex_lock(&lock);
  bool in_time = thread->lock_count == thread->revoked_count;
  thread->lock_count = thread->revoked_count;
  thread->bias_raced = false;
  futex_unlock(&lock);
  return in_time;
}

static bool take_number(Thread *thread) {
  bias_prepare();
  if (!can_fence_others) return false;
  futex_lock(&lock);
  for (int i = 0; i < SLOT_TRIES && !thread->bias_number && last_number < LAST_NUMBER; i++) {
    Slot *slot = &slots[++last_number % SLOT_COUNT];
    if (slot->number) continue;
    slot->owner = thread;
    __atomic_store_n(&slot->number, last_number, __ATOMIC_RELEASE);
    thread->bias_number = last_number;
    thread->bias = bias_for(last_number);
  }
  futex_unlock(&lock);
  return thread->bias_number;
}

// For a thread without a number: the first call starts its wait, and the one after the wait gives it a number.
static void seek_number(Thread *thread) {
  if (thread->bias_number) {
    bias_give_up(thread); // Waits for the revoker.
    thread->bias_number = 0;
    bool paid_off = monotonic_nanos() - thread->bias_since >= WORTHWHILE_LIFE;
    thread->bias_wait = paid_off ? MAX(thread->bias_wait / 2, SHORTEST_WAIT) : MIN(2 * thread->bias_wait, LONGEST_WAIT);
  } else if (!thread->bias_wait) {
    thread->bias_wait = SHORTEST_WAIT;
  } else if (take_number(thread)) {
    thread->bias_since = monotonic_nanos();
    return;
  } else {
    thread->bias_wait = MIN(2 * thread->bias_wait, LONGEST_WAIT);
  }
  thread->bias_countdown = thread->bias_wait;
}

// Returns the bias that the object has now, or 0.
static uint32_t claim(Thread *thread, Object *object) {
  if (UNLIKELY((status_of(object) & STATUS_LOCK_MASK) == STATUS_BIASED) && bias_remove(object))
    object_identity_hash(object);
  if (thread->bias_countdown) {
    thread->bias_countdown--;
    return 0;
  }
  uint32_t status = status_of(object);
  if (status & ~STATUS_AGE_MASK) {
    thread->bias_countdown = WAIT_AFTER_UNSUITED;
    return 0;
  }
  if (UNLIKELY(!bias_of(thread))) seek_number(thread);
  uint32_t bias = bias_of(thread);
  return bias && replace_status(object, status, bias) ? bias : 0;
}

static bool set_lock_count(Thread *thread, uint32_t count, uint32_t bias) {
  __atomic_store_n(&thread->lock_count, count, __ATOMIC_RELEASE);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return LIKELY(bias_of(thread) == bias) || bias_settle(thread);
}

bool bias_enter(Thread *thread, Object *object) {
  uint32_t bias = bias_of(thread);
  if (!bears(status_of(object), bias) && !(bias = claim(thread, object))) return false;
  thread->lock_stack[thread->lock_count] = ref_encode(object);
  return set_lock_count(thread, thread->lock_count + 1, bias);
}

bool bias_exit(Thread *thread, Object *object) {
  uint32_t bias = bias_of(thread);
  return bears(status_of(object), bias) && set_lock_count(thread, thread->lock_count - 1, bias);
}

uint32_t lock_stack_remove(Thread *thread, const Object *object) {
  uint32_t count = thread->lock_count, kept = 0;
  while (kept < count && thread->lock_stack[kept] != ref_encode(object)) kept++;
  if (kept == count) return 0;
  if (thread->bias_number) futex_lock(&lock);
  for (uint32_t i = kept; i < count; i++)
    if (thread->lock_stack[i] != ref_encode(object)) thread->lock_stack[kept++] = thread->lock_stack[i];
  thread->lock_count = kept;
  if (thread->bias_number) futex_unlock(&lock);
  return count - kept;
}
