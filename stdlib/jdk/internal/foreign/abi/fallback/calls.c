// The natives of Downcall.java and Upcall.java.
#include "stdlib/posix/calls.h"

#include "runtime/heap/boxes.h"
#include "runtime/heap/heap.h"
#include "runtime/interp/call.h"
#include "runtime/jni/foreign.h"

#include <ffi.h>

#define PACKAGE "jdk/internal/foreign/abi/fallback/"
#define DOWNCALL PACKAGE "Downcall"
#define UPCALL PACKAGE "Upcall"
#define HEAP_SEGMENT "jdk/internal/foreign/HeapMemorySegmentImpl"
#define LINK_PARAMETERS \
  "(Ljava/lang/invoke/MethodType;Ljava/lang/foreign/FunctionDescriptor;Ljdk/internal/foreign/abi/LinkerOptions;)"

REPLACE(PACKAGE "FallbackLinker", "arrangeDowncall", LINK_PARAMETERS "Ljava/lang/invoke/MethodHandle;", DOWNCALL);
REPLACE(PACKAGE "FallbackLinker", "arrangeUpcall",
        LINK_PARAMETERS "Ljdk/internal/foreign/abi/AbstractLinker$UpcallStubFactory;", UPCALL);

enum { OPERAND_FUNCTION, OPERAND_RESULT, OPERAND_STATE };

// That of a heap segment holds until the next collection.
static void *segment_address(const Object *segment) {
  if (object_class(segment)->super != CLASS(HEAP_SEGMENT))
    return FIELD_AT(void *, segment, FIELD("jdk/internal/foreign/NativeMemorySegmentImpl", "min"));
  return (char *)get_ref(segment, FIELD(HEAP_SEGMENT, "base")) +
         FIELD_AT(jlong, segment, FIELD(HEAP_SEGMENT, "offset"));
}

static size_t words_of(const ffi_type *type) { return align_up(type->size, sizeof(Value)) / sizeof(Value); }

// For the result and then the arguments. libffi copies the arguments once more.
static size_t words_of_values(const ffi_cif *cif) {
  size_t words = words_of(cif->rtype);
  for (unsigned i = 0; i < cif->nargs; i++) words += words_of(cif->arg_types[i]);
  if (UNLIKELY((uintptr_t)__builtin_frame_address(0) - 2 * words * sizeof(Value) < current_thread->stack_limit))
    throw_stack_overflow();
  return words;
}

static void copy_argument(Value *value, const Object *operand, const ffi_type *type) {
  if (type->type == FFI_TYPE_STRUCT)
    memcpy(value, segment_address(operand), type->size);
  else if (type->type == FFI_TYPE_POINTER)
    value->j = as_address(segment_address(operand));
  else
    unbox_value(operand, value);
}

// While a function may reach into the heap the thread stays running, so that nothing moves.
static jlong downcall(jlong description, RefArray *operands, jboolean captures_state, jboolean allows_heap) {
  ROOT(operands);
  ffi_cif *cif = as_pointer(description);
  Value values[words_of_values(cif)], *next = values + words_of(cif->rtype);
  void *arguments[cif->nargs + 1];
  for (unsigned i = 0; i < cif->nargs; next += words_of(cif->arg_types[i++])) {
    copy_argument(next, array_get(operands, OPERAND_STATE + captures_state + (jint)i), cif->arg_types[i]);
    arguments[i] = next;
  }
  void (*function)(void) = segment_address(array_get(operands, OPERAND_FUNCTION));
  values[0].j = 0;
  if (!allows_heap) foreign_begin();
  ffi_call(cif, function, values, arguments);
  if (!allows_heap) foreign_end();
  if (captures_state) *(int *)segment_address(array_get(operands, OPERAND_STATE)) = errno;
  if (cif->rtype->type == FFI_TYPE_STRUCT)
    memcpy(segment_address(array_get(operands, OPERAND_RESULT)), values, cif->rtype->size);
  return values[0].j;
}
NATIVE(DOWNCALL, "call", "(J[Ljava/lang/Object;ZZ)J", downcall, 0);

typedef struct {
  ffi_closure closure;
  void *code;
  Object **upcall;
  Method *run;
} Stub;

typedef struct {
  const Stub *stub;
  void *result, **arguments;
} Invocation;

static void run_upcall(void *context) {
  const Invocation *call = context;
  call_method(
      call->stub->run,
      (Value[]){{.l = *call->stub->upcall}, {.j = as_address(call->result)}, {.j = as_address(call->arguments)}});
}

// Upcall.run itself ends the process for an exception of the target.
static void enter_stub(ffi_cif *, void *result, void **arguments, void *stub) {
  if (!foreign_attach_until_exit()) foreign_fatal("an upcall could not attach its thread");
  FOREIGN_ENTRY();
  const Object *thrown = try_call(run_upcall, &(Invocation){stub, result, arguments});
  if (thrown) foreign_fatal("an upcall ended with %s", object_class(thrown)->name);
}

static jlong new_stub(Object *upcall, jlong cif) {
  foreign_expect_threads();
  void *code;
  Stub *stub = ffi_closure_alloc(sizeof *stub, &code);
  if (stub && ffi_prep_closure_loc(&stub->closure, as_pointer(cif), enter_stub, stub, code) != FFI_OK) {
    ffi_closure_free(stub);
    stub = NULL;
  }
  if (!stub) throw_new("java/lang/OutOfMemoryError", "Failed to allocate upcall stub");
  stub->code = code;
  stub->upcall = global_root_new(upcall, false);
  stub->run = class_declared_method(object_class(upcall), "run", "(JJ)V");
  return as_address(stub);
}
NATIVE(UPCALL, "newStub", "(J)J", new_stub, 0);

static jlong stub_address(jlong stub) { return as_address(((Stub *)as_pointer(stub))->code); }
NATIVE(UPCALL, "stubAddress", "(J)J", stub_address, NATIVE_LEAF);

static void free_stub(jlong address) {
  Stub *stub = as_pointer(address);
  global_root_free(stub->upcall);
  ffi_closure_free(stub);
}
NATIVE(UPCALL, "freeStub", "(J)V", free_stub, 0);
