// What the JNI functions share: a thread's JNIEnv, references, and the way in from foreign code.
// - A reference is the address of a slot that collectors update, with its kind in the two low bits.
// - A jmethodID is a Method and a jfieldID is a Field.
#pragma once

#include "runtime/arch/arch.h"
#include "runtime/jni/foreign.h"

#include <jni.h>

// The local references of one native method, or those since a PushLocalFrame.
typedef struct {
  uint32_t start;    // The index of its first slot.
  uint32_t sweep_at; // When it has this many slots, deleted ones are looked for.
} LocalFrame;

typedef struct JniThread {
  JNIEnv functions; // First: its address is the JNIEnv pointer.
  Object *pending;  // The exception that foreign code has yet to handle.
  // While this is not 0, the thread stays running even in foreign code. So no other thread can collect.
  uint32_t critical_regions;

  VECTOR(Object **) blocks; // Of slots for local references. They never move.
  uint32_t slot_count;
  LocalFrame frame;
  VECTOR(LocalFrame) outer_frames; // Those that PushLocalFrame has covered.
  uint32_t outer_frame_floor;      // How many of them belong to native methods further out.
  VECTOR(Object **) free_slots;    // In the present frame.

  VECTOR(Object *) monitors; // Once for each MonitorEnter.
} JniThread;

extern const struct JNINativeInterface_ jni_functions;
extern JavaVM jni_vm;

// The current thread's, which is made on first use.
JniThread *jni_thread_new(void);
static inline JniThread *jni_thread(void) {
  return LIKELY(current_thread->jni) ? current_thread->jni : jni_thread_new();
}

// Starts a JNI function that throws nothing.
#define JNI_ENTRY() FOREIGN_ENTRY()

// Starts one that may throw. The exception then becomes pending, and the function returns the argument.
#define JNI_ENTRY_OR_RETURN(...)                                     \
  FOREIGN_ENTRY();                                                   \
  JumpBuffer jump_buffer_;                                           \
  SCOPED_RECORD(.kind = RECORD_CATCH, .data = (void *)jump_buffer_); \
  if (arch_set_jump(jump_buffer_)) {                                 \
    jni_take_exception();                                            \
    return __VA_ARGS__;                                              \
  }
void jni_take_exception(void);

enum { REFERENCE_LOCAL, REFERENCE_GLOBAL, REFERENCE_WEAK, REFERENCE_KIND_MASK = 3 };

// None of these collects.
static inline Object **jni_slot(jobject reference) {
  return (Object **)((uintptr_t)reference & ~(uintptr_t)REFERENCE_KIND_MASK);
}
static inline void *jni_object(jobject reference) { return reference ? *jni_slot(reference) : NULL; }
jobject jni_local(void *object);
// Returns the frame to give to jni_close_frame.
LocalFrame jni_open_frame(JniThread *jni);
void jni_close_frame(JniThread *jni, LocalFrame outer);

// For an argument that must not be null.
static inline void *jni_required(void *pointer, const char *name) {
  if (UNLIKELY(!pointer)) foreign_fatal("a JNI function was given null as its %s", name);
  return pointer;
}
static inline Class *jni_class(jclass class) { return mirror_class(jni_required(jni_object(class), "class")); }

// Columns: the name within function names, the C type, the descriptor's letter, and the member of jvalue.
#define JNI_PRIMITIVES(X)      \
  X(Boolean, jboolean, 'Z', z) \
  X(Byte, jbyte, 'B', b)       \
  X(Char, jchar, 'C', c)       \
  X(Short, jshort, 'S', s)     \
  X(Int, jint, 'I', i)         \
  X(Long, jlong, 'J', j)       \
  X(Float, jfloat, 'F', f)     \
  X(Double, jdouble, 'D', d)
#define JNI_VALUES(X) X(Object, jobject, 'L', l) JNI_PRIMITIVES(X)
