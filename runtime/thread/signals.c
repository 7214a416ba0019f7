#include "runtime/thread/signals.h"

#include "runtime/interp/call.h"
#include "runtime/stack/throw.h"
#include "runtime/thread/park.h"
#include "runtime/thread/threads.h"

#include <signal.h>
#include <unistd.h>

static bool dispatching;
static uint32_t arrived; // An event.
static uint32_t pending[NSIG];

static void on_signal(int number) {
  if (!__atomic_load_n(&dispatching, __ATOMIC_ACQUIRE)) _exit(128 + number);
  __atomic_add_fetch(&pending[number], 1, __ATOMIC_SEQ_CST);
  event_signal(&arrived);
}

// Unlike SIG_IGN, a handler is not inherited by the programs that we start.
static void do_nothing(int) {}

static void dispatch(void *number) {
  call_java(METHOD("jdk/internal/misc/Signal", "dispatch", "(I)V"), *(int *)number);
}

static void dispatch_for_ever(void) {
  for (;;) {
    for (int number = 1; number < NSIG; number++)
      for (uint32_t count = __atomic_exchange_n(&pending[number], 0, __ATOMIC_SEQ_CST); count; count--)
        try_call(dispatch, &number);
    event_wait(&arrived, NO_DEADLINE);
  }
}

void signals_start_dispatcher(void) {
  static VmLock lock;
  SCOPED_LOCK(&lock);
  if (dispatching) return;
  thread_start_internal("Signal Dispatcher", dispatch_for_ever);
  __atomic_store_n(&dispatching, true, __ATOMIC_RELEASE);
}

void signals_start(void) {
  signal(SIGPIPE, do_nothing);
  signal(SIGXFSZ, do_nothing);
}

static bool is_reserved(int number) {
  return number == SIGFPE || number == SIGILL || number == SIGSEGV || number == SIGQUIT;
}

static bool asks_for_shutdown(int number) { return number == SIGHUP || number == SIGINT || number == SIGTERM; }

jlong signal_set_handler(int number, jlong handler) {
  if (is_reserved(number)) return HANDLER_REFUSED;
  struct sigaction action = {.sa_handler = handler == HANDLER_JAVA ? on_signal : (sighandler_t)handler,
                             .sa_flags = SA_RESTART};
  struct sigaction previous;
  if (sigaction(number, &action, &previous) != 0) return HANDLER_REFUSED;
  // A process that was started with these ignored, as by nohup, goes on ignoring them.
  if (previous.sa_handler == SIG_IGN && asks_for_shutdown(number)) sigaction(number, &previous, NULL);
  return previous.sa_handler == on_signal ? HANDLER_JAVA : (jlong)previous.sa_handler;
}
