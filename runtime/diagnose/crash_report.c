// The report is made inside the handler, at the risk of a second fault or a lock that is never released. Either way
// the process still ends.
#include "runtime/diagnose/crash_report.h"

#include "runtime/diagnose/frames.h"
#include "runtime/stack/records.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { MOST_SECONDS = 10 };

static void print_java_stack(Thread *thread) {
  // A blocked thread is in foreign code, whose frames cannot be followed.
  StackRecord skip = {.outer = thread->records, .kind = RECORD_FOREIGN, .data = thread->last_frame};
  if (thread->blocked) thread->records = &skip;
  Arena arena = {0};
  fprintf(stderr, "Java stack of thread \"%s\":\n", thread_name(&arena, thread));
  frames_print(stderr, thread);
  thread->records = skip.outer;
}

static void on_crash(int number, siginfo_t *info, void *) {
  Thread *thread = current_thread;
  // Where the VM itself aborts, it has said why.
  if (number != SIGABRT || !thread || thread->blocked) {
    signal(SIGALRM, SIG_DFL);
    alarm(MOST_SECONDS);
    fprintf(stderr, "\nFatal error: SIG%s", sigabbrev_np(number));
    if (info->si_code > 0) fprintf(stderr, " at address %#zx", (size_t)info->si_addr);
    fputs(!thread ? " on a thread of native code\n" : thread->blocked ? " in native code\n" : "\n", stderr);
    if (thread) print_java_stack(thread);
  }
  if (info->si_code <= 0) (void)raise(number); // It was sent, so returning would not repeat it.
}

static void install_handlers(void) {
  static const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
  for (size_t i = 0; i < COUNT_OF(numbers); i++) {
    struct sigaction action;
    if (sigaction(numbers[i], NULL, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    sigaction(numbers[i], &(struct sigaction){.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_RESETHAND}, NULL);
  }
}

void crash_reports_start(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, install_handlers);
}
