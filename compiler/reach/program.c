#include "compiler/reach/program.h"

#include "compiler/driver/progress.h"
#include "compiler/image/code_section.h"
#include "compiler/ir/build.h"
#include "compiler/ir/debug_marks.h"
#include "compiler/ir/profile.h"
#include "compiler/ir/vm_queries.h"
#include "compiler/opt/hints.h"
#include "compiler/reach/code_queue.h"
#include "compiler/reach/effort.h"
#include "compiler/reach/reach.h"
#include "compiler/reach/unit_cache.h"
#include "compiler/reach/workload.h"

#include <stdio.h>
#include <string.h>

struct Program {
  const BuildOptions *options;
  ImageWriter *image;
  UnitCache *cache;
  CodeQueue *queue;
  UnitList units;
  UnitList causes; // Of all the methods found so far, in their order.
  CodeSection *code;
  uint32_t optimized_count, generated_count;
};

// A method that stays interpreted still tells what it leads to.
static void compile_unit(Program *program, Unit *unit) {
  Method *method = unit->method;
  bool is_printed = method_matches(&program->options->print, method);
  if (!is_printed && unit_cache_find(program->cache, unit)) return;
  Function *function = ir_build(method);
  if (!function) return;
  bool is_interpreted = is_better_interpreted(function) || method_matches(&program->options->interpret, method);
  Effort effort = is_interpreted ? EFFORT_NONE : effort_for(program->options, function);
  optimize(function, program->options, effort);
  effort = workload_effort(function, effort);
  is_interpreted |= workload_is_excessive(function);
  unit_describe(unit, function, effort);
  program->optimized_count++;
  if (!is_interpreted && (is_printed || !unit_cache_find_code(program->cache, unit))) {
    code_queue_add(program->queue, unit, function, effort);
    program->generated_count++;
  } else {
    ir_function_free(function);
  }
  unit_cache_add(program->cache, unit);
}

// An object brings instances that calls may reach, so it is added now, and not only when code refers to it.
// So is the class whose static leads to it. Left out, that would be initialised again at run time, with other objects.
static void add_folded_object(ImageWriter *image, const Symbol *symbol) {
  for (; symbol && symbol_is_object(symbol); symbol = symbol->parent) image_add_object(image, symbol->object);
}

static void note_cause(Program *program, const Reach *reach, Unit *cause) {
  while (program->causes.count < reach_count(reach)) VECTOR_PUSH(&program->causes, cause);
}

static void compile_reachable(Program *program, Reach *reach) {
  for (uint32_t image_classes = 0;;) {
    Method *method = reach_next(reach);
    if (!method) {
      Class *class = image_instantiated_class(program->image, image_classes++);
      if (!class) return;
      reach_instantiate(reach, class);
      continue;
    }
    Unit *unit = must_allocate(sizeof *unit);
    unit->method = method;
    note_cause(program, reach, NULL);
    unit->cause = program->causes.items[program->units.count];
    progress_count(program->units.count, reach_count(reach));
    compile_unit(program, unit);
    VECTOR_PUSH(&program->units, unit);
    VECTOR_EACH (symbol, &unit->symbols)
      if ((*symbol)->kind != SYMBOL_STRING) add_folded_object(program->image, *symbol);
    reach_follow(reach, unit);
    note_cause(program, reach, unit);
  }
}

static bool interprets_everything(const BuildOptions *options) {
  VECTOR_EACH (pattern, &options->interpret)
    if (strcmp(*pattern, "*") == 0) return true;
  return false;
}

Program *program_compile(const BuildOptions *options, const Inputs *inputs, ImageWriter *image) {
  Program *program = must_allocate(sizeof *program);
  *program = (Program){.options = options, .image = image};
  profiles_load(options);
  if (options->debug_info) debug_marks_enable();
  if (!interprets_everything(options)) {
    program->queue = code_queue_new(options);
    program->cache = unit_cache_new(options, inputs);
    compile_reachable(program, reach_new(options, inputs));
    code_queue_finish(program->queue);
    unit_cache_save(program->cache);
  }
  program->code = code_section_new(program->units.items, program->units.count, image);
  if (options->verbose)
    fprintf(stderr, "jaotc-c: %u methods reached, %u optimised, %u through LLVM; %zu bytes of code\n",
            program->units.count, program->optimized_count, program->generated_count, code_section_size(program->code));
  return program;
}

UnitList program_units(const Program *program) { return program->units; }

ObjectSymbol program_write(Program *program, ObjectFile *file) {
  ObjectSymbol section = code_section_write(program->code, file);
  if (program->options->debug_info) code_section_describe(program->code, file, section);
  return section;
}

void program_each_method(const Program *program, void (*visit)(Method *method, void *context), void *context) {
  VECTOR_EACH (unit, &program->units) {
    visit((*unit)->method, context);
    VECTOR_EACH (symbol, &(*unit)->symbols)
      if ((*symbol)->kind == SYMBOL_METHOD || (*symbol)->kind == SYMBOL_BRIDGE) visit((*symbol)->method, context);
  }
}
