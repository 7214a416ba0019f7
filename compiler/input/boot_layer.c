// The child writes its answer, or the library its complaint, to standard output, which is a file in memory.
#include "compiler/input/boot_layer.h"

#include "compiler/driver/files.h"
#include "runtime/class/loader.h"
#include "runtime/interp/call.h"
#include "runtime/vm/boot.h"
#include "runtime/vm/options.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// It is no Known method, since those go into every image.
static void report(void *) {
  Class *class = class_load(loader_builtin(LOADER_BOOT), "jdk/internal/module/BootLayerReport");
  class_initialize(class);
  call_method(class_declared_method(class, "print", "()V"), NULL);
}

static _Noreturn void run_child(Bytes archive, int answer) {
  dup2(answer, STDOUT_FILENO);
  // The build's own boot will repeat any warning.
  if (!freopen("/dev/null", "w", stderr)) _exit(1);
  archive_open(archive);
  VECTOR_PUSH(&vm_options.properties, "stdout.encoding=UTF-8");
  VECTOR_PUSH(&vm_options.properties, "sun.jnu.encoding=UTF-8");
  for (const char *option = archive_program().options; *option; option += strlen(option) + 1)
    options_apply(&vm_options, option);
  vm_boot(__builtin_frame_address(0));
  boot_step(report);
  _exit(0);
}

static TextList read_lines(int file) {
  off_t size = lseek(file, 0, SEEK_END);
  char *text = must_allocate(size + 1);
  if (pread(file, text, size, 0) != size) build_error("cannot resolve the modules: %s", strerror(errno));
  TextList lines = {0};
  text_split(&lines, text, "\n");
  free(text);
  close(file);
  return lines;
}

// The library's heading is followed by an exception and its causes, each as "class: message".
static _Noreturn void refuse(const TextList *lines) {
  const char *reason = "";
  VECTOR_EACH (line, lines) {
    const char *message = strstr(text_after(*line, "Caused by: ") ?: *line, ": ");
    if (message) reason = lasting_format("%s%s", reason, message);
  }
  build_error("cannot resolve the modules%s", reason);
}

BootLayer boot_layer_resolve(Bytes (*make_archive)(void *context), void *context) {
  int answer = memfd_create("modules", MFD_CLOEXEC), status;
  pid_t child = answer < 0 ? -1 : fork();
  if (child == 0) run_child(make_archive(context), answer);
  if (child < 0 || waitpid(child, &status, 0) < 0) build_error("cannot resolve the modules: %s", strerror(errno));
  TextList lines = read_lines(answer);
  if (status != 0) refuse(&lines);
  BootLayer layer = {0};
  VECTOR_EACH (line, &lines) {
    if (text_after(*line, "refused ")) build_error("%s", text_after(*line, "refused "));
    if (text_after(*line, "main ")) layer.main_class = text_after(*line, "main ");
    if (text_after(*line, "module ")) VECTOR_PUSH(&layer.locations, text_after(*line, "module "));
  }
  free(lines.items);
  return layer;
}
