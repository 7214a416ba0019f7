// Chooses the target and the CPU.
#include "compiler/llvm/target.h"

#include "compiler/driver/files.h"
#include "runtime/arch/features.h"

#include <string.h>

static const Target *const TARGETS[] = {&X86_64_TARGET, &AARCH64_TARGET, &RISCV64_TARGET};

const Target *build_target = &THIS_CPU(TARGET);
CpuChoice target_cpu;

bool target_is_host(void) { return build_target == &THIS_CPU(TARGET); }

static const Target *find_target(const char *name) {
  const char *known = "";
  for (size_t i = 0; i < COUNT_OF(TARGETS); i++) {
    if (strcmp(name, TARGETS[i]->name) == 0 || strcmp(name, TARGETS[i]->triple) == 0) return TARGETS[i];
    known = lasting_format("%s%s%s", known, i ? ", " : "", TARGETS[i]->name);
  }
  build_error("there is no target \"%s\"; --target can be: %s", name, known);
}

static uint32_t feature_set(const char *features) {
  const char *list = lasting_format("%s,", features);
  uint32_t set = 0;
  for (uint32_t i = 0; build_target->feature_names[i]; i++)
    if (strstr(list, lasting_format("+%s,", build_target->feature_names[i]))) set |= 1U << i;
  return set;
}

uint32_t target_required_features(void) { return feature_set(target_cpu.features); }

static const CpuModel *newest_level_here(const char *option) {
  if (!target_is_host()) build_error("%s=native means this machine, which is not %s", option, build_target->name);
  const CpuModel *level = build_target->levels;
  while (level[1].name && !arch_missing_features(feature_set(level[1].features))) level++;
  return level;
}

static const CpuModel *find_model(const CpuModel *models, const char *option, const char *name) {
  if (strcmp(name, "native") == 0) return newest_level_here(option);
  const char *known = "";
  for (const CpuModel *model = models; model->name; model++) {
    if (strcmp(name, model->name) == 0) return model;
    known = lasting_format("%s%s%s", known, *known ? ", " : "", model->name);
  }
  build_error("there is no CPU \"%s\"; %s can be: %s%s", name, option, known, target_is_host() ? ", native" : "");
}

// As in C compilers, -mcpu chooses both the instructions and their order, and -march overrides the former.
void target_choose(const BuildOptions *options) {
  if (options->target) build_target = find_target(options->target);
  const CpuModel *core = options->core ? find_model(build_target->cores, "-mcpu", options->core) : NULL;
  const CpuModel *model = options->cpu ? find_model(build_target->levels, "-march", options->cpu) : core ?: build_target->levels;
  const char *named = options->cpu ?: options->core;
  bool is_tuned = core && build_target->base_cpu && strcmp(options->core, "native") != 0;
  target_cpu = (CpuChoice){.name = build_target->base_cpu ?: model->name,
                           .tuning = is_tuned ? core->name : "generic",
                           .features = lasting_format("%s%s", build_target->base_features, model->features),
                           .wide_name = named ? NULL : build_target->wide_cpu,
                           .is_native = named && strcmp(named, "native") == 0 && !build_target->base_cpu};
}
