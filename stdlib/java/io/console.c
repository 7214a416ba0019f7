// The terminal behind java.io.Console.
#include <termios.h>
#include <unistd.h>

#include "stdlib/posix/calls.h"

static jint terminal_status(void) {
  return isatty(STDIN_FILENO) | (isatty(STDOUT_FILENO) << 1) | (isatty(STDERR_FILENO) << 2);
}

// Returns the earlier setting.
static jboolean set_echo(jboolean on) {
  struct termios settings;
  check_io(tcgetattr(STDIN_FILENO, &settings));
  bool was_on = settings.c_lflag & ECHO;
  settings.c_lflag = on ? settings.c_lflag | ECHO : settings.c_lflag & ~(tcflag_t)ECHO;
  check_io(tcsetattr(STDIN_FILENO, TCSANOW, &settings));
  return was_on;
}

NATIVE("java/io/Console", "ttyStatus", "()I", terminal_status, NATIVE_LEAF);
NATIVE("jdk/internal/io/JdkConsoleImpl", "echo", "(Z)Z", set_echo, 0);
