// Reasoning about what is known of references.
#pragma once

#include "compiler/ir/ir.h"

typedef enum { NEVER, ALWAYS, SOMETIMES } Verdict;

// Of a value that is declared to have this class, which may be null for an unknown one.
Facts facts_of_class(Class *class);
// The same for the descriptor type at `type`, as `from` sees it. Nothing for a primitive.
Facts facts_of_type(const Class *from, const char *type);
static inline Facts facts_exactly(Class *class) { return (Facts){class, class, true, true}; }

// What holds when both hold, and what holds when either does.
Facts facts_both(Facts a, Facts b);
Facts facts_either(Facts a, Facts b);
static inline bool facts_equal(Facts a, Facts b) {
  return a.class == b.class && a.likely == b.likely && a.exact == b.exact && a.non_null == b.non_null;
}

// The class that the value is proven to be an instance of, unless it is null. Null if that is only Object.
Class *facts_proven_class(Facts facts);
// Whether the value, unless it is null, is an instance of `class`.
Verdict facts_instance_of(Facts facts, const Class *class);
