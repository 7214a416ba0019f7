// Keeps track of the class hierarchy, and of which methods each call can select.
#include "compiler/driver/files.h"
#include "compiler/trim/needs_internal.h"
#include "compiler/trim/rules.h"
#include "runtime/class/native.h"

#define EACH_METHOD(method, class)                        \
  for (const MemberInfo *method = (class)->file->methods; \
       method < (class)->file->methods + (class)->file->method_count; method++)

Part *needs_part(Needs *needs, const char *key) { return map_get(&needs->parts, key); }

static Part *add_part(Needs *needs, const char *key) {
  Part *part = ARENA_NEW(&needs->arena, Part, 1);
  part->key = key;
  map_put(&needs->parts, key, part);
  return part;
}

// An earlier pack's class wins, as in the archive.
static void add_entry(Needs *needs, const PackEntry *entry) {
  if (needs_part(needs, entry->key)) return;
  Part *part = add_part(needs, entry->key);
  part->entry = entry;
  VECTOR_PUSH(&needs->library, part);
  const char *slash = strrchr(entry->key, '/');
  if (slash && text_ends_with(slash, RESOURCE_KEY_SUFFIX))
    map_put(&needs->resources_by_file_name, arena_copy(&needs->arena, slash + 1, strlen(slash + 1) - 1), part);
}

static bool application_names_any(const Needs *needs, const char *pattern) {
  const Map *names = needs->application_names;
  for (const MapEntry *name = names->entries; name < names->entries + names->capacity; name++)
    if (name->key && text_matches(pattern, name->key)) return true;
  return false;
}

Needs *needs_new(Jdk *jdk, const Map *application_names) {
  static const char *const finders[] = {"getMethod",   "getDeclaredMethod", "getMethods", "getDeclaredMethods",
                                        "findVirtual", "findStatic",        "findSpecial"};
  const TrimRules *rules = trim_rules();
  Needs *needs = must_allocate(sizeof *needs);
  *needs = (Needs){.jdk = jdk, .application_names = application_names};
  VECTOR_EACH (pack, &jdk->packs) {
    const PackEntries *entries = jdk_pack_entries(jdk, pack);
    VECTOR_EACH (entry, entries) add_entry(needs, entry);
  }
  for (size_t i = 0; i < COUNT_OF(finders); i++)
    needs->application_finds_methods |= map_get(application_names, finders[i]) != NULL;
  needs->has_met = ARENA_NEW(&needs->arena, bool, rules->when.count);
  needs->is_lifted = ARENA_NEW(&needs->arena, bool, rules->cuts.count);
  for (uint32_t i = 0; i < rules->cuts.count; i++) {
    TextList ways_in = {0};
    text_split(&ways_in, rules->cuts.items[i].items[0], ",");
    VECTOR_EACH (pattern, &ways_in) needs->is_lifted[i] |= application_names_any(needs, *pattern);
  }
  return needs;
}

Part *needs_add_class(Needs *needs, const ClassFile *file) {
  Part *part = needs_part(needs, file->name) ?: add_part(needs, file->name);
  if (!part->entry) part->file = file;
  return part;
}

Part *need_class(Needs *needs, const char *name) {
  if (name && *name == '[') need_types(needs, name);
  Part *class = name ? needs_part(needs, *name == '[' ? "java/lang/Object" : name) : NULL;
  need_part(needs, class);
  return class && class->file ? class : NULL;
}

void need_types(Needs *needs, const char *descriptor) {
  char name[256];
  for (const char *at = descriptor; (at = strchr(at, 'L'));) {
    size_t length = strcspn(++at, ";<");
    if (length < sizeof name) {
      *(char *)mempcpy(name, at, length) = '\0';
      need_part(needs, needs_part(needs, name));
    }
    at += length;
  }
}

static Part *superclass(Needs *needs, const Part *class) { return need_class(needs, class->file->super_name); }
static Part *interface_at(Needs *needs, const Part *class, uint32_t index) {
  return need_class(needs, class->file->interface_names[index]);
}

// Its nest's host is loaded for private access, the classes around it for its simple name, and those that replace its
// methods when it is linked.
static void need_surroundings(Needs *needs, const Part *class) {
  superclass(needs, class);
  for (uint32_t i = 0; i < class->file->interface_count; i++) interface_at(needs, class, i);
  for (const char *dollar = class->key; (dollar = strchr(dollar + 1, '$'));)
    need_class(needs, arena_copy(&needs->arena, class->key, dollar - class->key));
  for (const NativeBinding *binding = NULL; (binding = native_next_of_class(class->key, binding));)
    need_class(needs, binding->replacement_class);
}

static void need_root(Needs *needs, Part *class, const MemberInfo *method) {
  if (strcmp(method->name, "<init>") == 0) need_instance(needs, class);
  need_invocation(needs, class, method->name, method->descriptor,
                  !(method->access & ACC_STATIC) && *method->name != '<');
}

void need_part(Needs *needs, Part *part) {
  if (!part || part->is_present) return;
  part->is_present = true;
  ClassError error;
  if (part->entry && !text_ends_with(part->key, RESOURCE_KEY_SUFFIX))
    part->file = classfile_parse(&needs->arena, part->entry->contents, true, &error);
  if (!part->file) return;
  part->keeps_code = ARENA_NEW(&needs->arena, bool, part->file->method_count);
  need_surroundings(needs, part);
  if (lines_match(&trim_rules()->whole, part->key)) need_whole(needs, part);
  if (!needs->application_finds_methods) return;
  EACH_METHOD(method, part) {
    if (*method->name == '<' || !map_get(needs->application_names, method->name) || !(method->access & ACC_PUBLIC))
      continue;
    need_inspected(needs, part);
    need_root(needs, part, method);
  }
}

static bool is_cut(const Needs *needs, const char *method_name) {
  const HintLines *cuts = &trim_rules()->cuts;
  for (uint32_t i = 0; i < cuts->count; i++)
    if (!needs->is_lifted[i] && line_matches(&cuts->items[i], 1, method_name)) return true;
  return false;
}

void meet_conditions(Needs *needs, const char *method_name) {
  const HintLines *lines = &trim_rules()->when;
  for (uint32_t i = 0; i < lines->count; i++) {
    const TextList *words = &lines->items[i];
    if (needs->has_met[i] || !text_matches(words->items[0], method_name)) continue;
    needs->has_met[i] = true;
    for (uint32_t word = 1; word < words->count; word++) need_matching(needs, words->items[word]);
  }
}

void need_method(Needs *needs, Part *class, uint32_t index) {
  need_part(needs, class);
  if (!class || !class->file || class->keeps_code[index]) return;
  class->keeps_code[index] = true;
  VECTOR_PUSH(&needs->pending, (PendingMethod){class, &class->file->methods[index]});
}

static void need_declared(Needs *needs, Part *class, const MemberInfo *method) {
  need_method(needs, class, method - class->file->methods);
}

// A null descriptor matches any. So does any that a signature-polymorphic method is called with.
static const MemberInfo *declared_method(const Part *class, const char *name, const char *descriptor) {
  EACH_METHOD(method, class) {
    if (*method->name != *name || strcmp(method->name, name) != 0) continue;
    bool is_polymorphic = (method->access & (ACC_NATIVE | ACC_VARARGS)) == (ACC_NATIVE | ACC_VARARGS);
    if (!descriptor || is_polymorphic || strcmp(method->descriptor, descriptor) == 0) return method;
  }
  return NULL;
}

// Takes every candidate among the superinterfaces, and returns one.
static const MemberInfo *need_inherited(Needs *needs, const Part *class, const char *name, const char *descriptor) {
  const MemberInfo *found = NULL;
  for (; class; class = superclass(needs, class)) {
    for (uint32_t i = 0; i < class->file->interface_count; i++) {
      Part *interface = interface_at(needs, class, i);
      const MemberInfo *method = interface ? declared_method(interface, name, descriptor) : NULL;
      if (method) need_declared(needs, interface, method);
      if (!method && interface) method = need_inherited(needs, interface, name, descriptor);
      if (method) found = method;
    }
  }
  return found;
}

// A method that is neither public nor protected need not override those above it, so those are taken too.
static void need_selected(Needs *needs, Part *receiver, const MemberInfo *called) {
  for (Part *class = receiver; class; class = superclass(needs, class)) {
    const MemberInfo *method = declared_method(class, called->name, called->descriptor);
    if (method) need_declared(needs, class, method);
    if (method && method->access & (ACC_PUBLIC | ACC_PROTECTED)) return;
  }
  need_inherited(needs, receiver, called->name, called->descriptor);
}

static void need_dispatch(Needs *needs, Part *owner, const MemberInfo *method) {
  VECTOR_EACH (known, &owner->dispatched)
    if (*known == method) return;
  VECTOR_PUSH(&owner->dispatched, method);
  for (uint32_t i = 0; i < owner->instances.count; i++) need_selected(needs, owner->instances.items[i], method);
}

void need_invocation(Needs *needs, Part *owner, const char *name, const char *descriptor, bool is_virtual) {
  const MemberInfo *method = NULL;
  Part *class = owner;
  while (class && !(method = declared_method(class, name, descriptor))) class = superclass(needs, class);
  if (!method && owner) method = need_inherited(needs, owner, name, descriptor);
  if (!method) return;
  if (class && method->access & ACC_STATIC) need_initialized(needs, class);
  if (method->access & ACC_NATIVE) need_types(needs, descriptor);
  if (is_virtual && !(method->access & (ACC_PRIVATE | ACC_FINAL)))
    need_dispatch(needs, owner, method);
  else if (class)
    need_declared(needs, class, method);
}

void need_call(Needs *needs, Part *class, const char *name, const char *descriptor) {
  need_part(needs, class);
  const MemberInfo *method = class && class->file ? declared_method(class, name, descriptor) : NULL;
  if (!method) return;
  need_root(needs, class, method);
  need_declared(needs, class, method);
}

void need_field(Needs *needs, Part *owner, const char *name, bool is_static) {
  if (!owner || !is_static) return;
  for (const MemberInfo *field = owner->file->fields; field < owner->file->fields + owner->file->field_count; field++) {
    if (strcmp(field->name, name) != 0) continue;
    need_initialized(needs, owner);
    return;
  }
  for (uint32_t i = 0; i < owner->file->interface_count; i++)
    need_field(needs, interface_at(needs, owner, i), name, true);
  need_field(needs, superclass(needs, owner), name, true);
}

void need_methods_named(Needs *needs, Part *class, const char *name) {
  EACH_METHOD(method, class) {
    if (strcmp(method->name, name) != 0) continue;
    need_inspected(needs, class);
    need_root(needs, class, method);
    need_declared(needs, class, method);
  }
}

void need_initialized(Needs *needs, Part *class) {
  if (!class || class->is_initialized) return;
  class->is_initialized = true;
  const MemberInfo *initializer = declared_method(class, "<clinit>", NULL);
  if (initializer && class->is_preinitialized)
    scan_strings(needs, class, initializer);
  else if (initializer)
    need_declared(needs, class, initializer);
  need_initialized(needs, superclass(needs, class));
  for (uint32_t i = 0; i < class->file->interface_count; i++) need_initialized(needs, interface_at(needs, class, i));
}

static void add_instance(Needs *needs, Part *supertype, Part *class) {
  if (!supertype) return;
  for (uint32_t i = supertype->instances.count; i--;)
    if (supertype->instances.items[i] == class) return;
  VECTOR_PUSH(&supertype->instances, class);
  for (uint32_t i = 0; i < supertype->dispatched.count; i++)
    need_selected(needs, class, supertype->dispatched.items[i]);
  add_instance(needs, superclass(needs, supertype), class);
  for (uint32_t i = 0; i < supertype->file->interface_count; i++)
    add_instance(needs, interface_at(needs, supertype, i), class);
}

void need_instance(Needs *needs, Part *class) {
  need_part(needs, class);
  if (!class || !class->file || class->is_instantiated) return;
  class->is_instantiated = true;
  need_initialized(needs, class);
  add_instance(needs, class, class);
  // An enum's constants are found by reflection.
  if (class->file->access & ACC_ENUM) need_methods_named(needs, class, "values");
}

void need_inspected(Needs *needs, Part *class) {
  if (!class || class->is_inspected) return;
  class->is_inspected = true;
  const ClassFile *file = class->file;
  EACH_METHOD(method, class) {
    need_types(needs, method->descriptor);
    Bytes thrown = classfile_attribute(file, method->attributes, "Exceptions");
    for (size_t at = 2; at < thrown.size; at += 2) need_class(needs, constant_text(file, read_u16(thrown.data + at)));
  }
  for (uint32_t i = 0; i < file->field_count; i++) need_types(needs, file->fields[i].descriptor);
  need_inspected(needs, superclass(needs, class));
  for (uint32_t i = 0; i < file->interface_count; i++) need_inspected(needs, interface_at(needs, class, i));
}

void need_whole(Needs *needs, Part *part) {
  need_part(needs, part);
  if (!part || !part->file || part->is_whole) return;
  part->is_whole = true;
  need_instance(needs, part);
  need_inspected(needs, part);
  EACH_METHOD(method, part) {
    // The image may have run the initialiser.
    if (strcmp(method->name, "<clinit>") != 0) need_declared(needs, part, method);
  }
}

void need_by_name(Needs *needs, Part *class) {
  static const char *const makers[] = {"<init>", "provider", "getInstance"};
  need_part(needs, class);
  if (!class || !class->file) return;
  need_initialized(needs, class);
  for (size_t i = 0; i < COUNT_OF(makers); i++) need_methods_named(needs, class, makers[i]);
}

uint32_t need_matching(Needs *needs, const char *pattern) {
  uint32_t count = 0;
  VECTOR_EACH (part, &needs->library) {
    if (!text_matches(pattern, (*part)->key)) continue;
    need_whole(needs, *part);
    (*part)->is_uncut |= needs->is_keeping;
    count++;
  }
  return count;
}

// Serialization calls these in any class that it meets. Returns whether there was more to need.
static bool need_serial_methods(Needs *needs) {
  static const char *const names[] = {"readObject",   "writeObject", "readObjectNoData",
                                      "writeReplace", "readResolve", "readExternal"};
  const Part *descriptor = needs_part(needs, "java/io/ObjectStreamClass");
  Part *serializable = needs_part(needs, "java/io/Serializable");
  for (uint32_t i = 0; descriptor->is_instantiated && i < serializable->instances.count; i++) {
    for (Part *class = serializable->instances.items[i]; class; class = superclass(needs, class)) {
      need_inspected(needs, class);
      need_invocation(needs, class, "<init>", "()V", false);
      for (size_t j = 0; j < COUNT_OF(names); j++) need_methods_named(needs, class, names[j]);
    }
  }
  return needs->pending.count;
}

void needs_follow(Needs *needs) {
  while (needs->pending.count || need_serial_methods(needs)) {
    PendingMethod next = needs->pending.items[--needs->pending.count];
    const char *name = arena_format(&needs->arena, "%s.%s", next.class->key, next.method->name);
    if (next.class->entry && !next.class->is_uncut && is_cut(needs, name)) {
      VECTOR_PUSH(&needs->cut, next);
      continue;
    }
    meet_conditions(needs, name);
    scan_method(needs, next.class, next.method);
  }
}

void needs_finish(Needs *needs) {
  VECTOR_EACH (cut, &needs->cut) cut->class->keeps_code[cut->method - cut->class->file->methods] = false;
}
