// The JDK's classes, fields and methods that C code names. Each use is an expression with string literals:
//
//   jint fd = FIELD_AT(jint, descriptor, FIELD("java/io/FileDescriptor", "fd"));
//   call_java(METHOD("java/lang/Thread", "exit", "()V"), thread);
//
// Every use is recorded in a linker section. The VM that boots from nothing loads all the classes so named, and the
// image holds the answers, so these expressions never collect or throw, and in a binary they parse no class file.
#pragma once

#include "runtime/class/class.h"

typedef enum : uint8_t { KNOWN_CLASS, KNOWN_FIELD, KNOWN_METHOD } KnownKind;

typedef struct {
  LowAddress class; // 0 until it is resolved; stored last, with release order.
  uint32_t offset;  // Of a field.
  LowAddress machine_code;
  int32_t slot;
  uint16_t index; // Of a method.
  uint16_t access;
} KnownAnswer;

typedef struct {
  const char *class_name, *name, *descriptor;
  KnownKind kind;
  KnownAnswer answer;
} Known;

// The first ends the process if the JDK has no such class or member; the second returns false.
void known_resolve(Known *known);
bool known_try_resolve(Known *known);

static inline const Known *known_get(Known *known) {
  if (UNLIKELY(!__atomic_load_n(&known->answer.class, __ATOMIC_ACQUIRE))) known_resolve(known);
  return known;
}

#define KNOWN(kind, class_name, name, descriptor)                                                             \
  known_get(({                                                                                                \
    __attribute__((section("jaotc_known"), used, aligned(8), no_sanitize("address"))) static Known known_ = { \
        "" class_name, "" name, "" descriptor, kind, {0}};                                                    \
    &known_;                                                                                                  \
  }))

// A class of the boot loader, or an array class such as "[B". Loaded, but not initialised.
#define CLASS(name) ((Class *)low_pointer(KNOWN(KNOWN_CLASS, name, "", "")->answer.class))
// The offset of a declared field: in the instance, or for a static field in class_mirror(CLASS(class_name)).
#define FIELD(class_name, name) (KNOWN(KNOWN_FIELD, class_name, name, "")->answer.offset)
// A declared method, for call_java and new_object.
#define METHOD(class_name, name, descriptor) KNOWN(KNOWN_METHOD, class_name, name, descriptor)

// All the uses in this program.
Known *known_all(size_t *count);

// Describes any class's static method for call_java, without needing the class's members.
Known known_static_method(Class *class, uint16_t index, const char *name, const char *descriptor);
