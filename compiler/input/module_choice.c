// A module is included if the application names it or one of its packages, if an included module requires it, or if it
// provides a service that is in demand. java.base can use nearly every module, so its services are in demand only when
// the application shows that it looks them up.
#include "compiler/input/module_choice.h"

#include "compiler/driver/files.h"
#include "compiler/input/tool_lookups.h"

#include <fnmatch.h>
#include <stdlib.h>

static const char *const always_included[] = {"java.base",      "java.logging", "jdk.charsets",
                                              "jdk.localedata", "jdk.zipfs",    "jdk.unsupported"};

// Windows, interactive tools and the flight recorder. They are included when named or required, and not otherwise.
static const char *const never_implied[] = {"java.desktop", "java.se",    "jdk.*.desktop", "jdk.editpad", "jdk.graal.*",
                                            "jdk.jconsole", "jdk.jshell", "jdk.jpackage",  "jdk.*.jfr"};

// A program that holds one of these can load code that we have not seen.
static const char *const defining_names[] = {"defineClass", "defineHiddenClass", "defineHiddenClassWithClassData",
                                             "java/net/URLClassLoader", "java/lang/module/ModuleFinder"};

// Names that lead to a service which their users need not name.
static const struct {
  const char *name, *service;
} service_clients[] = {
    {"java/security/Security", "java/security/Provider"},
    {"javax/security/sasl/Sasl", "java/security/Provider"},
    {"javax/tools/ToolProvider", "javax/tools/JavaCompiler"},
    {"javax.tools.ToolProvider", "javax/tools/JavaCompiler"},
    {"getSystemDocumentationTool", "javax/tools/DocumentationTool"},
    {"PKCS11", "java/security/Provider"},
    {"javax/security/auth/login/LoginContext", "javax/security/auth/spi/LoginModule"},
};

static const struct {
  const char *name, *module;
} tools[] = {{"jar", "jdk.jartool"}, {"javac", "jdk.compiler"}, {"javadoc", "jdk.javadoc"}, {"javap", "jdk.jdeps"},
             {"jdeps", "jdk.jdeps"}, {"jlink", "jdk.jlink"},    {"jmod", "jdk.jlink"}};

typedef struct {
  bool is_in_demand;
} Service;

struct ModuleChoice {
  Jdk *jdk;
  Map services; // Those that some module provides, by their names and the names of their clients.
  bool defines_classes;
};

static void demand(ModuleChoice *choice, const char *name) {
  Service *service = map_get(&choice->services, name);
  if (service) service->is_in_demand = true;
}

static void include(ModuleChoice *choice, JdkModule *module) {
  if (!module || module->is_included) return;
  module->is_included = true;
  VECTOR_EACH (name, &module->requires) include(choice, map_get(&choice->jdk->modules_by_name, *name));
  if (strcmp(module->name, "java.base") == 0) return;
  // Many libraries name a type of java.compiler, but few run a tool.
  VECTOR_EACH (name, &module->uses)
    if (!text_after(*name, "javax/tools/") && !text_after(*name, "com/sun/tools/doclint/")) demand(choice, *name);
}

static bool may_be_implied(const JdkModule *module) {
  for (size_t i = 0; i < COUNT_OF(never_implied); i++)
    if (fnmatch(never_implied[i], module->name, 0) == 0) return false;
  return true;
}

ModuleChoice *module_choice_new(Jdk *jdk) {
  ModuleChoice *choice = must_allocate(sizeof *choice);
  choice->jdk = jdk;
  VECTOR_EACH (module, &jdk->modules) {
    VECTOR_EACH (name, &(*module)->provides) map_put(&choice->services, *name, ARENA_NEW(&jdk->arena, Service, 1));
  }
  for (size_t i = 0; i < COUNT_OF(service_clients); i++)
    map_put(&choice->services, service_clients[i].name, map_get(&choice->services, service_clients[i].service));
  for (size_t i = 0; i < COUNT_OF(always_included); i++)
    include(choice, map_get(&jdk->modules_by_name, always_included[i]));
  return choice;
}

void module_choice_add_module(ModuleChoice *choice, const char *name) {
  if (strcmp(name, "ALL-SYSTEM") == 0 || strcmp(name, "ALL-DEFAULT") == 0) {
    VECTOR_EACH (module, &choice->jdk->modules) include(choice, *module);
    return;
  }
  JdkModule *module = map_get(&choice->jdk->modules_by_name, name);
  if (!module) build_error("--add-modules: the JDK has no module %s", name);
  include(choice, module);
}

// Descriptors and signatures have class names between an 'L' and a ';' or '<'.
static void add_types(ModuleChoice *choice, const char *text) {
  for (const char *name = text; (name = strchr(name, 'L'));) {
    size_t length = strcspn(++name, ";<");
    include(choice, jdk_module_of_class(choice->jdk, name, length));
    name += length;
  }
}

void module_choice_add_text(ModuleChoice *choice, const char *text) {
  if (strchr(text, ';')) {
    add_types(choice, text);
    return;
  }
  include(choice, jdk_module_of_class(choice->jdk, text, strlen(text)));
  include(choice, map_get(&choice->jdk->modules_by_name, text));
  demand(choice, text);
  for (size_t i = 0; i < COUNT_OF(defining_names); i++) choice->defines_classes |= strcmp(text, defining_names[i]) == 0;
}

static void add_tool(ModuleChoice *choice, const char *text) {
  for (size_t i = 0; i < COUNT_OF(tools); i++)
    if (strcmp(text, tools[i].name) == 0) include(choice, map_get(&choice->jdk->modules_by_name, tools[i].module));
}

void module_choice_add_class(ModuleChoice *choice, const ClassFile *file) {
  bool names_its_tools = tool_lookups_are_constant(file);
  for (uint16_t i = 1; i < file->constant_count; i++) {
    if (file->constants[i].tag != CONSTANT_UTF8) continue;
    const char *text = constant_utf8(file, i);
    if (names_its_tools) add_tool(choice, text);
    if (!names_its_tools || strcmp(text, TOOL_SERVICE) != 0) module_choice_add_text(choice, text);
  }
}

static bool provides_what_is_in_demand(const ModuleChoice *choice, const JdkModule *module) {
  VECTOR_EACH (name, &module->provides) {
    const Service *service = map_get(&choice->services, *name);
    if (service->is_in_demand) return true;
  }
  return false;
}

// javac's -Xdoclint lies in jdk.javadoc, most of whose bytes are the fonts and scripts for its pages.
static void add_doclint(ModuleChoice *choice) {
  const JdkModule *javac = map_get(&choice->jdk->modules_by_name, "jdk.compiler");
  JdkModule *javadoc = map_get(&choice->jdk->modules_by_name, "jdk.javadoc");
  if (!javac || !javac->is_included || !javadoc || javadoc->is_included) return;
  include(choice, javadoc);
  javadoc->only_helps_javac = true;
}

void module_choice_finish(ModuleChoice *choice) {
  for (bool changed = true; changed;) {
    changed = false;
    VECTOR_EACH (module, &choice->jdk->modules) {
      if ((*module)->is_included || !provides_what_is_in_demand(choice, *module) || !may_be_implied(*module)) continue;
      include(choice, *module);
      changed = true;
    }
  }
  // Code that we have not seen gets the standard API, but not the tools that stand behind it, such as javac.
  VECTOR_EACH (module, &choice->jdk->modules) {
    if (choice->defines_classes && text_after((*module)->name, "java.") && may_be_implied(*module))
      include(choice, *module);
  }
  add_doclint(choice);
  map_free(&choice->services);
  free(choice);
}
