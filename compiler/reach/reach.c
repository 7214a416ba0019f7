#include "compiler/reach/reach.h"

#include "compiler/driver/files.h"
#include "compiler/image/address_map.h"
#include "compiler/image/base_heap.h"
#include "compiler/ir/profile.h"
#include "compiler/ir/vm_queries.h"
#include "compiler/opt/guess.h"
#include "compiler/opt/hints.h"
#include "compiler/reach/effort.h"
#include "compiler/reach/reflection.h"
#include "compiler/trim/runtime_parts.h"
#include "compiler/trim/survey.h"
#include "runtime/class/known.h"
#include "runtime/class/loader.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

// In a small binary, the library is compiled only this many calls deep, from the application or the boot.
enum { SMALL_BINARY_DEPTH = 4, FEW_LIBRARY_CALLS = 24, NO_DEPTH_LIMIT = INT32_MAX };

typedef VECTOR(Method *) MethodList;

typedef struct {
  VECTOR(Class *) instantiated; // The class itself and its subtypes.
  MethodList dispatched;        // Its methods that are called virtually.
  bool is_instantiated, is_initialized;
} Type;

// The methods of one `cut` line wait here until the application calls into it.
typedef struct {
  bool is_lifted;
  MethodList held;
} Cut;

struct Reach {
  AddressMap seen, dispatched, type_numbers; // The first two hold one more than the depth of the call.
  uint32_t depth, depth_limit;               // Of the calls that are being followed.
  VECTOR(Type *) types;
  AddressMap unit_numbers; // Plus one.
  VECTOR(const Unit *) units;
  VECTOR(const Unit *) nearer_units; // Those to follow again.
  MethodList methods;
  uint32_t next;
  Cut *cuts;
  TextList lifted;  // The patterns of the `lift` lines that apply.
  bool *has_lifted; // For each of those lines.
  bool *has_met;    // For each `when` line.

  Arena arena;
};

static Type *type_of(Reach *reach, const Class *class) {
  if (!address_map_get(&reach->type_numbers, class)) {
    VECTOR_PUSH(&reach->types, ARENA_NEW(&reach->arena, Type, 1));
    address_map_put(&reach->type_numbers, class, reach->types.count);
  }
  return reach->types.items[address_map_get(&reach->type_numbers, class) - 1];
}

static void admit(Reach *reach, Method *method) {
  const HintLines *cuts = &hints()->cuts;
  for (uint32_t i = 0; i < cuts->count && class_is_library(method->owner); i++) {
    if (reach->cuts[i].is_lifted || !method_matches(&cuts->items[i], method)) continue;
    if (method_matches(&reach->lifted, method)) break;
    VECTOR_PUSH(&reach->cuts[i].held, method);
    return;
  }
  VECTOR_PUSH(&reach->methods, method);
}

static bool is_early(const Method *method) {
  VECTOR_EACH (line, &hints()->early)
    if (method_matches(line, method)) return true;
  return false;
}

// Whether the call in hand can lead further than earlier ones of the same method, which `known` tells of.
static bool is_nearer(const Reach *reach, uint32_t known) {
  return !known || (reach->depth_limit != NO_DEPTH_LIMIT && reach->depth + 1 < known);
}

static void reach_call(Reach *reach, Method *method) {
  if (!method || method->access & ACC_ABSTRACT) return;
  uint32_t known = address_map_get(&reach->seen, method);
  if (!is_nearer(reach, known)) return;
  uint32_t depth = class_is_library(method->owner) ? reach->depth : 0;
  if (!known && depth > reach->depth_limit && !is_early(method)) return;
  address_map_put(&reach->seen, method, depth + 1);
  uint32_t followed = address_map_get(&reach->unit_numbers, method);
  if (!known) admit(reach, method);
  if (followed) VECTOR_PUSH(&reach->nearer_units, reach->units.items[followed - 1]);
}

static void admit_again(Reach *reach, Cut *cut) {
  MethodList held = cut->held;
  cut->held = (MethodList){0};
  VECTOR_EACH (method, &held) admit(reach, *method);
  free(held.items);
}

static void lift_patterns(Reach *reach, const Method *called) {
  const HintLines *lines = &hints()->lifts;
  for (uint32_t i = 0; i < lines->count; i++) {
    const TextList *words = &lines->items[i];
    if (reach->has_lifted[i] || !method_matches(&(TextList){words->items, 1, 1}, called)) continue;
    reach->has_lifted[i] = true;
    for (uint32_t word = 1; word < words->count; word++) VECTOR_PUSH(&reach->lifted, words->items[word]);
    for (uint32_t cut = 0; cut < hints()->cuts.count; cut++) admit_again(reach, &reach->cuts[cut]);
  }
}

// The first pattern of a line is its way in.
static void lift_cuts(Reach *reach, const Method *called) {
  lift_patterns(reach, called);
  const HintLines *cuts = &hints()->cuts;
  for (uint32_t i = 0; i < cuts->count; i++) {
    Cut *cut = &reach->cuts[i];
    if (cut->is_lifted || !method_matches(&(TextList){cuts->items[i].items, 1, 1}, called)) continue;
    cut->is_lifted = true;
    admit_again(reach, cut);
  }
}

static void reach_dispatch(Reach *reach, Method *method) {
  uint32_t known = address_map_get(&reach->dispatched, method);
  if (!is_nearer(reach, known)) return;
  address_map_put(&reach->dispatched, method, reach->depth + 1);
  Type *type = type_of(reach, method->owner);
  if (!known) VECTOR_PUSH(&type->dispatched, method);
  // The instance may come from code that is interpreted, or from reflection.
  if (!(method->owner->access & ACC_ABSTRACT)) reach_call(reach, method);
  VECTOR_EACH (class, &type->instantiated) reach_call(reach, method_select(*class, method));
}

static void add_instance(Reach *reach, const Class *supertype, Class *class) {
  if (!supertype) return;
  Type *type = type_of(reach, supertype);
  if (type->instantiated.count && type->instantiated.items[type->instantiated.count - 1] == class) return;
  VECTOR_PUSH(&type->instantiated, class);
  uint32_t own_depth = reach->depth;
  VECTOR_EACH (method, &type->dispatched) {
    uint32_t depth = address_map_get(&reach->dispatched, *method) - 1;
    reach->depth = depth > own_depth ? depth : own_depth;
    reach_call(reach, method_select(class, *method));
  }
  reach->depth = own_depth;
  add_instance(reach, supertype->super, class);
  for (uint32_t i = 0; i < supertype->interface_count; i++) add_instance(reach, supertype->interfaces[i], class);
}

void reach_instantiate(Reach *reach, Class *class) {
  Type *type = type_of(reach, class);
  if (type->is_instantiated || class->access & (ACC_ABSTRACT | ACC_INTERFACE) || !class_has_symbol(class)) return;
  type->is_instantiated = true;
  add_instance(reach, class, class);
}

static void reach_initialize(Reach *reach, Class *class) {
  Type *type = class ? type_of(reach, class) : NULL;
  if (!type || type->is_initialized) return;
  type->is_initialized = true;
  if (base_heap_is_initialized(class)) return;
  if (class->flags & CLASS_HAS_INITIALIZER) reach_call(reach, &class_members(class)->methods[class->initializer_index]);
  reach_initialize(reach, class->super);
  for (uint32_t i = 0; i < class->interface_count; i++)
    if (class->interfaces[i]->flags & CLASS_HAS_DEFAULTS) reach_initialize(reach, class->interfaces[i]);
}

void reach_root(Reach *reach, Method *method) {
  if (method->access & ACC_STATIC || method->flags & METHOD_CONSTRUCTOR) reach_initialize(reach, method->owner);
  if (method->flags & METHOD_CONSTRUCTOR) reach_instantiate(reach, method->owner);
  if (method->slot != NO_SLOT) reach_dispatch(reach, method);
  if (strcmp(method->name, "<clinit>") != 0) reach_call(reach, method);
}

static void reach_members(Reach *reach, Class *class, const char *pattern) {
  ClassMembers *members = class_members(class);
  for (Method *method = members->methods; method < members->methods + members->method_count; method++)
    if (fnmatch(pattern, method->name, 0) == 0) reach_root(reach, method);
}

// "class.pattern", or "class" for its constructors. A class of a module that the program lacks is passed over.
static void reach_hinted(Reach *reach, const char *word) {
  const char *dot = strchr(word, '.');
  Class *class = query_class_named(loader_builtin(LOADER_APP),
                                   arena_copy(&reach->arena, word, dot ? (size_t)(dot - word) : strlen(word)));
  if (class) reach_members(reach, class, dot ? dot + 1 : "<init>");
}

static void meet_conditions(Reach *reach, const Method *method) {
  const HintLines *lines = &hints()->conditional_roots;
  for (uint32_t i = 0; i < lines->count; i++) {
    const TextList *words = &lines->items[i];
    if (reach->has_met[i] || !method_matches(&(TextList){words->items, 1, 1}, method)) continue;
    reach->has_met[i] = true;
    for (uint32_t word = 1; word < words->count; word++) reach_hinted(reach, words->items[word]);
  }
}

// The library's ways to its errors lead to much of it, and run seldom: only the exceptions' own code is compiled.
static bool is_worth_following(const Unit *unit, const Edge *edge, const Class *target) {
  return !edge->is_exceptional || !class_is_library(unit->method->owner) ||
         class_is_subtype(target, CLASS("java/lang/Throwable"));
}

static void follow_edge(Reach *reach, const Unit *unit, const Edge *edge) {
  const Symbol *symbol = unit->symbols.items[edge->symbol];
  if (!is_worth_following(unit, edge, symbol->kind == SYMBOL_METHOD ? symbol->method->owner : symbol->class)) return;
  switch (edge->kind) {
  case EDGE_CALL: reach_call(reach, symbol->method); break;
  case EDGE_DISPATCH: reach_dispatch(reach, symbol->method); break;
  case EDGE_NEW:
    reach_instantiate(reach, symbol->class);
    reflection_on_instance(reach, symbol->class);
    break;
  case EDGE_INITIALIZE: reach_initialize(reach, symbol->class); break;
  case EDGE_NAME: reflection_on_class(reach, symbol->class); break;
  }
}

static void follow(Reach *reach, const Unit *unit) {
  // The JDK's tools, such as javac, count too.
  bool is_application = loader_kind(unit->method->owner->loader) == LOADER_APP;
  reach->depth = address_map_get(&reach->seen, unit->method);
  meet_conditions(reach, unit->method);
  if (is_application) reflection_on_code(reach, unit->method->owner);
  VECTOR_EACH (scope, &unit->scopes)
    if (scope->parent) meet_conditions(reach, unit->symbols.items[scope->method]->method);
  VECTOR_EACH (symbol, &unit->symbols) {
    if (is_application && (*symbol)->kind == SYMBOL_METHOD) lift_cuts(reach, (*symbol)->method);
    if (is_application && (*symbol)->kind == SYMBOL_STRING) reflection_on_string(reach, (*symbol)->text);
  }
  VECTOR_EACH (edge, &unit->edges) follow_edge(reach, unit, edge);
  reach->depth = 0;
}

void reach_follow(Reach *reach, const Unit *unit) {
  VECTOR_PUSH(&reach->units, unit);
  address_map_put(&reach->unit_numbers, unit->method, reach->units.count);
  follow(reach, unit);
}

Method *reach_next(Reach *reach) {
  while (reach->nearer_units.count) follow(reach, reach->nearer_units.items[--reach->nearer_units.count]);
  return reach->next < reach->methods.count ? reach->methods.items[reach->next++] : NULL;
}

uint32_t reach_count(const Reach *reach) { return reach->methods.count; }

// Lambdas are among the classes that a guess must know of.
static void load_application_class(const char *name) {
  Class *class = query_class_named(loader_builtin(LOADER_APP), name);
  if (!class || class_is_library(class)) return;
  reflection_add_class(class);
  guess_add_class(class);
  effort_add_class(class);
  const ClassFile *file = class_members(class)->file;
  for (uint16_t i = 1; i < file->constant_count && file->bootstrap_count; i++) {
    const Method *factory = file->constants[i].tag == CONSTANT_INVOKE_DYNAMIC ? query_call_site(class, i) : NULL;
    if (factory && factory->owner->interface_count) guess_add_class(factory->owner);
  }
}

static void reach_known_methods(Reach *reach) {
  size_t count = 0;
  const Known *all = known_all(&count);
  for (const Known *known = all; known < all + count; known++)
    if (known->kind == KNOWN_METHOD && known->answer.class && runtime_uses_known(known))
      reach_root(reach, &class_members(low_pointer(known->answer.class))->methods[known->answer.index]);
}

static void reach_profiled(Method *method, void *context) {
  Reach *reach = context;
  if (!class_has_symbol(method->owner) || address_map_get(&reach->seen, method)) return;
  address_map_put(&reach->seen, method, 1);
  VECTOR_PUSH(&reach->methods, method);
}

// A program that makes a handful of calls into the core of the library does not spend its time far below them.
static uint32_t depth_limit(const BuildOptions *options, const Inputs *inputs) {
  if (wants_small_binary(options)) return SMALL_BINARY_DEPTH;
  Survey survey = survey_application(options, inputs);
  return survey.is_sealed && survey.library_calls <= FEW_LIBRARY_CALLS ? SMALL_BINARY_DEPTH + survey.library_calls
                                                                       : NO_DEPTH_LIMIT;
}

Reach *reach_new(const BuildOptions *options, const Inputs *inputs) {
  Reach *reach = must_allocate(sizeof *reach);
  reach->depth_limit = depth_limit(options, inputs);
  reach->cuts = ARENA_NEW(&reach->arena, Cut, hints()->cuts.count);
  reach->has_lifted = ARENA_NEW(&reach->arena, bool, hints()->lifts.count);
  reach->has_met = ARENA_NEW(&reach->arena, bool, hints()->conditional_roots.count);
  VECTOR_EACH (name, &inputs->application_classes) load_application_class(*name);
  VECTOR_EACH (listing, &inputs->listed_classes) reflection_add_listing(reach, listing);
  profiles_each_method(reach_profiled, reach);
  VECTOR_EACH (line, &hints()->roots) {
    VECTOR_EACH (word, line) reach_hinted(reach, *word);
  }
  // An instance main method needs the constructor, and may be inherited.
  for (Class *class = query_class_named(loader_builtin(LOADER_APP), archive_program().main_class); class;
       class = class->super) {
    reach_members(reach, class, "main");
    if (!(class->flags & CLASS_HAS_MAIN)) reach_members(reach, class, "<init>");
  }
  reach->depth = SMALL_BINARY_DEPTH; // C code calls many methods, but few often.
  reach_known_methods(reach);
  reach->depth = 0;
  // Where it costs little, nothing is left to guesses.
  VECTOR_EACH (name, &inputs->application_classes) {
    Class *class = query_class_named(loader_builtin(LOADER_APP), *name);
    if (class && is_small_own_code(class)) reflection_on_class(reach, class);
  }
  return reach;
}
