// Binds methods of the JDK to their implementations in stdlib.
// - A native is a C function that takes the receiver, if there is one, and then the method's parameters.
// - It runs as part of the Java thread: no collection starts until it allocates, blocks or calls Java code.
// - It throws with the functions of throw.h, which do not return.
#pragma once

#include "runtime/base/base.h"

enum {
  NATIVE_LEAF = 1, // Never collects, throws, blocks or looks at the stack, so compiled code calls it without a frame.
  NATIVE_REPLACES = 2, // The JDK's method has a body, which is ignored.
  NATIVE_PURE = 4,     // Depends on nothing but the heap and the classes, so it may run at build time.
};

typedef struct NativeBinding {
  void (*function)(void); // First: compiled code calls through the binding's symbol. Null for a Java replacement.
  const char *class_name, *name, *descriptor;
  const char *replacement_class;
  uint32_t flags;
} NativeBinding;

#define NATIVE_SYMBOL_PREFIX "native:"

#define NATIVE_BINDING(class_name, name, descriptor, function, replacement_class, flags)                         \
  __attribute__((section("jaotc_natives"), used, aligned(8), no_sanitize("address"))) const NativeBinding PASTE( \
      native_binding_, __COUNTER__) __asm__(NATIVE_SYMBOL_PREFIX class_name "." name descriptor) = {             \
      (void (*)(void))(function), class_name, name, descriptor, replacement_class, flags}

// At file scope, below the function.
#define NATIVE(class_name, name, descriptor, function, flags) \
  NATIVE_BINDING(class_name, name, descriptor, function, NULL, flags)

// Binds a method that only prepares JNI state, such as `initIDs` or `registerNatives`.
static inline void native_nothing(void) {}
#define NATIVE_NOTHING(class_name, name) NATIVE(class_name, name, "()V", native_nothing, NATIVE_LEAF | NATIVE_PURE)

// Calls of the method run the static method of the same name in `replacement_class`, one of stdlib's Java classes. It
// takes the receiver, if there is one, as its first parameter. Its class has no initialiser.
#define REPLACE(class_name, name, descriptor, replacement_class) \
  NATIVE_BINDING(class_name, name, descriptor, NULL, replacement_class, NATIVE_REPLACES)

// Null when nothing is bound. Never collects.
const NativeBinding *native_find(const char *class_name, const char *name, const char *descriptor);
// Steps through the bindings of one class: start from null, which also marks the end.
const NativeBinding *native_next_of_class(const char *class_name, const NativeBinding *previous);
const NativeBinding *native_all(size_t *count);

// The static method that runs in place of a method bound by REPLACE. Never collects once its class is loaded, which is
// when the replaced method's class is linked.
Method *native_replacement(Method *method);
