// Delivers signals to Java, through the thread "Signal Dispatcher".
// The library's own handlers only run the shutdown hooks and exit. So until a program has a hook or a handler of its
// own there is no such thread, and a signal ends the process directly, with the same status.
#pragma once

#include "runtime/base/base.h"

// Makes a broken pipe or an oversized file an error of the call that meets it.
void signals_start(void);

// Does nothing the second time. May collect and throw.
void signals_start_dispatcher(void);

// As jdk.internal.misc.Signal encodes handlers. Any other value is the address of a C function.
enum { HANDLER_REFUSED = -1, HANDLER_DEFAULT, HANDLER_IGNORE, HANDLER_JAVA };

// Returns the previous handler.
jlong signal_set_handler(int number, jlong handler);
