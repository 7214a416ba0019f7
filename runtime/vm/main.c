// The entry point of a user's binary.
#include "runtime/arch/extensions.h"
#include "runtime/arch/features.h"
#include "runtime/class/origin.h"
#include "runtime/diagnose/class_log.h"
#include "runtime/diagnose/thread_dump.h"
#include "runtime/vm/boot.h"
#include "runtime/vm/image.h"
#include "runtime/vm/options.h"
#include "runtime/vm/profile.h"

// The compiler defines these.
extern const Image jaotc_image;
extern const uint8_t jaotc_archive[], jaotc_archive_end[];

int main(int argument_count, char **arguments) {
  require_features(jaotc_image.cpu_features);
  archive_open((Bytes){jaotc_archive, jaotc_archive_end - jaotc_archive});
  options_load(true);
  if (jaotc_image.checks_class_path) class_path_is_checked = true;
  if (!vm_options.interpret_all) vm_image = &jaotc_image;
  profile_start();
  arch_choose_code();
  if (argument_count) program_arguments = arguments + 1;
  if (vm_options.log_classes && vm_image) class_log_image();
  thread_dump_start();
  vm_boot(__builtin_frame_address(0));
  vm_run_main();
}
