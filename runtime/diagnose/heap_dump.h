// Writes the reachable objects, the classes and the threads' stacks to a file in the HPROF format.
#pragma once

// The file must not exist. Returns 0, or an errno. May collect.
int heap_dump(const char *path);

// For -XX:+HeapDumpOnOutOfMemoryError: dumps the first time, and says so on standard output.
void heap_dump_on_out_of_memory(const char *cause);
