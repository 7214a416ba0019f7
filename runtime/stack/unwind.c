// Carries an exception to the innermost compiled handler or catching record. Records lie in their own frames, so their
// addresses order them among the compiled frames.
#include "runtime/arch/arch.h"
#include "runtime/class/class.h"
#include "runtime/stack/sites.h"
#include "runtime/stack/throw.h"

// Ends the scopes of the records below `limit`. Does not return if one of them catches.
static void unwind_records(Thread *thread, uintptr_t limit) {
  for (StackRecord *record; (record = thread->records) && (uintptr_t)record < limit; record_pop(record))
    if (record->kind == RECORD_CATCH || record->kind == RECORD_INTERPRETER) arch_long_jump(record->data);
}

void throw_object(Object *exception) {
  Thread *thread = current_thread;
  thread->exception = exception;
  for (NativeFrame *frame = __builtin_frame_address(0); frame != thread->base_frame;
       frame = frame_links(frame)->caller) {
    // This comes first, so the frames of foreign code, which only a catching record can have as caller, are never read.
    unwind_records(thread, (uintptr_t)frame);
    const NativeFrame *links = frame_links(frame);
    const SiteShape *shape = site_shape(site_at(links->return_address));
    if (shape && shape->handler != NO_HANDLER)
      arch_resume(links->return_address + (intptr_t)shape->handler, links->caller,
                  (uintptr_t *)links->caller - shape->frame_words);
  }
  unwind_records(thread, UINTPTR_MAX);
  fatal("nothing catches a %s", object_class(exception)->name);
}

Object *try_call(void (*body)(void *context), void *context) {
  JumpBuffer buffer;
  SCOPED_RECORD(.kind = RECORD_CATCH, .data = (void *)buffer);
  if (arch_set_jump(buffer)) {
    Object *exception = current_thread->exception;
    current_thread->exception = NULL;
    return exception;
  }
  body(context);
  return NULL;
}
