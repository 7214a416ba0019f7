// HotSpot's class data sharing is off: the image keeps whole classes initialised, and needs none of its hooks.
#include "runtime/class/native.h"
#include "runtime/vm/image.h"

#define OWNER "jdk/internal/misc/CDS"

static jint config_status(void) { return 0; }

static void initialize_from_archive(Object *) {}

// The salt of immutable collections comes from the clock where this is 0, and a build must not depend on the clock.
static jlong seed_for_dumping(void) { return vm_image ? 0 : 0x2545F4914F6CDD1D; }

NATIVE(OWNER, "getCDSConfigStatus", "()I", config_status, NATIVE_LEAF | NATIVE_PURE);
NATIVE(OWNER, "initializeFromArchive", "(Ljava/lang/Class;)V", initialize_from_archive, NATIVE_LEAF | NATIVE_PURE);
NATIVE(OWNER, "getRandomSeedForDumping", "()J", seed_for_dumping, NATIVE_LEAF);
