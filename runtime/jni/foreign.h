// The boundary to foreign code: shared libraries, reached through JNI or the foreign function API.
// - Foreign code runs as a blocked thread, so collections go on without it.
// - It keeps no frame pointers and cannot be unwound. So each call from it starts with FOREIGN_ENTRY, which lets stack
//   walks step over its frames, and no exception may leave such a call.
#pragma once

#include "runtime/class/class.h"
#include "runtime/stack/records.h"

// Use these as blocking_begin and blocking_end. Foreign code can start threads and attach them at any moment, so the VM
// must be ready for them beforehand.
#define foreign_begin() (foreign_expect_threads(), blocking_begin())
#define foreign_end() blocking_end()

static inline void foreign_expect_threads(void) {
  if (UNLIKELY(!multithreaded)) multithreaded = true;
}

// Yields the value of a call into foreign code.
#define FOREIGN(call) (foreign_expect_threads(), BLOCKING(call))

// The rest of the scope runs as the current Java thread. It must be the first record of its function.
#define FOREIGN_ENTRY()                                               \
  __attribute__((cleanup(foreign_leave))) StackRecord foreign_entry_; \
  foreign_enter(&foreign_entry_)
void foreign_enter(StackRecord *entry);
void foreign_leave(StackRecord *entry);

// Makes the calling OS thread a daemon Java thread until it ends, unless it is a Java thread already.
bool foreign_attach_until_exit(void);

// Reports what foreign code did wrong, with the Java stack, and aborts. Only within FOREIGN_ENTRY, or unattached.
_Noreturn void foreign_fatal(const char *format, ...) PRINTF(1);

// Calls a native method that has no binding. `slots` is its interpreter frame, whose references are roots.
struct Body;
Value jni_call_method(const struct Body *body, Value *slots);
_Noreturn void throw_unsatisfied_link(const Method *method);

// Run a library's JNI_OnLoad or JNI_OnUnload, and throw the exception that it leaves pending.
jint jni_call_on_load(void *function);
void jni_call_on_unload(void *function);
bool jni_supports_version(jint version);

// For a thread whose `jni` is set: at a safepoint, and on that thread as it ends. The latter leaves its monitors.
void jni_visit_roots(Thread *thread, RootVisitor *visitor);
void jni_release(Thread *thread);

// What JNI needs of reflection, which stdlib provides.
typedef struct {
  Field *(*field_of)(const Object *field);
  Method *(*method_of)(const Object *executable);
  Object *(*reflect_field)(const Field *field);
  Object *(*reflect_method)(const Method *method);
  Object *(*allocate_instance)(Class *class);
} JniReflection;
extern const JniReflection jni_reflection;
