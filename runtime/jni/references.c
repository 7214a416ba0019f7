// Local, global and weak references.
// Deleting a local reference only clears its slot, so deleting one twice or too late does no harm. A frame that keeps
// growing is swept for such slots, ever more rarely while that finds few.
#include "runtime/heap/heap.h"
#include "runtime/jni/functions.h"
#include "runtime/thread/monitor.h"

#include <stdlib.h>

enum { BLOCK_LENGTH = 128, FIRST_SWEEP = 64 };
enum { LARGEST_CAPACITY = 1 << 16 }; // That a program may ask for, as in HotSpot. It may use any number without asking.

JniThread *jni_thread_new(void) {
  JniThread *jni = must_allocate(sizeof *jni);
  *jni = (JniThread){.functions = &jni_functions, .frame.sweep_at = FIRST_SWEEP};
  __atomic_store_n(&current_thread->jni, jni, __ATOMIC_RELEASE); // GetEnv gets here while the thread is blocked.
  return jni;
}

void jni_release(Thread *thread) {
  JniThread *jni = thread->jni;
  thread->jni = NULL;
  VECTOR_EACH (object, &jni->monitors) monitor_exit(*object);
  VECTOR_EACH (block, &jni->blocks) free(*block);
  free(jni->blocks.items);
  free(jni->outer_frames.items);
  free(jni->free_slots.items);
  free(jni->monitors.items);
  free(jni);
}

static Object **slot_at(const JniThread *jni, uint32_t index) {
  return &jni->blocks.items[index / BLOCK_LENGTH][index % BLOCK_LENGTH];
}

void jni_visit_roots(Thread *thread, RootVisitor *visitor) {
  JniThread *jni = thread->jni;
  visit_pointer(visitor, &jni->pending);
  for (uint32_t i = 0; i < jni->slot_count; i++) visit_pointer(visitor, slot_at(jni, i));
  VECTOR_EACH (object, &jni->monitors) visit_pointer(visitor, object);
}

static void sweep(JniThread *jni) {
  for (uint32_t i = jni->frame.start; i < jni->slot_count; i++)
    if (!*slot_at(jni, i)) VECTOR_PUSH(&jni->free_slots, slot_at(jni, i));
  if (jni->free_slots.count < jni->frame.sweep_at / 2) jni->frame.sweep_at *= 2;
}

static Object **new_slot(JniThread *jni) {
  if (UNLIKELY(jni->slot_count - jni->frame.start >= jni->frame.sweep_at) && !jni->free_slots.count) sweep(jni);
  if (jni->free_slots.count) return jni->free_slots.items[--jni->free_slots.count];
  if (UNLIKELY(jni->slot_count == jni->blocks.count * BLOCK_LENGTH))
    VECTOR_PUSH(&jni->blocks, must_allocate(BLOCK_LENGTH * sizeof(Object *)));
  return slot_at(jni, jni->slot_count++);
}

jobject jni_local(void *object) {
  if (!object) return NULL;
  Object **slot = new_slot(jni_thread());
  *slot = object;
  return (jobject)slot;
}

LocalFrame jni_open_frame(JniThread *jni) {
  LocalFrame outer = jni->frame;
  jni->frame = (LocalFrame){jni->slot_count, FIRST_SWEEP};
  jni->free_slots.count = 0;
  return outer;
}

void jni_close_frame(JniThread *jni, LocalFrame outer) {
  jni->slot_count = jni->frame.start;
  jni->frame = outer;
  jni->free_slots.count = 0;
}

jint jni_EnsureLocalCapacity(JNIEnv *, jint capacity) {
  return capacity >= 0 && capacity <= LARGEST_CAPACITY ? JNI_OK : JNI_ERR;
}

jint jni_PushLocalFrame(JNIEnv *env, jint capacity) {
  if (jni_EnsureLocalCapacity(env, capacity) != JNI_OK) return JNI_ERR;
  JNI_ENTRY();
  JniThread *jni = jni_thread();
  VECTOR_PUSH(&jni->outer_frames, jni_open_frame(jni));
  return JNI_OK;
}

jobject jni_PopLocalFrame(JNIEnv *, jobject result) {
  JNI_ENTRY();
  JniThread *jni = jni_thread();
  Object *object = jni_object(result);
  if (jni->outer_frames.count > jni->outer_frame_floor)
    jni_close_frame(jni, jni->outer_frames.items[--jni->outer_frames.count]);
  return jni_local(object);
}

jobject jni_NewLocalRef(JNIEnv *, jobject reference) {
  JNI_ENTRY();
  return jni_local(jni_object(reference));
}

void jni_DeleteLocalRef(JNIEnv *, jobject reference) {
  if (!reference) return;
  JNI_ENTRY();
  *jni_slot(reference) = NULL;
}

static uintptr_t kind_of(jobject reference) { return (uintptr_t)reference & REFERENCE_KIND_MASK; }

static jobject new_global(jobject reference, uintptr_t kind) {
  JNI_ENTRY();
  Object *object = jni_object(reference);
  return object ? (jobject)((uintptr_t)global_root_new(object, kind == REFERENCE_WEAK) | kind) : NULL;
}

static void delete_global(jobject reference) {
  if (!reference) return;
  JNI_ENTRY();
  if (kind_of(reference) == REFERENCE_LOCAL) foreign_fatal("a local reference was deleted as a global one");
  global_root_free(jni_slot(reference));
}

jobject jni_NewGlobalRef(JNIEnv *, jobject reference) { return new_global(reference, REFERENCE_GLOBAL); }
jweak jni_NewWeakGlobalRef(JNIEnv *, jobject reference) { return new_global(reference, REFERENCE_WEAK); }
void jni_DeleteGlobalRef(JNIEnv *, jobject reference) { delete_global(reference); }
void jni_DeleteWeakGlobalRef(JNIEnv *, jweak reference) { delete_global(reference); }

jboolean jni_IsSameObject(JNIEnv *, jobject first, jobject second) {
  JNI_ENTRY();
  return jni_object(first) == jni_object(second);
}

jobjectRefType jni_GetObjectRefType(JNIEnv *, jobject reference) {
  static const jobjectRefType types[REFERENCE_KIND_MASK + 1] = {[REFERENCE_LOCAL] = JNILocalRefType,
                                                                [REFERENCE_GLOBAL] = JNIGlobalRefType,
                                                                [REFERENCE_WEAK] = JNIWeakGlobalRefType};
  return reference ? types[kind_of(reference)] : JNIInvalidRefType;
}
