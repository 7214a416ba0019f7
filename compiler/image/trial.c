// An object is foreign to a trial if the trial did not make it. Mirrors and strings count as foreign; every other such
// object can only be reached by reading a field of a foreign one, which is where it is marked.
#include "compiler/image/trial.h"

#include "compiler/image/address_map.h"
#include "compiler/image/base_heap.h"
#include "runtime/class/loader.h"
#include "runtime/class/native.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/layout.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/interp/watcher.h"
#include "runtime/stack/throw.h"

#include <stdlib.h>
#include <string.h>

enum {
  MOST_STEPS = 100000,
  MOST_ARRAY_ELEMENTS = 1 << 20, // Of all the arrays that it makes.
  LARGEST_RESULT = 64 << 10,     // In bytes, of the objects that its statics keep.
};

// Part of a foreign object as it was before the trial. A trial leaves no trace in those, since which trials run depends
// on what the compiler finds in its cache.
typedef struct {
  void *place;
  const void *copy;
  size_t size;
  bool is_cache; // Otherwise the trial fails if it has changed.
} Saved;

typedef struct {
  Class *class;
  ClassList *sources;
  Arena arena;
  AddressMap foreign;
  VECTOR(Saved) saved;
  VECTOR(Object *) results;
  size_t steps, array_elements, result_size;
  bool stopped;
} Trial;

static const KeepList *keep_list;
static AddressMap allowed; // The set of shared fields and callable natives.
static Watcher watcher;
static Trial *trial; // The innermost one. Outside trials, Java code runs only to make the VM's own exceptions.

static void require(bool condition) {
  if (condition && !trial->stopped) return;
  trial->stopped = true;
  throw_object((Object *)watcher.stop);
}

// Those of its superinterfaces, at any depth, that have default methods.
static bool all_interfaces(const Class *class, bool (*test)(Class *supertype)) {
  for (uint32_t i = 0; i < class->interface_count; i++) {
    Class *interface = class->interfaces[i];
    if ((interface->flags & CLASS_HAS_DEFAULTS && !test(interface)) || !all_interfaces(interface, test)) return false;
  }
  return true;
}

bool trial_all_supertypes(Class *class, bool (*test)(Class *supertype)) {
  return class_is_interface(class) || !class->super || (test(class->super) && all_interfaces(class, test));
}

// A subtype without an initialiser, such as the body of an enum constant, shares the outcome of this trial.
static bool may_use(Class *class) {
  if (class == trial->class) return true;
  if (class->flags & CLASS_HAS_INITIALIZER || !class_is_subtype(class, trial->class))
    return base_heap_is_initialized(class);
  return trial_all_supertypes(class, may_use);
}

static void watch_step(void) {
  if (trial) require(++trial->steps <= MOST_STEPS);
}

static void watch_allocation(size_t element_count) {
  if (trial) require((trial->array_elements += element_count) <= MOST_ARRAY_ELEMENTS);
}

static void watch_initialization(Class *class) {
  if (trial)
    require(may_use(class));
  else
    base_heap_state(class); // It gets its trial before it runs unwatched.
  class_initialize(class);
}

static bool is_mirror(const Object *object) { return object_class(object)->layout == LAYOUT_MIRROR; }
static bool is_string(const Object *object) { return object_class(object) == CLASS("java/lang/String"); }
static bool is_array(const Object *object) { return class_is_array(object_class(object)); }

static bool is_foreign(const Object *object) {
  return is_mirror(object) || is_string(object) || address_map_get(&trial->foreign, object);
}

static void save(void *place, size_t size, bool is_cache) {
  VECTOR_PUSH(&trial->saved, (Saved){place, arena_copy(&trial->arena, place, size), size, is_cache});
}

// Arrays are taken to be constant down to this depth. The program could have changed any other by now.
static void mark_foreign(Object *object, unsigned constant_depth) {
  if (!object || is_foreign(object)) return;
  require(may_use(object_class(object)));
  address_map_put(&trial->foreign, object, true);
  if (!is_array(object) || array_length(object) == 0) return;
  require(constant_depth > 0);
  save(object + 1, object_size(object) - sizeof(Object), false); // The watcher does not see stores to elements.
  for (jint i = 0; object_class(object)->layout == LAYOUT_REF_ARRAY && i < array_length(object); i++)
    mark_foreign(array_get((RefArray *)object, i), constant_depth - 1);
}

static unsigned constant_depth_of(const Field *field) {
  // The library does not hand out its tables, and javac's own, such as $VALUES, have no name in the language.
  if (field->access & ACC_STATIC && archive_module(field->owner->origin)) return UINT8_MAX;
  bool is_javac_table =
      field->access & ACC_SYNTHETIC &&
      (strcmp(field->name, "$VALUES") == 0 || strncmp(field->name, "$SwitchMap$", strlen("$SwitchMap$")) == 0);
  return is_javac_table || address_map_get(&allowed, field);
}

void trial_prepare_enum(Class *class) {
  uint32_t cache = FIELD("java/lang/Class", "enumConstants");
  if (!(class->access & ACC_ENUM) || class->super != CLASS("java/lang/Enum")) return;
  if (get_ref(class_mirror(class), cache)) return;
  Method *values = class_declared_method(class, "values", NULL);
  if (!values || values->access != (ACC_PUBLIC | ACC_STATIC) || strncmp(values->descriptor, "()[L", 4) != 0) return;
  RefArray *constants = (RefArray *)call_method(values, NULL).l;
  set_ref(class_mirror(class), cache, constants);
  for (jint i = 0; constants && i < constants->length; i++)
    if (array_get(constants, i)) object_identity_hash(array_get(constants, i));
}

// Reading this cache stands for initialising the enum and asking it for its constants.
static void read_enum_constants(Class *class) {
  if (!(class->access & ACC_ENUM)) return;
  watch_initialization(class);
  trial_prepare_enum(class);
}

static void watch_field(const Field *field, Object *holder, bool is_write) {
  if (!trial) return;
  bool is_static = field->access & ACC_STATIC;
  // A generated class caches its lambda in a static.
  if (is_static ? field->owner == trial->class || field->owner->flags & CLASS_GENERATED : !is_foreign(holder)) return;
  bool is_shared = address_map_get(&allowed, field);
  if (is_write) {
    if (is_string(holder)) return; // It is being constructed, or caches its hash as the image does anyway.
    require(is_shared && !is_static);
    save((char *)holder + field->offset, 1U << kind_shift(field->kind), true);
    return;
  }
  require(is_shared || (field->access & ACC_FINAL && base_heap_is_constant(holder, field)));
  if (field->kind != 'L') return;
  if (is_static && !address_map_get(&trial->foreign, holder)) {
    address_map_put(&trial->foreign, holder, true);
    VECTOR_PUSH(trial->sources, field->owner);
  }
  if (!is_static && is_mirror(holder) && field->offset == FIELD("java/lang/Class", "enumConstants")) {
    read_enum_constants(mirror_class(holder));
    if (mirror_class(holder) == trial->class) return;
  }
  mark_foreign(get_ref(holder, field->offset), constant_depth_of(field));
}

void trial_hash_mirror(const Class *class) {
  Object *mirror = class_mirror(class);
  if (!(mirror->status >> STATUS_HASH_SHIFT))
    mirror->status |= (hash_text(HASH_SEED, class->name) | 1) << STATUS_HASH_SHIFT;
}

// A hash that is drawn for a foreign object would depend on the order of the trials.
static void check_hashed(const Object *object) {
  if (!object || !is_foreign(object)) return;
  if (is_mirror(object)) trial_hash_mirror(mirror_class(object));
  require(object->status >> STATUS_HASH_SHIFT);
}

static bool is_named(const Method *method, const char *name) { return strcmp(method->name, name) == 0; }

// Unsafe reads and writes whatever its base object holds, statics and raw memory included.
static void check_unsafe_call(const Method *method, const Value *slots) {
  static const char with_base[] = "(Ljava/lang/Object;J";
  if (strncmp(method->descriptor, with_base, strlen(with_base)) != 0) {
    require(strcmp(method->descriptor, "()V") == 0 || address_map_get(&allowed, method));
    return;
  }
  const Object *base = slots[1].l;
  bool has_second_base = strstr(method->descriptor + strlen(with_base), "Ljava/lang/Object;JJ");
  require(base && (is_array(base) || !is_foreign(base)) && !has_second_base);
}

static void watch_native(const Method *method, const Value *slots) {
  if (!trial) return;
  enum { HARMLESS = NATIVE_PURE | NATIVE_LEAF };
  require(method->binding);
  require((method->binding->flags & HARMLESS) == HARMLESS || address_map_get(&allowed, method));
  if (method->owner == CLASS("jdk/internal/misc/Unsafe")) {
    check_unsafe_call(method, slots);
  } else if (is_named(method, "hashCode") || is_named(method, "identityHashCode")) {
    check_hashed(slots[0].l);
  } else if (!(method->access & ACC_STATIC) && !is_named(method, "getClass")) {
    const Object *receiver = slots[0].l;
    require(!is_foreign(receiver) || is_array(receiver) || is_mirror(receiver) || is_string(receiver));
  }
}

// Marking each result as foreign, which it is from now on, also keeps it from being found twice.
static void find_result(Ref *slot, void *) {
  Object *object = ref_decode(*slot);
  if (!object || is_mirror(object) || address_map_get(&trial->foreign, object)) return;
  Class *class = object_class(object);
  require(may_use(class) && !class_is_reference(class) && !keep_list_forbids(keep_list, class));
  address_map_put(&trial->foreign, object, true);
  trial->result_size += is_string(object) ? object_size(object) + string_length(object) : object_size(object);
  require(trial->result_size <= LARGEST_RESULT);
  if (!is_string(object)) VECTOR_PUSH(&trial->results, object);
}

static void check_results(void) {
  Mirror *mirror = (Mirror *)class_mirror(trial->class);
  each_slot_of_run(&FIELD_AT(Ref, mirror, object_class(mirror)->instance_size), mirror->static_ref_count, find_result,
                   NULL);
  for (uint32_t i = 0; i < trial->results.count; i++) {
    Object *object = trial->results.items[i];
    each_slot(object, object_class(object), find_result, NULL);
  }
}

static void run(void *) {
  class_initialize(trial->class);
  trial_prepare_enum(trial->class);
  check_results();
}

// Returns whether only caches had changed.
static bool restore_saved(void) {
  bool unchanged = true;
  for (uint32_t i = trial->saved.count; i-- > 0;) {
    const Saved *saved = &trial->saved.items[i];
    unchanged &= saved->is_cache || memcmp(saved->place, saved->copy, saved->size) == 0;
    memcpy(saved->place, saved->copy, saved->size);
  }
  return unchanged;
}

bool trial_initialize(Class *class, ClassList *sources) {
  Trial *outer = trial, self = {.class = class, .sources = sources};
  Object *mirror = class_mirror(class);
  char *statics = (char *)mirror + object_class(mirror)->instance_size;
  size_t statics_size = object_size(mirror) - object_class(mirror)->instance_size;
  const char *prepared = arena_copy(&self.arena, statics, statics_size);
  uint32_t outer_hash_state = current_thread->hash_state;
  current_thread->hash_state = hash_text(HASH_SEED, class->name) | 1;
  trial = &self;
  bool passed = !try_call(run, NULL) && !self.stopped;
  passed &= restore_saved();
  trial = outer;
  current_thread->hash_state = outer_hash_state;
  if (!passed) {
    memcpy(statics, prepared, statics_size);
    FIELD_AT(Ref, mirror, FIELD("java/lang/Class", "enumConstants")) = 0;
    class->state = CLASS_LINKED;
  }
  arena_free(&self.arena);
  address_map_free(&self.foreign);
  free(self.saved.items);
  free(self.results.items);
  return passed;
}

void trials_start(const KeepList *list) {
  keep_list = list;
  VECTOR_EACH (field, &list->shared) address_map_put(&allowed, *field, true);
  VECTOR_EACH (method, &list->callable) address_map_put(&allowed, *method, true);
  watcher = (Watcher){watch_step,   watch_initialization, watch_field,
                      watch_native, watch_allocation,     heap_new(CLASS("java/lang/Error"))};
  interpreter_watch(&watcher);
}
