// Takes the place of zstd's decoders for the formats before 1.0, which no pack has, and which take 100 KB.
// Only users' binaries link it.
#include "runtime/base/base.h"

static void refuse(void) { fatal("this executable is damaged: its archive has an unknown format"); }

#define REFUSED(name) void name(void) __attribute__((alias("refuse")))
#define OLD_FORMAT(version)                           \
  REFUSED(ZBUFF##version##_createDCtx);               \
  REFUSED(ZBUFF##version##_decompressContinue);       \
  REFUSED(ZBUFF##version##_decompressInitDictionary); \
  REFUSED(ZBUFF##version##_freeDCtx);                 \
  REFUSED(ZSTD##version##_createDCtx);                \
  REFUSED(ZSTD##version##_decompress_usingDict);      \
  REFUSED(ZSTD##version##_findFrameSizeInfoLegacy);   \
  REFUSED(ZSTD##version##_freeDCtx);                  \
  REFUSED(ZSTD##version##_getFrameParams)

OLD_FORMAT(v05);
OLD_FORMAT(v06);
OLD_FORMAT(v07);
