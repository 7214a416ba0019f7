// The log of collections, in the format of HotSpot's unified logging. Callers check `vm_options.log_gc`.
#pragma once

#include "runtime/gc/evacuate.h"

void log_start(void);

// In this order, at a collection's safepoint.
void log_begin_collection(unsigned number, bool full, const char *cause);
void log_ages(const Survival *survival);
void log_end_collection(void);
