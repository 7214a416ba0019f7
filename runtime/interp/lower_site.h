// What the lowerings of the bootstrap families share. Each checks its site as the real bootstrap would, and returns
// false for anything that the bootstrap would refuse or that javac does not write, so that java.lang.invoke decides.
#pragma once

#include "runtime/class/class.h"
#include "runtime/classfile/builder.h"

typedef struct {
  Class *host;
  const ClassFile *file;
  const char *name, *descriptor; // Of the invokedynamic constant.
  const uint16_t *arguments;     // The bootstrap's static arguments that are still to be read.
  unsigned argument_count;
  ClassBuilder *builder;
} Site;

// A method descriptor with its classes loaded.
typedef struct {
  const char *descriptor;
  Class **parameters;
  unsigned count;
  Class *result;
} Signature;

// Reads the next static argument. Returns its constant index, or 0 if there is none or it has another tag.
uint16_t site_take(Site *site, ConstantTag tag);
Signature site_signature(const Site *site, const char *descriptor);
// Whether the method handle constant calls this static method.
bool is_static_handle(const ClassFile *file, uint16_t index, const char *owner, const char *name);
// A method of the host, as the origin of a resolution.
Method *site_origin(const Site *site);
// Opens the method that stands for the site.
void site_begin_entry(Site *site);

// The class that boxes a primitive kind.
const char *box_class_name(char kind);
// The descriptor letter of a primitive class, or 'L'.
static inline char class_kind(const Class *class) { return class->primitive ? class->primitive : 'L'; }

// One operand of a concatenation, which is in a local variable, and the text before it.
typedef struct {
  const char *prefix;
  char kind;
  unsigned local;
} ConcatPart;

// Ends the open method by returning the parts joined. Overwrites them.
void end_with_concat(ClassBuilder *builder, ConcatPart *parts, unsigned count, const char *suffix);

// lower_conversion.c: the adaptations of LambdaMetafactory. `strict` forbids those that can fail at run time.
bool is_adaptable(Class *from, Class *to, bool strict);
// Converts the top of the stack. A reference is first cast to `checked`.
void emit_conversion(ClassBuilder *builder, Class *from, Class *to, Class *checked);
void emit_box(ClassBuilder *builder, char kind);

bool lower_lambda(Site *site);
bool lower_flagged_lambda(Site *site);
bool lower_plain_concat(Site *site);
bool lower_recipe_concat(Site *site);
bool lower_record_method(Site *site);
bool lower_type_switch(Site *site);
bool lower_enum_switch(Site *site);
