// Binds TempFileHelper to TemporaryNames.java.
#include "runtime/class/native.h"
#include "runtime/interp/call.h"
#include "runtime/stack/throw.h"

#include <errno.h>
#include <string.h>
#include <sys/random.h>

#define HELPER "java/nio/file/TempFileHelper"
#define NAMES "java/nio/file/TemporaryNames"

// It leaves out the SecureRandom, which only generatePath uses.
static void initialize_helper(void) {
  Object *folder = call_java(METHOD(NAMES, "defaultFolder", "()Ljava/nio/file/Path;")).l;
  set_ref(class_mirror(CLASS(HELPER)), FIELD(HELPER, "tmpdir"), folder);
  jboolean is_posix = call_java(METHOD(NAMES, "hasPosixPermissions", "()Z")).i;
  FIELD_AT(jboolean, class_mirror(CLASS(HELPER)), FIELD(HELPER, "isPosix")) = is_posix;
}
NATIVE(HELPER, "<clinit>", "()V", initialize_helper, NATIVE_REPLACES);
REPLACE(HELPER, "generatePath", "(Ljava/lang/String;Ljava/lang/String;Ljava/nio/file/Path;)Ljava/nio/file/Path;",
        NAMES);

static jlong random_number(void) {
  jlong number;
  if (BLOCKING(getentropy(&number, sizeof number)) != 0)
    throw_new("java/io/IOException", "No random name for a temporary file: %s", strerror(errno));
  return number;
}
NATIVE(NAMES, "random", "()J", random_number, 0);
