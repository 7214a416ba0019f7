// Compaction: slides every marked object to the start of the old space, in order, and leaves the young spaces empty.
#pragma once

// With `leave_gaps`, the part at the start that has next to no garbage stays where it is.
void compact_heap(bool leave_gaps);
