#include "compiler/driver/native_image.h"

#include "compiler/driver/files.h"

#include <fnmatch.h>
#include <stdlib.h>

typedef enum { REPLACE, REPLACE_PREFIX, DROP, DROP_WITH_VALUE, DROP_WITH_TWO_VALUES, WARN, REFUSE } Treatment;

// The first rule that matches applies. `text` is our spelling, or the reason.
static const struct {
  const char *pattern;
  Treatment treatment;
  const char *text;
} rules[] = {
    {"-Ob", REPLACE, "-O1"},
    {"--silent", REPLACE, "--quiet"},
    {"-march=compatibility", REPLACE, "-march=x86-64-v2"},
    {"--pgo", REPLACE, "--pgo=default.jprof"},
    {"--emit=build-report", REPLACE, "--report=build-report.html"},
    {"--parallelism=*", REPLACE_PREFIX, "-j"},
    {"-H:Class=*", REPLACE_PREFIX, ""},
    {"-R:MaxHeapSize=*", REPLACE_PREFIX, "-Xmx"},
    {"-R:MinHeapSize=*", REPLACE_PREFIX, "-Xms"},
    {"-R:MaxNewSize=*", REPLACE_PREFIX, "-Xmn"},
    {"-R:StackSize=*", REPLACE_PREFIX, "-Xss"},
    {"-R:MaximumHeapSizePercent=*", REPLACE_PREFIX, "-XX:MaxRAMPercentage="},
    {"--shared", REFUSE, "only executables can be built"},
    {"--features=*", WARN, "features are not run"},
    {"--gc=G1", WARN, "the default collector is used"},
    {"--libc=musl", WARN, "glibc is used"},
    {"-R:*", WARN, "there is no such setting"},
    {"--exclude-config", DROP_WITH_TWO_VALUES, NULL},
    {"--configurations-path", DROP_WITH_VALUE, NULL},
    {"-H:*", DROP, NULL},
    {"-J-*", DROP, NULL},
    {"--@(no|auto|force)-fallback", DROP, NULL},
    {"--@(initialize-at-build-time|initialize-at-run-time|link-at-build-time|link-at-build-time-paths)?(=*)", DROP,
     NULL},
    {"--enable-@(http|https|url-protocols=*|all-security-services|monitoring?(=*)|sbom?(=*))", DROP, NULL},
    {"--@(allow-incomplete-classpath|report-unsupported-elements-at-runtime|install-exit-handlers)", DROP, NULL},
    {"--@(no-server|static-nolibc|libc=glibc|strict-image-heap|native-image-info|diagnostics-mode)", DROP, NULL},
    {"--@(exact-reachability-metadata|future-defaults|color|trace-class-initialization)?(=*)", DROP, NULL},
};

// Appends what stands for the argument. Returns how many of those after it go with it.
static unsigned translate(TextList *result, const char *argument) {
  for (size_t i = 0; i < COUNT_OF(rules); i++) {
    if (fnmatch(rules[i].pattern, argument, FNM_EXTMATCH) != 0) continue;
    const char *text = rules[i].text;
    switch (rules[i].treatment) {
    case REPLACE: VECTOR_PUSH(result, text); return 0;
    case REPLACE_PREFIX: VECTOR_PUSH(result, lasting_format("%s%s", text, strchr(argument, '=') + 1)); return 0;
    case DROP: return 0;
    case DROP_WITH_VALUE: return 1;
    case DROP_WITH_TWO_VALUES: return 2;
    case WARN: build_warning("%s has no effect: %s", argument, text); return 0;
    case REFUSE: build_error("%s: %s", argument, text);
    }
  }
  VECTOR_PUSH(result, argument);
  return 0;
}

TextList native_image_translate(TextList arguments) {
  TextList result = {0};
  for (uint32_t i = 0; i < arguments.count; i++) {
    const char *argument = arguments.items[i], *next = i + 1 < arguments.count ? arguments.items[i + 1] : NULL;
    bool takes_next = next && *next != '-' && (strcmp(argument, "--pgo") == 0 || strcmp(argument, "--emit") == 0);
    if (takes_next && !text_ends_with(next, ".jar")) argument = lasting_format("%s=%s", argument, arguments.items[++i]);
    if (text_after(argument, "-H:Name=")) {
      VECTOR_PUSH(&result, "-o");
      VECTOR_PUSH(&result, text_after(argument, "-H:Name="));
    } else if (text_after(argument, "-H:Path=")) {
      VECTOR_PUSH(&result, lasting_format("--output-folder=%s", text_after(argument, "-H:Path=")));
    } else {
      i += translate(&result, argument);
    }
  }
  free(arguments.items);
  return result;
}
