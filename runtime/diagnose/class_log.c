#include "runtime/diagnose/class_log.h"

#include "runtime/base/clock.h"
#include "runtime/vm/image.h"

#include <stdio.h>
#include <unistd.h>

static void log_class(const Class *class, const char *scheme, const char *source) {
  static jlong start;
  if (!start) start = monotonic_nanos();
  Arena arena = {0};
  dprintf(STDOUT_FILENO, "[%.3fs][info][class,load] %s source: %s%s\n",
          (double)(monotonic_nanos() - start) / NANOS_PER_SECOND, class_external_name(&arena, class), scheme, source);
  arena_free(&arena);
}

void class_log_loaded(const Class *class) {
  if (class->origin == ARCHIVE_NONE)
    log_class(class, "", class->flags & CLASS_GENERATED ? "generated" : "__JVM_DefineClass__");
  else if (archive_module(class->origin))
    log_class(class, "jrt:/", archive_module(class->origin));
  else
    log_class(class, "file:", archive_code_source(class->origin));
}

void class_log_image(void) {
  for (uint32_t i = 0; i <= vm_image->class_mask; i++) {
    const Class *class = low_pointer(vm_image->classes[i]);
    if (class && !class->primitive && !class_is_array(class)) log_class(class, "", "image");
  }
}
