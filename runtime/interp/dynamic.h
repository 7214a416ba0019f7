// Links what java.lang.invoke decides (JVMS 5.4.3.5, 5.4.3.6): method type, method handle and dynamic constants,
// invokedynamic, and calls of signature-polymorphic methods.
// These may collect and throw. All threads get the same result, and a LinkageError is remembered too.
#pragma once

#include "runtime/class/class.h"

typedef struct {
  Method *method;  // For a call: a static method that takes the operands, and then the object if there is one.
  Value primitive; // For a constant that has no object. Zero if it is null.
  uint32_t object; // Kept by the linking class.
  bool has_object;
  bool failed; // The object is the error. Callers never see this.
} Linkage;

const Linkage *link_dynamic_constant(Class *from, uint16_t index);
const Linkage *link_call_site(Method *from, uint16_t bci, uint16_t index);
// For the methods of MethodHandle and VarHandle that programs can call.
const Linkage *link_polymorphic_call(Class *from, uint16_t index, const Method *declaration);
