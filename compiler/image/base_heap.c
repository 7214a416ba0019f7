// The compiler's VM boots as any other does, which initialises many classes that read the machine. The image takes the
// statics of the kept classes only; every other class starts the program as if it had never been initialised.
#include "compiler/image/base_heap.h"

#include "compiler/driver/build_options.h"
#include "compiler/image/address_map.h"
#include "compiler/image/keep_list.h"
#include "compiler/image/trial.h"
#include "runtime/class/known.h"
#include "runtime/class/loader.h"
#include "runtime/class/resolve.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/opcodes.h"
#include "runtime/heap/heap.h"
#include "runtime/interp/call.h"
#include "runtime/interp/lower.h"
#include "runtime/stack/throw.h"
#include "runtime/vm/boot.h"
#include "runtime/vm/options.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define ASSERTIONS_FIELD "$assertionsDisabled"

static struct {
  KeepList list;
  AddressMap kept, reset;  // Sets of classes, those that passed a trial included, and of fields.
  AddressMap set_at_start; // A set of classes.
  AddressMap ran_at_start; // A set of methods.
  AddressMap states;       // From a class to its state in the image, plus one.
  FieldList reset_instance_fields;
  VECTOR(ClassList) sources;
  AddressMap source_numbers; // From a class that passed its trial to the index of its sources, plus one.
} base;

// None of these values reaches the image, but they decide what code runs, and so the order of identity hashes.
static const char *const fixed_properties[] = {
    "java.class.path=/",
    "java.io.tmpdir=/",
    "java.library.path=",
    "user.dir=/",
    "user.home=/",
    "user.name=?",
    "user.language=en",
    "user.country=",
    "user.script=",
    "user.variant=",
    "sun.jnu.encoding=UTF-8",
    "native.encoding=UTF-8",
    "stdin.encoding=UTF-8",
    "stdout.encoding=UTF-8",
    // That of the C locale. Looking it up leaves the table of aliases ready-made.
    "stderr.encoding=ANSI_X3.4-1968",
};

// The library takes over the signals that end a process, which the compiler must keep for itself.
static void boot(void *base_frame) {
  static const int signals[] = {SIGHUP, SIGINT, SIGTERM};
  struct sigaction actions[COUNT_OF(signals)];
  sigset_t held, before;
  sigemptyset(&held);
  for (size_t i = 0; i < COUNT_OF(signals); i++) {
    sigaddset(&held, signals[i]);
    sigaction(signals[i], NULL, &actions[i]);
  }
  pthread_sigmask(SIG_BLOCK, &held, &before);
  for (size_t i = 0; i < COUNT_OF(fixed_properties); i++) VECTOR_PUSH(&vm_options.properties, fixed_properties[i]);
  options_add_boot_layer(&vm_options, archive_program().options);
  heap_never_collect();
  vm_boot(base_frame);
  for (size_t i = 0; i < COUNT_OF(signals); i++) sigaction(signals[i], &actions[i], NULL);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

#define BOOT_LOADER "jdk/internal/loader/BootLoader"
#define LIBRARIES "jdk/internal/loader/NativeLibraries"

// It names no Known method, since each of those is compiled into every binary.
static void clear_collection(Object *collection) {
  call_method(lookup_method(object_class(collection), "clear", "()V"), &(Value){.l = collection});
}

// Reading a module path loads built-in libraries. The classes that asked for them will ask again.
static void forget_libraries(void *) {
  const Object *libraries = get_ref(class_mirror(CLASS(BOOT_LOADER)), FIELD(BOOT_LOADER, "NATIVE_LIBS"));
  clear_collection(get_ref(libraries, FIELD(LIBRARIES, "libraries")));
  clear_collection(get_ref(class_mirror(CLASS(LIBRARIES)), FIELD(LIBRARIES, "loadedLibraryNames")));
}

static void initialize(void *class) { class_initialize(class); }
static void link_class(void *class) { class_link(class); }

static void note_booted_class(Class *class, void *initialized) {
  const ClassMembers *members = class_members(class);
  for (const Method *method = members->methods; method < members->methods + members->method_count; method++)
    if (method->interpreter_data) address_map_put(&base.ran_at_start, method, true);
  if (class->state == CLASS_INITIALIZED && class->flags & CLASS_HAS_INITIALIZER)
    VECTOR_PUSH((ClassList *)initialized, class);
}

static void index_list(void) {
  VECTOR_EACH (class, &base.list.kept) address_map_put(&base.kept, *class, true);
  VECTOR_EACH (field, &base.list.reset) {
    address_map_put(&base.reset, *field, true);
    if ((*field)->access & ACC_STATIC) address_map_put(&base.set_at_start, (*field)->owner, true);
    if (!((*field)->access & ACC_STATIC)) VECTOR_PUSH(&base.reset_instance_fields, *field);
  }
}

static void initialize_kept_classes(void *) {
  base.list = keep_list_read();
  index_list();
  VECTOR_EACH (class, &base.list.kept) class_initialize(*class);
  VECTOR_EACH (class, &base.list.kept) trial_prepare_enum(*class);
  // The first ServiceLoader of every run would build this.
  call_java(METHOD("java/lang/ModuleLayer", "getServicesCatalog", "()Ljdk/internal/module/ServicesCatalog;"),
            get_ref(class_mirror(CLASS("java/lang/System")), FIELD("java/lang/System", "bootLayer")));
}

void base_heap_build(void *base_frame) {
  boot(base_frame);
  if (options_find_property("jdk.module.path=")) boot_step(forget_libraries);
  ClassList booted = {0};
  classes_each(note_booted_class, &booted);
  boot_step(initialize_kept_classes);
  trials_start(&base.list);
  VECTOR_EACH (class, &base.list.kept)
    if (!base_heap_is_initialized(*class))
      build_error("%s is kept initialised, but a supertype is not", (*class)->name);
  VECTOR_EACH (class, &booted)
    if (!base_heap_is_initialized(*class)) address_map_put(&base.set_at_start, *class, true);
  free(booted.items);
}

// Whether <clinit> is just `$assertionsDisabled = !Outer.class.desiredAssertionStatus()`, as javac writes that.
static bool only_reads_assertion_status(Class *class) {
  static const uint8_t rest[] = {OP_IFNE, 0, 7, OP_ICONST_1, OP_GOTO, 0, 4, OP_ICONST_0, OP_PUTSTATIC};
  const Code *code = class_declared_method(class, "<clinit>", "()V")->code;
  const ClassFile *file = class_members(class)->file;
  if (code->bytes[0] != OP_LDC && code->bytes[0] != OP_LDC_W) return false;
  size_t call_at = code->bytes[0] == OP_LDC ? 2 : 3, rest_at = call_at + 3, field_at = rest_at + sizeof rest;
  return code->length == field_at + 3 && code->bytes[call_at] == OP_INVOKEVIRTUAL &&
         memcmp(code->bytes + rest_at, rest, sizeof rest) == 0 &&
         strcmp(constant_name(file, read_u16(code->bytes + field_at)), ASSERTIONS_FIELD) == 0;
}

static bool initializer_can_run_early(Class *class) {
  if (class->state != CLASS_INITIALIZED) {
    ClassList sources = {0};
    if (!trial_initialize(class, &sources)) {
      free(sources.items);
      return false;
    }
    address_map_put(&base.kept, class, true);
    VECTOR_PUSH(&base.sources, sources);
    address_map_put(&base.source_numbers, class, base.sources.count);
    return true;
  }
  // It has run unwatched. Options reach the assertions of the other loaders' classes at run time.
  return loader_kind(class->loader) == LOADER_BOOT && only_reads_assertion_status(class);
}

static ClassState decide_state(Class *class) {
  trial_hash_mirror(class);
  if (class_is_array(class) || class->primitive) return CLASS_INITIALIZED;
  if (try_call(link_class, class)) return CLASS_LOADED;
  if (!trial_all_supertypes(class, base_heap_is_initialized)) return CLASS_LINKED;
  if (address_map_get(&base.kept, class)) return CLASS_INITIALIZED;
  bool initialized =
      class->flags & CLASS_HAS_INITIALIZER ? initializer_can_run_early(class) : !try_call(initialize, class);
  if (initialized) lower_make_instance(class);
  return initialized ? CLASS_INITIALIZED : CLASS_LINKED;
}

ClassState base_heap_state(Class *class) {
  if (!address_map_get(&base.states, class)) {
    // Initialisers that need each other see this, and so all wait for run time.
    address_map_put(&base.states, class, CLASS_LINKED + 1);
    address_map_put(&base.states, class, decide_state(class) + 1);
  }
  return address_map_get(&base.states, class) - 1;
}

bool base_heap_is_initialized(Class *class) { return base_heap_state(class) == CLASS_INITIALIZED; }

Class *base_heap_class(uint32_t index) { return index < base.list.kept.count ? base.list.kept.items[index] : NULL; }

Class *base_heap_source(const Class *class, uint32_t index) {
  uint32_t number = address_map_get(&base.source_numbers, class);
  const ClassList *sources = number ? &base.sources.items[number - 1] : NULL;
  return sources && index < sources->count ? sources->items[index] : NULL;
}

bool base_heap_ran_at_start(const Method *method) { return address_map_get(&base.ran_at_start, method); }

bool base_heap_is_set_at_start(const Class *class) { return address_map_get(&base.set_at_start, class); }

// Whether the image has the value that the field has in the compiler's VM.
static bool static_is_kept(const Field *field) {
  if (address_map_get(&base.reset, field)) return false;
  if (!field->info || field->info->constant_value) return true;
  if (!base_heap_is_initialized(field->owner)) return false;
  return address_map_get(&base.kept, field->owner) || field->owner->flags & CLASS_GENERATED ||
         strcmp(field->name, ASSERTIONS_FIELD) == 0;
}

static bool has_late_assignment(const Field *field) {
  const ClassMembers *members = class_members(field->owner);
  bool is_static = field->access & ACC_STATIC;
  for (const Method *method = members->methods; method < members->methods + members->method_count; method++) {
    if (!method->code || strcmp(method->name, is_static ? "<clinit>" : "<init>") == 0) continue;
    EACH_INSTRUCTION (store, method->code)
      if (store.opcode == (is_static ? OP_PUTSTATIC : OP_PUTFIELD) &&
          strcmp(constant_name(members->file, store.index), field->name) == 0)
        return true;
  }
  return false;
}

// Whether a method other than an initialiser assigns the final field, as those of old class files may.
static bool is_assigned_late(const Field *field) {
  static AddressMap answers;
  if (class_members(field->owner)->file->major_version >= FIRST_VERSION_WITH_STRICT_FINALS) return false;
  if (!address_map_get(&answers, field)) address_map_put(&answers, field, 1 + has_late_assignment(field));
  return address_map_get(&answers, field) - 1;
}

bool base_heap_is_constant(const Object *holder, const Field *field) {
  (void)holder;
  if (!(field->access & ACC_STATIC)) return !address_map_get(&base.reset, field) && !is_assigned_late(field);
  return base_heap_is_initialized(field->owner) && static_is_kept(field) && !is_assigned_late(field);
}

const char *base_heap_refusal(Class *class) {
  if (keep_list_forbids(&base.list, class)) return "belongs to one process";
  return base_heap_is_initialized(class) ? NULL : "does not stay initialised";
}

static void zero_field(Object *copy, const Field *field) {
  memset((char *)copy + field->offset, 0, 1U << kind_shift(field->kind));
}

void base_heap_reset_fields(Object *copy) {
  Class *class = object_class(copy);
  VECTOR_EACH (field, &base.reset_instance_fields)
    if (class_is_subtype(class, (*field)->owner)) zero_field(copy, *field);
  if (class->layout != LAYOUT_MIRROR) return;
  ((Mirror *)copy)->constants = 0;
  if (!base_heap_is_initialized(mirror_class(copy))) FIELD_AT(Ref, copy, FIELD("java/lang/Class", "enumConstants")) = 0;
  const ClassMembers *members = class_members(mirror_class(copy));
  for (const Field *field = members->fields; field < members->fields + members->field_count; field++)
    if (field->access & ACC_STATIC && !static_is_kept(field)) zero_field(copy, field);
}
