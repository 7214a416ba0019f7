// Runs LLVM's pipeline on a batch of functions. docs/architecture.md explains the order of its steps.
#include "compiler/llvm/backend.h"

#include "compiler/llvm/extract.h"
#include "compiler/llvm/late.h"
#include "compiler/llvm/target.h"
#include "compiler/llvm/target_machine.h"
#include "compiler/llvm/wide.h"
#include "runtime/thread/thread.h"

#include <backend_sources.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>

typedef struct {
  const char *optimize, *clean_up;
  LLVMCodeGenOptLevel level;
} Pipeline;

#define COMBINE "instcombine<no-verify-fixpoint>"

static const Pipeline PIPELINES[] = {
    [EFFORT_NONE] = {"function(sroa)", "function(dce)", LLVMCodeGenLevelNone},
    [EFFORT_SIZE] = {"function(sroa,early-cse,simplifycfg)", "function(early-cse," COMBINE ")", LLVMCodeGenLevelLess},
    [EFFORT_PLAIN] = {"function(sroa,early-cse,simplifycfg)", "function(early-cse," COMBINE ")", LLVMCodeGenLevelLess},
    [EFFORT_LIBRARY] = {"default<O2>", "function(early-cse," COMBINE ",simplifycfg)", LLVMCodeGenLevelDefault},
    [EFFORT_SPEED] = {"default<O2>", "function(early-cse," COMBINE ",simplifycfg)", LLVMCodeGenLevelDefault},
};

void backend_start(void) {
  target_machine_start();
  late_bodies();
}

CacheKey backend_version(void) {
  unsigned facts[] = {0,
                      0,
                      0,
                      offsetof(Class, state),
                      offsetof(Class, primitive),
                      offsetof(Class, display),
                      offsetof(Class, itable),
                      offsetof(Class, element),
                      offsetof(Class, flags),
                      offsetof(Class, vtable),
                      CLASS_INITIALIZED,
                      CLASS_HAS_FINALIZER,
                      DISPLAY_SIZE,
                      ITABLE_HASH_SHIFT,
                      offsetof(Thread, entry_limit),
                      offsetof(Thread, exception),
                      offsetof(Thread, java_thread)};
  LLVMGetVersion(&facts[0], &facts[1], &facts[2]);
  CacheKey key = cache_key_add_text(cache_key_add((CacheKey){0}, facts, sizeof facts), late_bodies());
  return cache_key_add_text(cache_key_add_text(key, BACKEND_SOURCES_HASH), target_machine_description());
}

static void run_passes(LLVMModuleRef module, LLVMTargetMachineRef machine, Effort effort, const char *passes) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMPassBuilderOptionsSetLoopVectorization(options, true);
  LLVMPassBuilderOptionsSetLoopInterleaving(options, true);
  LLVMPassBuilderOptionsSetSLPVectorization(options, effort == EFFORT_SPEED);
  LLVMPassBuilderOptionsSetLoopUnrolling(options, effort == EFFORT_SPEED);
  LLVMPassBuilderOptionsSetCallGraphProfile(options, false);
  LLVMErrorRef error = LLVMRunPasses(module, passes, machine, options);
  if (error) fatal("%s", LLVMGetErrorMessage(error));
  LLVMDisposePassBuilderOptions(options);
}

static LLVMModuleRef module_new(LLVMContextRef context, LLVMTargetMachineRef machine) {
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("java", context);
  LLVMTargetDataRef data = LLVMCreateTargetDataLayout(machine);
  char *layout = LLVMCopyStringRepOfTargetData(data);
  char *triple = LLVMGetTargetMachineTriple(machine);
  char with_references[256];
  snprintf(with_references, sizeof with_references, "%s-ni:%d", layout, HEAP_SPACE);
  LLVMSetDataLayout(module, with_references);
  LLVMSetTarget(module, triple);
  LLVMDisposeMessage(triple);
  LLVMDisposeMessage(layout);
  LLVMDisposeTargetData(data);
  return module;
}

// A table that the optimiser made of a switch is copied with the function that uses it, so it needs its own section.
static void separate_tables(LLVMModuleRef module) {
  unsigned count = 0;
  for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global)) {
    char section[32];
    snprintf(section, sizeof section, ".rodata.table%u", count++);
    if (!LLVMIsDeclaration(global)) LLVMSetSection(global, section);
  }
}

static void print_module(LLVMModuleRef module) {
  char *text = LLVMPrintModuleToString(module);
  fputs(text, stdout);
  LLVMDisposeMessage(text);
}

static LLVMMemoryBufferRef generate(LLVMModuleRef module, LLVMTargetMachineRef machine, LLVMCodeGenFileType type) {
  LLVMMemoryBufferRef output = NULL;
  char *error = NULL;
  if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, type, &error, &output)) fatal("%s", error);
  return output;
}

static void print_assembly(LLVMModuleRef module, LLVMTargetMachineRef machine) {
  LLVMModuleRef copy = LLVMCloneModule(module);
  LLVMMemoryBufferRef text = generate(copy, machine, LLVMAssemblyFile);
  fwrite(LLVMGetBufferStart(text), 1, LLVMGetBufferSize(text), stdout);
  LLVMDisposeMemoryBuffer(text);
  LLVMDisposeModule(copy);
}

void backend_compile(CodeRequest *requests, uint32_t count, Effort effort, bool verify) {
  const Pipeline *pipeline = &PIPELINES[effort];
  LLVMContextRef context = LLVMContextCreate();
  LLVMTargetMachineRef machine = target_machine_new(pipeline->level);
  LLVMModuleRef module = module_new(context, machine);
  Emitter emitter = emitter_new(module, effort);
  for (uint32_t i = 0; i < count; i++) {
    emit_function(&emitter, requests[i].function, function_number(i, false));
    if (effort > EFFORT_PLAIN && target_cpu.wide_name)
      wide_version_add(&emitter, requests[i].function, function_number(i, true));
  }
  if (verify) LLVMVerifyModule(module, LLVMAbortProcessAction, NULL);
  run_passes(module, machine, effort, pipeline->optimize);
  wide_versions_prune(module);
  separate_tables(module);
  late_link_bodies(&emitter);
  run_passes(module, machine, effort, "always-inline,rewrite-statepoints-for-gc");
  if (verify) run_passes(module, machine, effort, "function(verify<safepoint-ir>)");
  late_narrow_references(&emitter);
  run_passes(module, machine, effort, pipeline->clean_up);
  late_adapt_to_target(&emitter);
  if (requests[0].print_llvm) print_module(module);
  if (requests[0].print_asm) print_assembly(module, machine);
  LLVMMemoryBufferRef object = generate(module, machine, LLVMObjectFile);
  extract_code((Bytes){(const uint8_t *)LLVMGetBufferStart(object), LLVMGetBufferSize(object)}, requests, count);
  LLVMDisposeMemoryBuffer(object);
  LLVMDisposeBuilder(emitter.builder);
  LLVMDisposeModule(module);
  LLVMDisposeTargetMachine(machine);
  LLVMContextDispose(context);
}
