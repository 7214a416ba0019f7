// What compiled code and its slow paths agree on, beyond the layouts of objects, classes and threads.
#pragma once

// Until the next safepoint, stores into this much of a new object need no barrier.
enum { FRESH_BYTES = 256 };
