// Compaction: slides every marked object to the start of the old space, in order, and leaves the young spaces empty.
#pragma once

void compact_heap(void);
