// How a resolved java.lang.invoke.MemberName names a method: by its class's mirror and its index, since those survive
// in an image where a Method's address does not. None of these collects.
#pragma once

#include "runtime/class/known.h"

static inline Method *member_name_method(const Object *member) {
  const Object *resolved = get_ref(member, FIELD("java/lang/invoke/MemberName", "method"));
  Class *holder = mirror_class(get_ref(resolved, FIELD("java/lang/invoke/ResolvedMethodName", "vmholder")));
  jlong index = FIELD_AT(jlong, resolved, FIELD("java/lang/invoke/ResolvedMethodName", "vmtarget"));
  return &class_members(holder)->methods[index];
}

// The static method that invokeBasic runs for this handle.
static inline Method *method_handle_entry(const Object *handle) {
  const Object *form = get_ref(handle, FIELD("java/lang/invoke/MethodHandle", "form"));
  return member_name_method(get_ref(form, FIELD("java/lang/invoke/LambdaForm", "vmentry")));
}

// Whether the VM itself implements this signature-polymorphic method: invokeBasic and the linkTo family.
static inline bool is_invoke_intrinsic(const Method *method) {
  return method->flags & METHOD_POLYMORPHIC && !(method->access & ACC_PUBLIC);
}
