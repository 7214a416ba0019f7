#include "runtime/vm/profile.h"

#include "runtime/interp/interpreter.h"
#include "runtime/interp/lower.h"
#include "runtime/vm/image.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The compiler defines these in an instrumented binary.
extern __attribute__((weak)) uint64_t jaotc_counters[], jaotc_counters_end[];

uint32_t profile_site_words(const Instruction *instruction) {
  if (opcode_is_switch(instruction->opcode)) return instruction->case_count + 1;
  if (profile_counts_receivers(instruction->opcode)) return 2 * PROFILED_RECEIVERS + 1;
  return opcode_is_conditional(instruction->opcode) ? 2 : 0;
}

uint32_t profile_method_words(const Code *code) {
  uint32_t words = 1;
  EACH_INSTRUCTION (instruction, code) words += profile_site_words(&instruction);
  return words;
}

uint32_t profile_shape(const Code *code) {
  uint32_t hash = HASH_SEED;
  EACH_INSTRUCTION (instruction, code) {
    bool is_constant = instruction.opcode >= OP_ICONST_M1 && instruction.opcode <= OP_LDC;
    hash = hash_text(hash + instruction.case_count, opcode_info[is_constant ? OP_LDC : instruction.opcode].name);
  }
  return hash;
}

const char *profile_class_name(Arena *arena, Class *class) {
  if (!(class->flags & CLASS_GENERATED)) return class->name;
  const ClassFile *file = class_members(class->host)->file;
  unsigned ordinal = 0;
  for (uint16_t i = lowered_site_index(class->host, class->name); i--;)
    ordinal += file->constants[i].tag == CONSTANT_INVOKE_DYNAMIC;
  return arena_format(arena, "%s$$%u", class->host->name, ordinal);
}

// Lost updates under races only blur the counts. A class that is not in the image may be unloaded, so it has no entry.
void compiled_count_receiver(uint64_t *words, LowAddress class) {
  uint64_t *others = words + (size_t)2 * PROFILED_RECEIVERS;
  for (uint64_t *entry = words; entry < others && class < METASPACE_ADDRESS; entry += 2) {
    if (!entry[0]) entry[0] = class;
    if (entry[0] != class) continue;
    entry[1]++;
    return;
  }
  ++*others;
}

static bool fits_in_a_field(const char *name) { return !strpbrk(name, "\t\n\r"); }

static void write_receivers(FILE *out, Arena *arena, const uint64_t *words) {
  uint64_t others = words[(size_t)2 * PROFILED_RECEIVERS];
  for (const uint64_t *entry = words; entry < words + (size_t)2 * PROFILED_RECEIVERS && entry[0]; entry += 2) {
    Class *class = low_pointer((LowAddress)entry[0]);
    if (class_is_array(class) || !fits_in_a_field(class->name))
      others += entry[1];
    else
      fprintf(out, "%" PRIu64 "=%s;", entry[1], profile_class_name(arena, class));
  }
  if (others) fprintf(out, "%" PRIu64 ";", others);
}

static void write_method(FILE *out, const MethodCounters *counters) {
  const Method *method = &class_members(low_pointer(counters->owner))->methods[counters->method_index];
  Arena arena = {0};
  const char *name =
      arena_format(&arena, "%s.%s%s", profile_class_name(&arena, method->owner), method->name, method->descriptor);
  if (fits_in_a_field(name)) {
    fprintf(out, "%s\t%x\t%" PRIu64, name, profile_shape(method->code), counters->words[0]);
    const uint64_t *words = counters->words + 1;
    EACH_INSTRUCTION (instruction, method->code) {
      uint32_t count = profile_site_words(&instruction);
      if (count) fputc('\t', out);
      if (profile_counts_receivers(instruction.opcode)) write_receivers(out, &arena, words);
      for (uint32_t i = 0; i < count && !profile_counts_receivers(instruction.opcode); i++)
        fprintf(out, "%" PRIu64 ";", words[i]);
      words += count;
    }
    fputc('\n', out);
  }
  arena_free(&arena);
}

static void write_interpreted(const char *method, uint64_t count, void *out) {
  if (fits_in_a_field(method)) fprintf(out, "%s\t0\t%" PRIu64 "\n", method, count);
}

// An earlier profile is replaced only by a whole one.
static void write_profile(void) {
  char temporary[40];
  snprintf(temporary, sizeof temporary, "default.jprof.%d", getpid());
  FILE *out = fopen(temporary, "we");
  if (out) {
    fprintf(out, PROFILE_MAGIC " %d\n", PROFILE_VERSION);
    for (const uint64_t *at = jaotc_counters; at < jaotc_counters_end;) {
      const MethodCounters *counters = (const MethodCounters *)at;
      if (counters->words[0]) write_method(out, counters);
      at = counters->words + counters->word_count;
    }
    interpreter_each_count(write_interpreted, out);
  }
  if (out && (ferror(out) | fclose(out)) == 0 && rename(temporary, "default.jprof") == 0) return;
  fprintf(stderr, "cannot write default.jprof: %s\n", strerror(errno));
  unlink(temporary);
}

bool profile_is_recording(void) { return jaotc_counters != NULL; }

void profile_start(void) {
  if (profile_is_recording()) atexit(write_profile);
}
