#include "compiler/opt/guess.h"

#include "compiler/image/address_map.h"
#include "compiler/ir/profile.h"
#include "compiler/ir/vm_queries.h"
#include "compiler/opt/hints.h"
#include "runtime/class/loader.h"
#include "runtime/classfile/opcodes.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TALLIED = 16 };

typedef VECTOR(Class *) ClassList;

// The application's concrete classes under each of its types.
static AddressMap family_numbers;
static VECTOR(ClassList) families;

static void add_to_families(Class *type, Class *class) {
  if (!type || class_is_library(type)) return;
  if (!address_map_get(&family_numbers, type)) {
    VECTOR_PUSH(&families, (ClassList){0});
    address_map_put(&family_numbers, type, families.count);
  }
  ClassList *family = &families.items[address_map_get(&family_numbers, type) - 1];
  if (family->count && family->items[family->count - 1] == class) return;
  VECTOR_PUSH(family, class);
  add_to_families(type->super, class);
  for (uint32_t i = 0; i < type->interface_count; i++) add_to_families(type->interfaces[i], class);
}

static bool is_concrete(const Class *class) { return !(class->access & (ACC_ABSTRACT | ACC_INTERFACE)); }

void guess_add_class(Class *class) {
  if (is_concrete(class)) add_to_families(class, class);
}

// The class of which the field's owner stores a new instance there, if there is only one.
static Class *find_stored_class(Field *field) {
  ClassMembers *members = class_members(field->owner);
  Class *found = NULL;
  for (Method *method = members->methods; method < members->methods + members->method_count; method++) {
    Instruction previous = {0};
    for (Instruction store; method->code && previous.next < method->code->length; previous = store) {
      store = instruction_at(method->code, previous.next);
      if ((store.opcode != OP_PUTFIELD && store.opcode != OP_PUTSTATIC) || previous.opcode != OP_INVOKESPECIAL)
        continue;
      const Method *made = query_method(method, previous.index, previous.opcode);
      if (!made || !(made->flags & METHOD_CONSTRUCTOR) || query_field(method, store.index, store.opcode) != field)
        continue;
      if (found && found != made->owner) return NULL;
      found = made->owner;
    }
  }
  return found;
}

static Class *stored_class(Field *field) {
  enum { NONE = 1 };
  static AddressMap answers;
  if (!address_map_get(&answers, field)) {
    Class *class = find_stored_class(field);
    address_map_put(&answers, field, class ? low_address(class) : NONE);
  }
  uint32_t answer = address_map_get(&answers, field);
  return answer == NONE ? NULL : low_pointer(answer);
}

static unsigned guess_class(const Node *call, Class *class, Guess *guess) {
  if (!class || !is_concrete(class) || !class_has_symbol(class) || !class_is_subtype(class, call->method->owner))
    return 0;
  *guess = (Guess){class, method_select(class, call->method), 0};
  return guess->target && !(guess->target->access & ACC_ABSTRACT);
}

static unsigned guess_method(const Node *call, Class *class, Guess *guess) {
  if (call->op != IR_CALL_VIRTUAL) return 0;
  Method *target = method_select(class, call->method);
  *guess = (Guess){NULL, target, 0};
  return !(target->access & ACC_ABSTRACT) && !class_is_interface(target->owner) && target->slot == call->method->slot &&
         target->owner->super;
}

static unsigned guess_from_family(const Node *call, const ClassList *family, Guess *guesses) {
  unsigned count = 0;
  if (family->count == 1 || (family->count <= MOST_GUESSES && call->op == IR_CALL_INTERFACE)) {
    VECTOR_EACH (class, family) count += guess_class(call, *class, &guesses[count]);
    return count;
  }
  VECTOR_EACH (class, family) {
    Guess guess;
    if (!guess_method(call, *class, &guess)) return 0;
    unsigned index = 0;
    while (index < count && guesses[index].target != guess.target) index++;
    if (index == MOST_GUESSES) return 0;
    guesses[index] = guess;
    count += index == count;
  }
  return count;
}

static int likeliest_first(const void *left, const void *right) {
  const Guess *a = left;
  const Guess *b = right;
  return (a->share < b->share) - (a->share > b->share);
}

// Classes that share a method in the call's slot make one guess. What the receiver cannot be here is left out of the
// count.
static unsigned guess_from_profile(const Node *call, const SiteProfile *site, const Class *bound, bool is_general,
                                   Guess *guesses) {
  Guess all[MOST_TALLIED];
  unsigned count = 0;
  double total = site->total;
  VECTOR_EACH (tally, &site->tallies) {
    Class *class = tally->class_name && count < MOST_TALLIED ? profile_class(tally->class_name) : NULL;
    if (class && !class_is_subtype(class, bound)) total -= tally->count;
    if (!class || !class_is_subtype(class, bound) || !guess_class(call, class, &all[count])) continue;
    Guess *same = all;
    while (same->target != all[count].target) same++;
    if (same == &all[count] || !guess_method(call, class, &(Guess){0}))
      same = &all[count++];
    else
      same->class = NULL;
    same->share += (float)tally->count;
  }
  qsort(all, count, sizeof *all, likeliest_first);
  unsigned taken = 0;
  for (double left = total; taken < count && taken < MOST_GUESSES; left -= all[taken++].share) {
    if (all[taken].share < (is_general ? 0.7 : 0.3) * left || all[taken].share < (is_general ? 0.2 : 0.04) * total)
      break;
    guesses[taken] = all[taken];
    guesses[taken].share /= (float)total;
  }
  return taken;
}

// The line that starts with this type, or null.
static const TextList *hinted_classes(const Class *type) {
  VECTOR_EACH (line, &hints()->likely)
    if (strcmp(line->items[0], type->name) == 0) return line;
  return NULL;
}

static unsigned guess_from_hint(const Node *call, const TextList *line, Guess *guesses) {
  unsigned count = 0;
  for (uint32_t i = 1; i < line->count && count < MOST_GUESSES; i++)
    count += guess_class(call, query_class_named(loader_builtin(LOADER_BOOT), line->items[i]), &guesses[count]);
  return count;
}

unsigned guess_targets(const Function *function, Node *call, Guess guesses[MOST_GUESSES]) {
  Facts facts = ir_current(call->inputs[0])->facts;
  const Node *origin = ir_origin(call->inputs[0]);
  Class *bound = facts.class && class_is_subtype(facts.class, call->method->owner) ? facts.class : call->method->owner;
  const SiteProfile *site = profile_site(call->scope->method, call->bci);
  bool is_general = site && profile_of(call->scope->method)->is_general;
  // A profile blends all the callers of the call's method, so what is known here comes first where it was inlined.
  if (site && !is_general && !call->scope->parent) return guess_from_profile(call, site, bound, false, guesses);
  if (guess_class(call, facts.likely, guesses)) return 1;
  if (origin->op == IR_LOAD_FIELD && guess_class(call, stored_class(origin->field), guesses)) return 1;
  if (site && !is_general) return guess_from_profile(call, site, bound, false, guesses);
  uint32_t family = class_is_library(function->method->owner) ? 0 : address_map_get(&family_numbers, bound);
  if (family) return guess_from_family(call, &families.items[family - 1], guesses);
  if (site) return guess_from_profile(call, site, bound, true, guesses);
  const TextList *usual = class_is_library(bound) ? hinted_classes(bound) : NULL;
  if (usual) return guess_from_hint(call, usual, guesses);
  return class_is_interface(bound) ? 0 : guess_method(call, bound, guesses);
}
