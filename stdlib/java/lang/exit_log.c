// Binds ExitLog.java.
#include "runtime/class/known.h"
#include "runtime/class/native.h"

#define LOGGERS "jdk/internal/logger/BootstrapLogger"

static jboolean has_logging_of_its_own(void) {
  return FIELD_AT(jboolean, class_mirror(CLASS(LOGGERS)), FIELD(LOGGERS, "logManagerConfigured")) ||
         archive_has_service_file(SERVICES_FOLDER "java.lang.System$LoggerFinder");
}
NATIVE("java/lang/ExitLog", "hasLoggingOfItsOwn", "()Z", has_logging_of_its_own, NATIVE_LEAF);

REPLACE("java/lang/Shutdown", "logRuntimeExit", "(I)V", "java/lang/ExitLog");
