#include "compiler/ir/facts.h"

#include "compiler/ir/vm_queries.h"
#include "runtime/classfile/descriptor.h"

static const Class *innermost_element(const Class *class) {
  while (class_is_array(class)) class = class_element(class);
  return class;
}

Facts facts_of_class(Class *class) {
  if (!class || (!class->super && !class_is_interface(class))) return (Facts){0};
  const Class *element = innermost_element(class);
  bool exact = element->primitive || element->access & ACC_FINAL;
  return (Facts){.class = class, .likely = exact ? class : NULL, .exact = exact};
}

Facts facts_of_type(const Class *from, const char *type) {
  return descriptor_kind(type) == 'L' ? facts_of_class(query_type(from, type)) : (Facts){0};
}

Class *facts_proven_class(Facts facts) {
  return facts.class && (facts.exact || !class_is_interface(innermost_element(facts.class))) ? facts.class : NULL;
}

// Whether `a` says more than `b`. A proven class always says more than an interface.
static bool is_narrower(Facts a, Facts b) {
  if (!a.class || b.exact) return false;
  if (!b.class || a.exact) return true;
  if (!facts_proven_class(a) != !facts_proven_class(b)) return facts_proven_class(a);
  return class_is_subtype(a.class, b.class);
}

Facts facts_both(Facts a, Facts b) {
  Facts both = is_narrower(b, a) ? b : a;
  both.non_null = a.non_null || b.non_null;
  if (!both.exact) both.likely = b.likely ? b.likely : a.likely;
  if (both.likely && both.class && !class_is_subtype(both.likely, both.class)) both.likely = NULL;
  return both;
}

static Class *common_class(Facts a, Facts b) {
  if (!a.class || !b.class) return NULL;
  if (a.class == b.class) return a.class;
  // What is not proven must not turn into a proof, so only an interface may be the common class of such values.
  bool proven = facts_proven_class(a) && facts_proven_class(b);
  if (class_is_subtype(b.class, a.class) && (proven || class_is_interface(a.class))) return a.class;
  if (class_is_subtype(a.class, b.class) && (proven || class_is_interface(b.class))) return b.class;
  if (!proven) return NULL;
  Class *class = a.class;
  while (class && !class_is_subtype(b.class, class)) class = class->super;
  return class;
}

Facts facts_either(Facts a, Facts b) {
  bool same_exact = a.exact && b.exact && a.class == b.class;
  Facts either = same_exact ? a : facts_of_class(common_class(a, b));
  either.non_null = a.non_null && b.non_null;
  if (!either.likely) either.likely = a.likely ? a.likely : b.likely;
  return either;
}

Verdict facts_instance_of(Facts facts, const Class *class) {
  if (!class->super && !class_is_interface(class)) return ALWAYS;
  const Class *proven = facts_proven_class(facts);
  if (!proven) return SOMETIMES;
  if (class_is_subtype(proven, class)) return ALWAYS;
  if (facts.exact) return NEVER;
  return class_is_interface(innermost_element(class)) || class_is_subtype(class, proven) ? SOMETIMES : NEVER;
}
