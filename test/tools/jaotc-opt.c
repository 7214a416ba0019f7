// Runs passes of the optimiser, with the verifier between them, and prints the IR that they leave.
//
//   jaotc-opt -cp PATH [--passes=NAME,...] [compiler options] (FILE.ir | --method=PATTERN)...
//
// The name "optimize" stands for the whole pass list. A pattern finds the methods of the class path's classes, and of
// the one class that it starts with. A function that is invalid as given is reported and passed over.
#include "compiler/driver/files.h"
#include "compiler/image/base_heap.h"
#include "compiler/input/inputs.h"
#include "compiler/ir/build.h"
#include "compiler/ir/parse.h"
#include "compiler/ir/print.h"
#include "compiler/ir/profile.h"
#include "compiler/ir/vm_queries.h"
#include "compiler/opt/passes.h"
#include "compiler/reach/reach.h"
#include "runtime/class/loader.h"

#include <stdlib.h>

typedef struct {
  TextList passes, files, methods;
  BuildOptions options;
} Request;

static Request request_parse(int argument_count, char **arguments) {
  Request request = {0};
  VECTOR(char *) others = {0};
  for (char **argument = arguments; argument < arguments + argument_count; argument++) {
    if (text_after(*argument, "--passes="))
      text_split(&request.passes, strchr(*argument, '=') + 1, ",");
    else if (text_after(*argument, "--method="))
      VECTOR_PUSH(&request.methods, strchr(*argument, '=') + 1);
    else if (text_ends_with(*argument, ".ir"))
      VECTOR_PUSH(&request.files, *argument);
    else
      VECTOR_PUSH(&others, *argument);
  }
  if (!request.files.count && !request.methods.count) build_error("no FILE.ir or --method=PATTERN was given");
  VECTOR_PUSH(&others, "java.lang.Object"); // As the main class, which nothing here runs.
  request.options = command_line_parse_launch((int)others.count, others.items, &(int){0});
  request.options.verify_ir = true;
  return request;
}

static Effort effort_of(char level) {
  return level == '0' ? EFFORT_NONE : level == 's' ? EFFORT_SIZE : level == '1' ? EFFORT_LIBRARY : EFFORT_SPEED;
}

// Returns whether the verifier accepts the function as it is given.
static bool run(const Request *request, Function *function) {
  const char *fault = ir_verify(function);
  if (fault) {
    fprintf(stderr, "jaotc-opt: %s: %s\n", method_full_name(&function->arena, function->method), fault);
    return false;
  }
  Optimizer optimizer = {.options = &request->options, .effort = effort_of(request->options.optimization)};
  VECTOR_EACH (name, &request->passes) {
    if (strcmp(*name, "optimize") == 0)
      optimize(function, optimizer.options, optimizer.effort);
    else if (!run_named_pass(function, &optimizer, *name))
      build_error("there is no pass \"%s\"", *name);
  }
  ir_print(stdout, function);
  ir_function_free(function);
  return true;
}

static bool run_class(const Request *request, const char *name, const TextList *patterns, unsigned *matches) {
  Class *class = query_class_named(loader_builtin(LOADER_APP), name);
  bool all_valid = true;
  for (uint32_t i = 0; class && i < class_members(class)->method_count; i++) {
    Method *method = &class_members(class)->methods[i];
    if (!method_matches(patterns, method)) continue;
    ++*matches;
    Function *function = ir_build(method);
    if (!function) printf("; %s.%s%s is left to the interpreter\n", name, method->name, method->descriptor);
    all_valid &= !function || run(request, function);
  }
  return all_valid;
}

static bool run_methods(const Request *request, const Inputs *inputs, const char *pattern) {
  const TextList patterns = {&pattern, 1, 1};
  const char *owner = lasting_format("%.*s", (int)strcspn(pattern, "."), pattern);
  unsigned matches = 0;
  bool all_valid = run_class(request, owner, &patterns, &matches);
  VECTOR_EACH (name, &inputs->application_classes)
    if (strcmp(*name, owner) != 0) all_valid &= run_class(request, *name, &patterns, &matches);
  if (!matches) build_error("no method matches %s", pattern);
  return all_valid;
}

int main(int argument_count, char **arguments) {
  Request request = request_parse(argument_count, arguments);
  Inputs inputs = inputs_read(&request.options);
  archive_open(inputs.archive);
  base_heap_build(__builtin_frame_address(0));
  profiles_load(&request.options);
  reach_new(&(BuildOptions){0}, &inputs); // It tells the guesses of the application's classes.
  bool all_valid = true;
  VECTOR_EACH (path, &request.files) {
    FunctionList functions = ir_parse(*path, (const char *)file_contents(*path).data);
    VECTOR_EACH (function, &functions) all_valid &= run(&request, *function);
    free(functions.items);
  }
  VECTOR_EACH (pattern, &request.methods) all_valid &= run_methods(&request, &inputs, *pattern);
  return !all_valid;
}
