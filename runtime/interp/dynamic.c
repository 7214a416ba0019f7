// Gathers what a constant or call site names, has MethodHandleNatives link it, and remembers the first outcome.
#include "runtime/interp/dynamic.h"

#include "runtime/class/loader.h"
#include "runtime/class/resolve.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/heap/boxes.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/body.h"
#include "runtime/interp/call.h"
#include "runtime/interp/lower.h"
#include "runtime/interp/member_name.h"
#include "runtime/interp/site_table.h"
#include "runtime/stack/throw.h"

#define NATIVES "java/lang/invoke/MethodHandleNatives"
#define OBJECT "Ljava/lang/Object;"

typedef struct Request {
  void (*link)(struct Request *request);
  Class *from;
  const ClassFile *file;
  uint16_t index;
  const Method *declaration;
  Linkage result;
} Request;

// A call site's key has its method and bci. That of a constant has this and its index.
enum { NO_METHOD = UINT16_MAX };

static void keep(Request *request, Object *object) {
  request->result.has_object = object != NULL;
  if (object) request->result.object = class_keep(request->from, object);
}

static Class *accessible_type(Class *from, const char *type) {
  Class *class = class_load_type(from->loader, type);
  if (!class->primitive) require_accessible(from, class);
  return class;
}

static Object *method_type_for(Class *from, const char *descriptor) {
  jint count = 0;
  EACH_PARAMETER (type, descriptor) count++;
  RefArray *parameters = heap_new_array(CLASS("[Ljava/lang/Class;"), count);
  ROOT(parameters);
  count = 0;
  EACH_PARAMETER (type, descriptor) {
    const Class *parameter = accessible_type(from, type);
    array_set(parameters, count++, class_mirror(parameter));
  }
  const Class *result = accessible_type(from, descriptor_result(descriptor));
  return call_java(METHOD(NATIVES, "findMethodHandleType",
                          "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;"),
                   class_mirror(result), parameters)
      .l;
}

// The MethodType or Class of a constant that has a name and type.
static Object *type_of(const Request *request, uint16_t index) {
  const char *descriptor = constant_descriptor(request->file, index);
  if (*descriptor == '(') return method_type_for(request->from, descriptor);
  return class_mirror(accessible_type(request->from, descriptor));
}

static Object *method_handle_for(const Request *request) {
  const Constant *handle = &request->file->constants[request->index];
  const Class *named = resolve_class(request->from, request->file->constants[handle->second].first);
  if (handle->first >= REF_INVOKE_VIRTUAL) check_constant_kind(request->file, handle->second, named);
  Object *type = type_of(request, handle->second);
  ROOT(type);
  Object *name = string_intern_utf8(constant_name(request->file, handle->second));
  return call_java(METHOD(NATIVES, "linkMethodHandleConstant",
                          "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;" OBJECT
                          ")Ljava/lang/invoke/MethodHandle;"),
                   class_mirror(request->from), (jint)handle->first, class_mirror(named), name, type)
      .l;
}

// Any loadable constant, with primitives boxed.
static Object *constant_object(const Request *request, uint16_t index) {
  const Constant *constant = &request->file->constants[index];
  switch (constant->tag) {
  case CONSTANT_INTEGER ... CONSTANT_DOUBLE:
    return box_value("IFJD"[constant->tag - CONSTANT_INTEGER], constant->number);
  case CONSTANT_CLASS: return class_mirror(resolve_class(request->from, index));
  case CONSTANT_STRING: return resolve_string(request->from, index);
  default: break;
  }
  const Linkage *linkage = link_dynamic_constant(request->from, index);
  if (linkage->has_object) return class_kept(request->from, linkage->object);
  return box_value(descriptor_kind(constant_descriptor(request->file, index)), linkage->primitive);
}

typedef union {
  struct {
    Object *handle, *type, *name, *arguments, *appendix;
  };
  Object *all[5];
} Bootstrap;

// `bootstrap` is rooted. Its arguments stay null if there are none.
static void resolve_bootstrap(const Request *request, Bootstrap *bootstrap) {
  const BootstrapMethod *method = &request->file->bootstraps[request->file->constants[request->index].first];
  bootstrap->handle = constant_object(request, method->handle);
  bootstrap->type = type_of(request, request->index);
  bootstrap->name = string_intern_utf8(constant_name(request->file, request->index));
  if (method->argument_count) bootstrap->arguments = heap_new_array(CLASS("[" OBJECT), method->argument_count);
  for (jint i = 0; i < method->argument_count; i++) {
    const Object *argument = constant_object(request, method->arguments[i]);
    array_set((RefArray *)bootstrap->arguments, i, argument);
  }
}

static void compute_constant(Request *request) {
  // A constant that is among its own arguments recurses here.
  if ((uintptr_t)__builtin_frame_address(0) < current_thread->stack_limit) throw_stack_overflow();
  Bootstrap bootstrap = {};
  ROOT_ARRAY(bootstrap.all, COUNT_OF(bootstrap.all));
  resolve_bootstrap(request, &bootstrap);
  Object *value =
      call_java(METHOD(NATIVES, "linkDynamicConstant", "(" OBJECT OBJECT OBJECT OBJECT OBJECT ")" OBJECT),
                class_mirror(request->from), bootstrap.handle, bootstrap.name, bootstrap.type, bootstrap.arguments)
          .l;
  if (descriptor_kind(constant_descriptor(request->file, request->index)) == 'L') {
    keep(request, value);
    return;
  }
  Value primitive = {};
  char kind = unbox_value(value, &primitive);
  request->result.primitive = slot_value(kind, primitive);
}

static void link_constant(Request *request) {
  switch (request->file->constants[request->index].tag) {
  case CONSTANT_METHOD_TYPE:
    keep(request, method_type_for(request->from, constant_text(request->file, request->index)));
    break;
  case CONSTANT_METHOD_HANDLE: keep(request, method_handle_for(request)); break;
  default: compute_constant(request);
  }
}

// The adapter's class is kept too, since nothing else need refer to it.
static void keep_adapter(Request *request, Object *member, const Object *appendix_box) {
  ROOT(member);
  request->result.method = member_name_method(member);
  keep(request, array_get((const RefArray *)appendix_box, 0));
  class_keep(request->from, member);
}

static void link_site(Request *request) {
  request->result.method = lower_call_site(request->from, request->index);
  if (request->result.method) return;
  Bootstrap bootstrap = {};
  ROOT_ARRAY(bootstrap.all, COUNT_OF(bootstrap.all));
  resolve_bootstrap(request, &bootstrap);
  bootstrap.appendix = heap_new_array(CLASS("[" OBJECT), 1);
  Object *member = call_java(METHOD(NATIVES, "linkCallSite",
                                    "(" OBJECT OBJECT OBJECT OBJECT OBJECT "[" OBJECT ")Ljava/lang/invoke/MemberName;"),
                             class_mirror(request->from), bootstrap.handle, bootstrap.name, bootstrap.type,
                             bootstrap.arguments, bootstrap.appendix)
                       .l;
  keep_adapter(request, member, bootstrap.appendix);
}

static void link_polymorphic(Request *request) {
  Bootstrap call = {};
  ROOT_ARRAY(call.all, COUNT_OF(call.all));
  call.type = type_of(request, request->index);
  call.name = string_intern_utf8(request->declaration->name);
  call.appendix = heap_new_array(CLASS("[" OBJECT), 1);
  Object *member = call_java(METHOD(NATIVES, "linkMethod",
                                    "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;" OBJECT "[" OBJECT
                                    ")Ljava/lang/invoke/MemberName;"),
                             class_mirror(request->from), (jint)REF_INVOKE_VIRTUAL,
                             class_mirror(request->declaration->owner), call.name, call.type, call.appendix)
                       .l;
  keep_adapter(request, member, call.appendix);
}

static void run_request(void *request) { ((Request *)request)->link(request); }

static const Linkage *link_first(Request *request, uint64_t key) {
  request->file = class_members(request->from)->file;
  Object *error = try_call(run_request, request);
  if (error) {
    if (!object_is_instance(error, CLASS("java/lang/LinkageError"))) throw_object(error);
    keep(request, error);
    request->result.failed = true;
  }
  Linkage *linkage = class_allocate(request->from, sizeof(Linkage));
  *linkage = request->result;
  const Linkage *first = site_table_add(request->from, key, linkage);
  if (first == linkage && error) throw_object(class_kept(request->from, first->object));
  return first;
}

static const Linkage *link_once(Request request, uint16_t method_index, uint16_t place) {
  uint64_t key = site_key(SITE_LINKAGE, method_index, place);
  const Linkage *linkage = site_table_get(request.from, key);
  if (!linkage) linkage = link_first(&request, key);
  if (linkage->failed) throw_again(class_kept(request.from, linkage->object));
  return linkage;
}

const Linkage *link_dynamic_constant(Class *from, uint16_t index) {
  return link_once((Request){.link = link_constant, .from = from, .index = index}, NO_METHOD, index);
}

const Linkage *link_call_site(Method *from, uint16_t bci, uint16_t index) {
  return link_once((Request){.link = link_site, .from = from->owner, .index = index}, from->index, bci);
}

const Linkage *link_polymorphic_call(Class *from, uint16_t index, const Method *declaration) {
  return link_once((Request){.link = link_polymorphic, .from = from, .index = index, .declaration = declaration},
                   NO_METHOD, index);
}
