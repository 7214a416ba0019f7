// Finds what the code of one method needs, the things that its strings name included.
#include "compiler/driver/files.h"
#include "compiler/trim/needs_internal.h"
#include "compiler/trim/runtime_parts.h"
#include "runtime/class/native.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/opcodes.h"

#include <stdlib.h>

typedef struct {
  Needs *needs;
  const ClassFile *file;
  // A method that holds a class and a string may look for the class's method of that name.
  VECTOR(Part *) classes;
  TextList strings;
} Scan;

static Part *need_owner(Scan *scan, uint16_t index) {
  return need_class(scan->needs, constant_owner(scan->file, index));
}

static void scan_call(Scan *scan, uint16_t index, bool is_virtual) {
  need_invocation(scan->needs, need_owner(scan, index), constant_name(scan->file, index),
                  constant_descriptor(scan->file, index), is_virtual);
}

static void scan_field(Scan *scan, uint16_t index, bool is_static) {
  need_field(scan->needs, need_owner(scan, index), constant_name(scan->file, index), is_static);
}

static void scan_handle(Scan *scan, const Constant *handle) {
  need_types(scan->needs, constant_descriptor(scan->file, handle->second));
  if (handle->first == REF_NEW_INVOKE_SPECIAL) need_instance(scan->needs, need_owner(scan, handle->second));
  if (handle->first <= REF_PUT_STATIC)
    scan_field(scan, handle->second, handle->first == REF_GET_STATIC || handle->first == REF_PUT_STATIC);
  else
    scan_call(scan, handle->second, handle->first == REF_INVOKE_VIRTUAL || handle->first == REF_INVOKE_INTERFACE);
}

static void need_providers(Needs *needs, const char *service) {
  VECTOR_EACH (module, &needs->jdk->modules) {
    VECTOR_EACH (provider, &(*module)->providers)
      if (strcmp(provider->service, service) == 0) need_by_name(needs, needs_part(needs, provider->name));
  }
}

static bool makes_instances(const ClassFile *file) {
  for (uint16_t i = 1; i < file->constant_count; i++)
    if (file->constants[i].tag == CONSTANT_METHOD &&
        (strcmp(constant_name(file, i), "newInstance") == 0 || text_ends_with(constant_name(file, i), "Constructor")))
      return true;
  return false;
}

static bool is_in_application(const Scan *scan) { return !needs_part(scan->needs, scan->file->name)->entry; }

static void scan_class_value(Scan *scan, const char *name) {
  Part *class = need_class(scan->needs, name);
  if (!class) return;
  VECTOR_PUSH(&scan->classes, class);
  // It may be handed to Unsafe.ensureClassInitialized, Enum.valueOf or ServiceLoader.
  need_initialized(scan->needs, class);
  if (class->file->access & ACC_ENUM) need_instance(scan->needs, class);
  need_providers(scan->needs, name);
  if (is_in_application(scan)) need_inspected(scan->needs, class);
  if (makes_instances(scan->file)) need_by_name(scan->needs, class);
  // Whoever gets it may call this.
  if (!(class->file->access & ACC_ABSTRACT)) need_call(scan->needs, class, "<init>", "()V");
}

// The library holds many URLs that it never opens.
static void scan_scheme(Scan *scan, const char *text) {
  int length = (int)strspn(text, "abcdefghijklmnopqrstuvwxyz");
  if (!length || (text[length] && text[length] != ':') || !is_in_application(scan)) return;
  const char *handler = arena_format(&scan->needs->arena, "sun/net/www/protocol/%.*s/Handler", length, text);
  need_by_name(scan->needs, needs_part(scan->needs, handler));
}

static void scan_string(Scan *scan, const char *text) {
  Needs *needs = scan->needs;
  enum { LONGEST_NAME = 128 };
  static const char bundle_suffix[] = ".properties" RESOURCE_KEY_SUFFIX;
  char name[LONGEST_NAME + sizeof bundle_suffix];
  scan_scheme(scan, text);
  if (strlen(text) > LONGEST_NAME || strchr(text, ' ')) return;
  VECTOR_PUSH(&scan->strings, text);
  need_part(needs, map_get(&needs->resources_by_file_name, strrchr(text, '/') ? strrchr(text, '/') + 1 : text));
  if (!strchr(text, '.')) return;
  for (char *dot = strcpy(name, text); (dot = strchr(dot, '.'));) *dot = '/';
  Part *class = needs_part(needs, name);
  need_by_name(needs, class);
  if (class && class->file) VECTOR_PUSH(&scan->classes, class);
  // It may be a resource bundle.
  char *end = name + strlen(name);
  memcpy(end, "_en", sizeof "_en");
  need_by_name(needs, needs_part(needs, name));
  memcpy(end, bundle_suffix, sizeof bundle_suffix);
  need_part(needs, needs_part(needs, name));
}

static void scan_constant(Scan *scan, uint16_t index);

// The runtime makes the classes for javac's bootstraps itself. An interface stands for the class of its lambdas.
static bool scan_lowered_site(Scan *scan, uint16_t index, const char *bootstrap_class) {
  Needs *needs = scan->needs;
  if (strcmp(bootstrap_class, "java/lang/invoke/LambdaMetafactory") == 0) {
    const char *result = descriptor_result(constant_descriptor(scan->file, index));
    if (*result == 'L')
      need_instance(needs, need_class(needs, arena_copy(&needs->arena, result + 1, strlen(result) - 2)));
    return true;
  }
  return strcmp(bootstrap_class, "java/lang/invoke/StringConcatFactory") == 0 ||
         text_after(bootstrap_class, "java/lang/runtime/");
}

static void scan_site(Scan *scan, uint16_t index) {
  const ClassFile *file = scan->file;
  const BootstrapMethod *bootstrap = &file->bootstraps[file->constants[index].first];
  const char *owner = constant_owner(file, file->constants[bootstrap->handle].second);
  need_types(scan->needs, constant_descriptor(file, index));
  for (uint32_t i = 0; i < bootstrap->argument_count; i++) scan_constant(scan, bootstrap->arguments[i]);
  if (file->constants[index].tag == CONSTANT_INVOKE_DYNAMIC && scan_lowered_site(scan, index, owner)) return;
  scan_constant(scan, bootstrap->handle);
  meet_conditions(scan->needs, "java/lang/invoke/MethodHandle.invoke");
}

static void scan_constant(Scan *scan, uint16_t index) {
  const Constant *constant = &scan->file->constants[index];
  switch (constant->tag) {
  case CONSTANT_CLASS: scan_class_value(scan, constant_text(scan->file, index)); break;
  case CONSTANT_STRING: scan_string(scan, constant_text(scan->file, index)); break;
  case CONSTANT_METHOD_TYPE: need_types(scan->needs, constant_text(scan->file, index)); break;
  case CONSTANT_METHOD_HANDLE: scan_handle(scan, constant); break;
  default: break;
  }
}

static void scan_instruction(Scan *scan, const Instruction *instruction) {
  uint16_t index = instruction->index;
  switch (instruction->opcode) {
  case OP_LDC: (constant_tag(scan->file, index) == CONSTANT_DYNAMIC ? scan_site : scan_constant)(scan, index); break;
  case OP_GETSTATIC ... OP_PUTFIELD: scan_field(scan, index, instruction->opcode <= OP_PUTSTATIC); break;
  case OP_INVOKEVIRTUAL:
  case OP_INVOKEINTERFACE: scan_call(scan, index, true); break;
  case OP_INVOKESPECIAL:
  case OP_INVOKESTATIC: scan_call(scan, index, false); break;
  case OP_INVOKEDYNAMIC: scan_site(scan, index); break;
  case OP_NEW: need_instance(scan->needs, need_class(scan->needs, constant_text(scan->file, index))); break;
  case OP_ANEWARRAY:
  case OP_MULTIANEWARRAY:
  case OP_CHECKCAST:
  case OP_INSTANCEOF: need_class(scan->needs, constant_text(scan->file, index)); break;
  default: break;
  }
}

static void scan_code(Scan *scan, const Code *code) {
  for (uint32_t bci = 0; bci < code->length;) {
    Instruction instruction = instruction_at(code, bci);
    scan_instruction(scan, &instruction);
    bci = instruction.next;
  }
  for (uint32_t i = 0; i < code->handler_count; i++)
    if (code->handlers[i].catch_type) need_class(scan->needs, constant_text(scan->file, code->handlers[i].catch_type));
  VECTOR_EACH (class, &scan->classes) {
    VECTOR_EACH (name, &scan->strings) need_methods_named(scan->needs, *class, *name);
  }
}

void scan_method(Needs *needs, Part *class, const MemberInfo *method) {
  need_types(needs, method->descriptor);
  const NativeBinding *binding = class->entry ? native_find(class->key, method->name, method->descriptor) : NULL;
  if (binding) runtime_keep_native(binding);
  if (binding && binding->replacement_class)
    need_methods_named(needs, need_class(needs, binding->replacement_class), method->name);
  if (!method->code || binding) return;
  Scan scan = {.needs = needs, .file = class->file};
  scan_code(&scan, method->code);
  free(scan.classes.items);
  free(scan.strings.items);
}

void scan_strings(Needs *needs, Part *class, const MemberInfo *method) {
  Scan scan = {.needs = needs, .file = class->file};
  for (uint32_t bci = 0; bci < method->code->length;) {
    Instruction instruction = instruction_at(method->code, bci);
    if (instruction.opcode == OP_LDC && constant_tag(scan.file, instruction.index) == CONSTANT_STRING)
      scan_string(&scan, constant_text(scan.file, instruction.index));
    bci = instruction.next;
  }
  free(scan.classes.items);
  free(scan.strings.items);
}
