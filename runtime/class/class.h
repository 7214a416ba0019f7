// Loaded classes and their members.
// - A Class holds only what compiled code and the collector read, and may come ready-made from the image.
// - Its members are derived from its class file on first use. Field offsets and vtable slots depend only on the class
//   and its supertypes, so deriving them again gives what the compiler saw.
#pragma once

#include "runtime/archive/archive.h"
#include "runtime/classfile/classfile.h"
#include "runtime/heap/object.h"

typedef enum : uint8_t {
  CLASS_LOADED,
  CLASS_LINKED,
  CLASS_INITIALIZING,
  CLASS_ERRONEOUS,
  CLASS_INITIALIZED, // Stored with release order, read with acquire order.
} ClassState;

// What a collector must know to find the size and the references of an instance.
typedef enum : uint8_t {
  LAYOUT_INSTANCE,
  LAYOUT_MIRROR,
  LAYOUT_SOFT_REFERENCE, // In the four Reference layouts, `referent` and `discovered` are not in the reference map.
  LAYOUT_WEAK_REFERENCE,
  LAYOUT_FINAL_REFERENCE,
  LAYOUT_PHANTOM_REFERENCE,
  LAYOUT_REF_ARRAY,
  LAYOUT_PRIMITIVE_ARRAY,
} ClassLayout;

enum {
  CLASS_HIDDEN = 1,
  CLASS_HAS_FINALIZER = 2,   // Object.<init> registers its instances.
  CLASS_HAS_INITIALIZER = 4, // It declares <clinit>.
  CLASS_HAS_DEFAULTS = 8,    // An interface that declares an instance method with a body.
  CLASS_GENERATED = 16,      // Made by lower_call_site: trusted, and exempt from access checks.
  CLASS_TRUSTED = 32,        // Not verified, and the JDK's internal annotations count.
  CLASS_HAS_BINDINGS = 64,   // stdlib implements or replaces some of its methods.
  CLASS_HAS_MAIN = 128,      // It declares `public static void main(String[])`.
  CLASS_UNLOADABLE = 256,    // It dies with its mirror, which each of its instances and frames must keep alive.
  // Of the image's classes; see visibility.c.
  CLASS_UNSEEN = 512,    // The compiler has loaded it, but the program has not been seen to.
  CLASS_FOLLOWED = 1024, // It counts as loaded, and so do the classes that it can use without a trace.
  CLASS_EVICTED = 2048,  // It was never used, and its name is free for another class.
  CLASS_DEFLATED = 4096, // Of an image class: `defined_bytes` is a DeflatedBytes.
};

// A place in a raw deflate stream that holds several class files.
typedef struct {
  LowAddress stream;
  uint32_t stream_size, offset;
} DeflatedBytes;

enum { DISPLAY_SIZE = 8, ITABLE_HASH_SHIFT = 20 };

typedef struct {
  LowAddress interface; // 0 in a free entry.
  LowAddress slots;     // A uint16_t for each of the interface's slots: the vtable slot that implements it.
} ItableEntry;

// A perfect hash table of all the interfaces that a class implements; an interface's table holds itself too. It maps to
// vtable slots and not to code, so a subclass that adds no interface shares it. It always has at least one entry.
typedef struct {
  uint32_t multiplier;
  uint32_t mask; // In bytes: (entry count - 1) * sizeof(ItableEntry).
  LowAddress entries;
} Itable;

struct Class {
  ClassState state;
  ClassLayout layout;
  uint8_t element_shift;  // Of an array class.
  char primitive;         // The descriptor letter of a primitive class or void, else 0.
  uint32_t instance_size; // Aligned. For an array class, the offset of its elements.
  uint64_t ref_mask;      // Bit n: the four bytes at offset 4n hold a reference.
  // The superclass at each depth, the class itself included, then zeroes. An interface has only Object; an array class
  // has Object and, if its elements are references, Object[].
  LowAddress display[DISPLAY_SIZE];
  Itable itable;
  LowAddress element; // The component class of an array class.
  Ref mirror;
  uint16_t depth;  // Of its own place in the display. Object has 0, as has a class with no place there.
  uint16_t access; // As in the class file.
  uint16_t flags;
  uint16_t interface_count;
  uint32_t vtable_length;
  uint16_t initializer_index, main_index; // Of the methods that CLASS_HAS_INITIALIZER and CLASS_HAS_MAIN promise.
  const uint64_t *long_ref_mask;          // The whole reference map of an instance larger than 256 bytes, else null.
  const LowAddress *deep_display;         // The whole display where depth >= DISPLAY_SIZE, else null.
  const char *name;                       // "java/lang/String", "[I", "int".
  Class *super;
  Class **interfaces; // Direct ones.
  Class *array;       // The class of arrays of this class, once made.
  Class *host;        // Of a hidden nestmate or generated class: the class that it was defined for.
  Loader *loader;
  // For an image class with compiled methods: the machine code of each method, by index, or 0. Otherwise null.
  const LowAddress *machine_code;
  ArchiveEntry origin;   // Where its class file is, or ARCHIVE_NONE if it was defined from bytes.
  uint32_t defined_size; // The class file that it was defined from, in that case.
  const uint8_t *defined_bytes;
  struct ClassMembers *members; // Null until class_members is first called.
  // Machine code, or interpreter_stub(slot) for a method that has none. Empty for an interface.
  LowAddress vtable[];
};

struct Field {
  Class *owner;
  const char *name, *descriptor;
  const MemberInfo *info; // Null for a field that the VM injects, which reflection does not show.
  uint32_t offset;        // In the instance, or for a static field in the owner's mirror.
  uint16_t access;
  uint16_t index;
  char kind; // As descriptor_kind.
};

enum {
  // The low bits are those of a JavaFrame.
  METHOD_HIDDEN = 1,     // Left out of stack traces: @Hidden in the JDK, or any method of a hidden class.
  METHOD_REFLECTIVE = 2, // Skipped by getCallerClass: Method.invoke, its accessors, and lambda forms.
  METHOD_CONSTRUCTOR = 4,
  METHOD_FILLS_TRACE = 8, // Named fillInStackTrace.
  METHOD_FRAME_FLAGS = 15,
  METHOD_POLYMORPHIC = 16, // Signature-polymorphic.
  METHOD_CALLER_SENSITIVE = 32,
  METHOD_CONFLICT = 64, // Fills a vtable slot for which several default methods compete. Also abstract.
  METHOD_INACCESSIBLE =
      128, // Fills a vtable slot where an interface call selects a method that is not public. Also abstract.
};

enum { NO_SLOT = -1 };

struct Method {
  Class *owner;
  const char *name, *descriptor;
  const MemberInfo *info;
  const Code *code;
  const struct NativeBinding *binding; // Set where stdlib implements or replaces it; that takes the place of `code`.
  void *interpreter_data;
  LowAddress machine_code; // Or 0.
  int32_t slot;            // In the vtable; for an interface's method, among that interface's slots; or NO_SLOT.
  uint32_t hash;           // Of name and descriptor.
  uint16_t access;
  uint16_t flags;
  uint16_t index;
  uint16_t argument_slots; // The receiver included.
  char result_kind;
};

typedef struct ClassMembers {
  const ClassFile *file; // Null for array and primitive classes.
  Field *fields;
  Method *methods;
  uint32_t field_count, method_count;
  Method **vtable; // The method that each slot selects. For an interface, its own methods by slot.
  uint32_t slot_count;
  void **resolved; // By constant index; only resolve.c knows the contents.
  void *interpreter_data;
} ClassMembers;

// Never collects or throws, and any thread may call it.
ClassMembers *class_members(Class *class);

// Zeroed C memory that lives as long as the class. Never collects or throws, and any thread may call it.
void *class_allocate(Class *class, size_t size);

static inline bool class_is_interface(const Class *class) { return class->access & ACC_INTERFACE; }
static inline bool class_is_array(const Class *class) { return class->layout >= LAYOUT_REF_ARRAY; }
static inline Class *class_element(const Class *class) { return low_pointer(class->element); }
static inline Object *class_mirror(const Class *class) { return ref_decode(class->mirror); }
static inline Class *mirror_class(const void *mirror) { return low_pointer(((const Mirror *)mirror)->reflected); }

static inline uint32_t itable_offset(const Itable *itable, LowAddress interface) {
  return (uint32_t)((uint64_t)interface * itable->multiplier >> ITABLE_HASH_SHIFT) & itable->mask;
}

// The vtable slots that implement the interface in `class`, or null if it does not implement it.
static inline const uint16_t *class_interface_slots(const Class *class, const Class *interface) {
  const ItableEntry *entry = low_pointer(class->itable.entries + itable_offset(&class->itable, low_address(interface)));
  return entry->interface == low_address(interface) ? low_pointer(entry->slots) : NULL;
}

// The vtable slot of an invokevirtual that names this class. The method that it resolves to may be an interface's.
static inline int32_t method_virtual_slot(const Class *named, const Method *resolved) {
  if (!class_is_interface(resolved->owner)) return resolved->slot;
  return class_interface_slots(named, resolved->owner)[resolved->slot];
}

// Chooses the multiplier and mask that keep these interfaces apart. The same addresses give the same choice.
Itable itable_shape(const LowAddress *interfaces, uint32_t count);

// None of these collects or throws.
bool class_is_subtype(const Class *class, const Class *target);
static inline bool object_is_instance(const void *object, const Class *target) {
  return object && (object_class(object) == target || class_is_subtype(object_class(object), target));
}
// The innermost element class of an array class; any other class is its own.
Class *class_base_element(const Class *class);
// How much of an internal name is the package's, without the last slash.
size_t package_length(const char *class_name);
bool class_same_package(const Class *a, const Class *b);
// "java.lang.String", as Class.getName has it.
const char *class_external_name(Arena *arena, const Class *class);
// Where two classes come from, in HotSpot's words: "A and B are in unnamed module of loader 'app'". May collect.
const char *class_describe_pair(Arena *arena, const Class *a, const Class *b);
// Declared members only, or null. A null descriptor matches any.
Field *class_declared_field(Class *class, const char *name, const char *descriptor);
Method *class_declared_method(Class *class, const char *name, const char *descriptor);
// The method that a virtual or interface call of `resolved` runs on this receiver (JVMS 5.4.6), which may be abstract.
// Null if the receiver does not implement the interface.
Method *method_select(Class *receiver, Method *resolved);

// Verifies and prepares (JVMS 5.4). Throws the linkage error each time that it is asked.
void class_link(Class *class);

void class_initialize_slow(Class *class);
// JVMS 5.5. Returns at once to the thread that is initialising the class.
static inline void class_initialize(Class *class) {
  if (UNLIKELY(__atomic_load_n(&class->state, __ATOMIC_ACQUIRE) != CLASS_INITIALIZED)) class_initialize_slow(class);
}
