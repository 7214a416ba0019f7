// The fixed addresses of a process. Binaries are not position-independent, so compiled code uses these as constants.
#pragma once

// The executable's own code and data lie below the image, and `brk` wanders up to 1 GB above it.
#define IMAGE_ADDRESS 0x10000000UL

// One byte for each card of the addresses below HEAP_LIMIT. The base fits in an instruction's displacement.
#define CARD_TABLE_ADDRESS 0x5C000000UL
#define CARD_SHIFT 9

// Metadata of the classes that are created at run time.
#define METASPACE_ADDRESS 0x60000000UL
#define METASPACE_LIMIT 0x7FFF0000UL

// The collected heap. A reference is an address shifted right by REF_SHIFT.
#define HEAP_ADDRESS 0x80000000UL
#define HEAP_LIMIT 0x800000000UL
#define REF_SHIFT 3
