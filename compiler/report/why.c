// Explains why a method was compiled. A chain of direct calls from main is the clearest answer; failing that, each
// unit knows the one that first led to it.
#include "compiler/driver/files.h"
#include "compiler/image/address_map.h"
#include "compiler/ir/vm_queries.h"
#include "compiler/report/report.h"
#include "runtime/class/names.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_ANSWERS = 10 };

// The pattern may leave out the package and the parameters.
static bool is_meant(const char *pattern, const Method *method) {
  const char *name = report_method_name(method);
  const char *bare = lasting_format("%.*s", (int)strcspn(name, "("), name);
  const char *qualified = lasting_format("*.%s", pattern);
  return strcmp(pattern, name) == 0 || fnmatch(pattern, bare, 0) == 0 || fnmatch(qualified, bare, 0) == 0 ||
         text_ends_with(name, qualified + 1) || method_matches(&(TextList){&pattern, 1, 1}, method);
}

static const char *relation(const Unit *cause, const Method *method) {
  const char *found = "may be reached by reflection or by a hint, because of";
  VECTOR_EACH (edge, &cause->edges) {
    const Symbol *symbol = cause->symbols.items[edge->symbol];
    if (edge->kind == EDGE_CALL && symbol->method == method) return "is called by";
    if (edge->kind == EDGE_DISPATCH && symbol->method->hash == method->hash) return "may be called virtually by";
    if (edge->kind == EDGE_NEW && class_is_subtype(symbol->class, method->owner))
      found = "may be called on an object that is made by";
  }
  return strcmp(method->name, "<clinit>") == 0 ? "initialises a class for" : found;
}

static bool is_main(const Unit *unit) {
  return strcmp(unit->method->name, "main") == 0 &&
         strcmp(unit->method->owner->name, archive_program().main_class) == 0;
}

static void prefer_calls_from_main(const UnitList *units) {
  AddressMap waiting = {0}; // From a method to the number of its unit, until it is found.
  UnitList found = {0};
  for (uint32_t i = 0; i < units->count; i++) {
    address_map_put(&waiting, units->items[i]->method, is_main(units->items[i]) ? 0 : i + 1);
    if (is_main(units->items[i])) VECTOR_PUSH(&found, units->items[i]);
  }
  for (uint32_t next = 0; next < found.count; next++) {
    const Unit *caller = found.items[next];
    VECTOR_EACH (edge, &caller->edges) {
      const Method *callee = edge->kind <= EDGE_DISPATCH ? caller->symbols.items[edge->symbol]->method : NULL;
      uint32_t number = callee ? address_map_get(&waiting, callee) : 0;
      if (!number) continue;
      address_map_put(&waiting, callee, 0);
      units->items[number - 1]->cause = caller;
      VECTOR_PUSH(&found, units->items[number - 1]);
    }
  }
  free(found.items);
  address_map_free(&waiting);
}

static void print_chain(const Unit *unit) {
  for (; unit->cause && !is_main(unit); unit = unit->cause)
    printf("  %s %s\n", relation(unit->cause, unit->method), report_method_name(unit->cause->method));
  puts(is_main(unit) ? "  is the entry point"
       : class_is_library(unit->method->owner)
           ? "  is a root: the runtime, its ready-made heap or a profile leads to it"
           : "  is a root: the program's own code is small enough to compile whole, or a resource or profile names it");
}

static bool explain_own_code(const Unit *unit, const char *pattern) {
  if (!is_meant(pattern, unit->method)) return false;
  puts(report_method_name(unit->method));
  print_chain(unit);
  return true;
}

static bool explain_inlined(const Unit *unit, const char *pattern) {
  VECTOR_EACH (scope, &unit->scopes) {
    const Method *method = unit->symbols.items[scope->method]->method;
    if (!scope->parent || !is_meant(pattern, method)) continue;
    printf("%s\n  is inlined into %s\n", report_method_name(method), report_method_name(unit->method));
    print_chain(unit);
    return true;
  }
  return false;
}

void report_why(const FinishedBuild *build, const char *pattern) {
  prefer_calls_from_main(&build->units);
  uint32_t answers = 0;
  VECTOR_EACH (unit, &build->units)
    if (answers < MOST_ANSWERS) answers += explain_own_code(*unit, pattern);
  VECTOR_EACH (unit, &build->units)
    if (!answers) answers += explain_inlined(*unit, pattern);
  if (answers == MOST_ANSWERS) puts("More methods may match; narrow the pattern to see them.");
  if (!answers) printf("No method that matches %s has machine code of its own.\n", pattern);
}
