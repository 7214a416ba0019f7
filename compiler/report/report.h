// Tells the user about a finished build.
#pragma once

#include "compiler/reach/program.h"

typedef struct {
  const BuildOptions *options;
  const Inputs *inputs;
  UnitList units;
  Bytes archive; // As it is in the binary.
  size_t image_size, file_size;
} FinishedBuild;

// Time, size, and what will be interpreted.
void report_summary(const FinishedBuild *build);
// One warning for all the classes that reachable code lacks, and one for those that do not link.
void report_problems(const FinishedBuild *build);
// Answers --why.
void report_why(const FinishedBuild *build, const char *pattern);
// Writes the file of --report.
void report_sizes(const FinishedBuild *build, const char *path);

// The name of the class's jar, class folder or JDK module.
const char *report_source_name(const Class *class);
// "java.lang.String.charAt(int)"
const char *report_method_name(const Method *method);
size_t report_code_size(const Unit *unit);
