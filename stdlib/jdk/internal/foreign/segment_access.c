// Binds SegmentAccess.java.
#include "runtime/class/native.h"

#define SEGMENT "jdk/internal/foreign/AbstractMemorySegmentImpl"
#define ACCESS "jdk/internal/foreign/SegmentAccess"

#define ACCESSORS(layout, type)                                                     \
  REPLACE(SEGMENT, "get", "(Ljava/lang/foreign/" layout ";J)" type, ACCESS);        \
  REPLACE(SEGMENT, "getAtIndex", "(Ljava/lang/foreign/" layout ";J)" type, ACCESS); \
  REPLACE(SEGMENT, "set", "(Ljava/lang/foreign/" layout ";J" type ")V", ACCESS);    \
  REPLACE(SEGMENT, "setAtIndex", "(Ljava/lang/foreign/" layout ";J" type ")V", ACCESS)

ACCESSORS("ValueLayout$OfBoolean", "Z");
ACCESSORS("ValueLayout$OfByte", "B");
ACCESSORS("ValueLayout$OfChar", "C");
ACCESSORS("ValueLayout$OfShort", "S");
ACCESSORS("ValueLayout$OfInt", "I");
ACCESSORS("ValueLayout$OfLong", "J");
ACCESSORS("ValueLayout$OfFloat", "F");
ACCESSORS("ValueLayout$OfDouble", "D");
ACCESSORS("AddressLayout", "Ljava/lang/foreign/MemorySegment;");
