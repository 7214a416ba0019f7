// A template is a method's simplified IR, with nothing inlined, kept for copying into its callers.
#pragma once

#include "compiler/opt/passes.h"

typedef struct {
  Function *function;
  uint32_t cost; // Roughly its instructions, those on the way to a throw discounted.
  bool has_loop;
  bool returns_fresh; // What it returns may be an object that it made.
  bool is_forced;     // An intrinsic, or marked @ForceInline in the JDK.
  bool needs_frame;   // It calls a native that throws, which cannot have a handler in the same frame.
} Template;

// Null for a method that is never inlined.
const Template *template_of(Method *method, const BuildOptions *options);

uint32_t node_cost(const Node *node);

// Replaces the call by the template's body. Appends the calls in that body to `calls`.
typedef VECTOR(Node *) NodeList;
void template_expand(Function *function, Node *call, const Template *template, NodeList *calls);
