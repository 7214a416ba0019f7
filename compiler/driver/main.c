// The entry point of jaotc-c.
#include "compiler/driver/build.h"

int main(int argument_count, char **arguments) {
  BuildOptions options = command_line_parse(argument_count, arguments);
  build(&options);
  return 0;
}
