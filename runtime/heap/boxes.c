// Boxing, unboxing and widening, as reflection applies them.
#include "runtime/heap/boxes.h"

#include "runtime/classfile/descriptor.h"
#include "runtime/heap/heap.h"
#include "runtime/interp/call.h"

// Columns: kind, its descriptor, wrapper class, member of Value. The most used come first.
#define WRAPPERS(X)                     \
  X('I', "I", "java/lang/Integer", i)   \
  X('J', "J", "java/lang/Long", j)      \
  X('Z', "Z", "java/lang/Boolean", i)   \
  X('D', "D", "java/lang/Double", d)    \
  X('F', "F", "java/lang/Float", f)     \
  X('C', "C", "java/lang/Character", i) \
  X('B', "B", "java/lang/Byte", i)      \
  X('S', "S", "java/lang/Short", i)

#define NEW_BOX(wrapper, type, number)                        \
  ({                                                          \
    Object *box_ = heap_new(CLASS(wrapper));                  \
    FIELD_AT(type, box_, FIELD(wrapper, "value")) = (number); \
    box_;                                                     \
  })

Object *box_value(char kind, Value value) {
  // These are in no cache, so they need no call of valueOf.
  if (kind == 'I' && value.i != (jbyte)value.i) return NEW_BOX("java/lang/Integer", jint, value.i);
  if (kind == 'J' && value.j != (jbyte)value.j) return NEW_BOX("java/lang/Long", jlong, value.j);
#define BOX(letter, descriptor, wrapper, member) \
  case letter: return call_java(METHOD(wrapper, "valueOf", "(" descriptor ")L" wrapper ";"), value.member).l;
  switch (kind) {
    WRAPPERS(BOX)
  case 'L': return value.l;
  default: return NULL;
  }
}

char unbox_value(const Object *box, Value *value) {
  if (!box) return 0;
#define UNBOX(letter, descriptor, wrapper, member)                                \
  if (object_class(box) == CLASS(wrapper)) {                                      \
    *value = primitive_load(letter, (const char *)box + FIELD(wrapper, "value")); \
    return letter;                                                                \
  }
  WRAPPERS(UNBOX)
  return 0;
}

static const char *wider_kinds(char kind) {
  switch (kind) {
  case 'B': return "SIJFD";
  case 'S':
  case 'C': return "IJFD";
  case 'I': return "JFD";
  case 'J': return "FD";
  case 'F': return "D";
  default: return "";
  }
}

bool widen_value(char from, char to, Value *value) {
  if (from == to) return true;
  if (!strchr(wider_kinds(from), to)) return false;
  jlong integer = from == 'J' ? value->j : value->i;
  if (to == 'J') *value = (Value){.j = integer};
  if (to == 'F') *value = (Value){.f = (jfloat)integer};
  if (to == 'D') *value = (Value){.d = from == 'F' ? (jdouble)value->f : (jdouble)integer};
  return true;
}

Value primitive_load(char kind, const void *address) {
  switch (kind) {
  case 'Z': return (Value){.i = *(const jboolean *)address};
  case 'B': return (Value){.i = (jint)(*(const jbyte *)address)};
  case 'C': return (Value){.i = *(const jchar *)address};
  case 'S': return (Value){.i = *(const jshort *)address};
  case 'I':
  case 'F': return (Value){.i = *(const jint *)address};
  default: return (Value){.j = *(const jlong *)address};
  }
}

void primitive_store(char kind, void *address, Value value) {
  switch (kind_shift(kind)) {
  case 0: *(jbyte *)address = (jbyte)value.i; break;
  case 1: *(jshort *)address = (jshort)value.i; break;
  case 2: *(jint *)address = value.i; break;
  default: *(jlong *)address = value.j; break;
  }
}
