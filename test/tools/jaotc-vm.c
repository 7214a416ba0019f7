// Runs a program in the interpreter, on a VM that boots from nothing. It tests the runtime without the compiler.
//
//   jaotc-vm [JVM options] (app.jar | -cp PATH MainClass) [arguments]
#include "compiler/input/inputs.h"
#include "runtime/archive/archive.h"
#include "runtime/class/origin.h"
#include "runtime/vm/boot.h"
#include "runtime/vm/options.h"

int main(int argument_count, char **arguments) {
  int used;
  BuildOptions options = command_line_parse_launch(argument_count, arguments, &used);
  Inputs inputs = inputs_read(&options);
  archive_open(inputs.archive);
  class_path_is_checked = inputs.guarded_classes.count;
  program_arguments = arguments + used;
  options_load(false);
  vm_boot(__builtin_frame_address(0));
  vm_run_main();
}
