// The casts, boxing and widening between a functional interface's types and those of the method behind a lambda.
#include "runtime/class/loader.h"
#include "runtime/interp/lower_site.h"

#include <string.h>

typedef struct {
  char kind;
  const char *class_name, *unbox_method;
  const char *widens_to; // The kinds that hold its values, its own included.
} Box;

static const Box boxes[] = {
    {'Z', "java/lang/Boolean", "booleanValue", "Z"}, {'B', "java/lang/Byte", "byteValue", "BSIJFD"},
    {'S', "java/lang/Short", "shortValue", "SIJFD"}, {'C', "java/lang/Character", "charValue", "CIJFD"},
    {'I', "java/lang/Integer", "intValue", "IJFD"},  {'J', "java/lang/Long", "longValue", "JFD"},
    {'F', "java/lang/Float", "floatValue", "FD"},    {'D', "java/lang/Double", "doubleValue", "D"},
};

static const Box *box_of(char kind) {
  const Box *box = boxes;
  while (box->kind != kind) box++;
  return box;
}

const char *box_class_name(char kind) { return box_of(kind)->class_name; }

// The kind of a primitive class or of the value in a box class, or 0.
static char value_kind(const Class *class) {
  for (const Box *box = boxes; box < boxes + COUNT_OF(boxes); box++)
    if (class->primitive == box->kind || !strcmp(class->name, box->class_name)) return box->kind;
  return 0;
}

bool is_adaptable(Class *from, Class *to, bool strict) {
  if (from == to) return true;
  if (from->primitive == 'V' || to->primitive == 'V') return false;
  if (to->primitive) {
    char kind = value_kind(from);
    return kind ? strchr(box_of(kind)->widens_to, to->primitive) != NULL : !strict;
  }
  if (from->primitive) return class_is_subtype(class_load(loader_of(NULL), box_class_name(from->primitive)), to);
  return !strict || class_is_subtype(from, to);
}

static void emit_widening(ClassBuilder *builder, char from, char to) {
  if (from == to) return;
  if (to == 'J') emit(builder, OP_I2L);
  if (to == 'F') emit(builder, from == 'J' ? OP_L2F : OP_I2F);
  if (to == 'D' && from == 'F')
    emit(builder, OP_F2D);
  else if (to == 'D')
    emit(builder, from == 'J' ? OP_L2D : OP_I2D);
}

void emit_box(ClassBuilder *builder, char kind) {
  if (kind == 'L') return;
  const char *box = box_class_name(kind);
  emit_member(builder, OP_INVOKESTATIC, box, "valueOf", arena_format(builder->arena, "(%c)L%s;", kind, box));
}

static void emit_unbox(ClassBuilder *builder, const char *owner, char kind) {
  emit_member(builder, OP_INVOKEVIRTUAL, owner, box_of(kind)->unbox_method, arena_format(builder->arena, "()%c", kind));
}

// An interface type proves nothing, as the verifier lets any object through it.
static void emit_cast(ClassBuilder *builder, const Class *from, const Class *to) {
  if (from == to || (!class_is_interface(to) && !class_is_array(to) && class_is_subtype(from, to))) return;
  emit_with_class(builder, OP_CHECKCAST, to->name);
}

static void emit_unboxing(ClassBuilder *builder, const Class *from, char to) {
  char kind = value_kind(from);
  if (kind) {
    emit_unbox(builder, from->name, kind);
    emit_widening(builder, kind, to);
    return;
  }
  const char *owner = to == 'Z' || to == 'C' ? box_class_name(to) : "java/lang/Number";
  emit_with_class(builder, OP_CHECKCAST, owner);
  emit_unbox(builder, owner, to);
}

void emit_conversion(ClassBuilder *builder, Class *from, Class *to, Class *checked) {
  if (from->primitive == 'V' || to->primitive == 'V') return;
  if (from->primitive) {
    if (to->primitive)
      emit_widening(builder, from->primitive, to->primitive);
    else
      emit_box(builder, from->primitive);
    return;
  }
  if (!checked->primitive) {
    emit_cast(builder, from, checked);
    from = checked;
  }
  if (to->primitive)
    emit_unboxing(builder, from, to->primitive);
  else
    emit_cast(builder, from, to);
}
