#include "compiler/trim/survey.h"

#include "compiler/driver/files.h"
#include "compiler/trim/rules.h"

const ClassFile *read_application_class(Arena *arena, const char *name) {
  ArchiveEntry entry = archive_find_class(LOADER_BOOT, name) ?: archive_find_class(LOADER_APP, name);
  Bytes bytes = entry && !archive_module(entry) ? archive_read(arena, entry) : (Bytes){0};
  ClassError error;
  return bytes.data ? classfile_parse(arena, bytes, false, &error) : NULL;
}

static bool member_is_sealed(Survey *survey, Arena *arena, const Jdk *jdk, const ClassFile *file, uint16_t index) {
  ConstantTag tag = file->constants[index].tag;
  bool is_call = tag == CONSTANT_METHOD || tag == CONSTANT_INTERFACE_METHOD;
  if (!is_call && tag != CONSTANT_FIELD) return true;
  const char *owner = constant_owner(file, index);
  if (!jdk_module_of_class(jdk, owner, strlen(owner))) return true;
  const char *name = arena_format(arena, "%s.%s", owner, constant_name(file, index));
  survey->library_calls += is_call;
  bool is_sealed = false;
  VECTOR_EACH (line, &trim_rules()->sealed) {
    VECTOR_EACH (word, line)
      if (text_matches(*word + (**word == '-'), name)) is_sealed = **word != '-';
  }
  return is_sealed;
}

// A subclass calls its superclass's constructor, so that is judged too. C code could call anything.
static bool class_is_sealed(Survey *survey, Arena *arena, const Jdk *jdk, const ClassFile *file) {
  for (uint32_t i = 0; i < file->method_count; i++)
    if (file->methods[i].access & ACC_NATIVE) return false;
  for (uint16_t i = 1; i < file->constant_count; i++)
    if (!member_is_sealed(survey, arena, jdk, file, i)) return false;
  return true;
}

Survey survey_application(const BuildOptions *options, const Inputs *inputs) {
  Survey survey = {0};
  const char *main_class = archive_program().main_class;
  bool is_sealed = !options->add_modules.count && !options->module_path.count && !inputs->guarded_classes.count &&
                   !jdk_module_of_class(inputs->jdk, main_class, strlen(main_class));
  VECTOR_EACH (option, &options->jvm_options) is_sealed &= text_after(*option, "-X") || text_after(*option, "-ea");
  for (uint32_t i = 0; is_sealed && i < inputs->application_classes.count; i++) {
    Arena arena = {0};
    const ClassFile *file = read_application_class(&arena, inputs->application_classes.items[i]);
    is_sealed = !file || class_is_sealed(&survey, &arena, inputs->jdk, file);
    arena_free(&arena);
  }
  survey.is_sealed = is_sealed;
  return survey;
}
