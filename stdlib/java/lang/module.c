// The natives through which the library tells the VM about modules.
#include "runtime/class/module.h"

#include "runtime/class/names.h"
#include "runtime/heap/strings.h"
#include "stdlib/posix/calls.h"

#define OWNER "java/lang/Module"
#define MODULE_TYPE "L" OWNER ";"
#define CATALOG "jdk/internal/module/ServicesCatalog"
#define ARCHIVED_SERVICES "jdk/internal/module/ArchivedServices"

static void define(Object *module, jboolean is_open, Object *, Object *, RefArray *packages) {
  module_define(module, is_open, packages);
}

static void add_exports_to_all_unnamed(Object *from, Object *package) { module_add_exports(from, package, NULL); }

NATIVE(OWNER, "defineModule0", "(" MODULE_TYPE "Z" STRING_TYPE STRING_TYPE "[Ljava/lang/Object;)V", define, 0);
NATIVE(OWNER, "addReads0", "(" MODULE_TYPE MODULE_TYPE ")V", module_add_reads, 0);
NATIVE(OWNER, "addExports0", "(" MODULE_TYPE STRING_TYPE MODULE_TYPE ")V", module_add_exports, 0);
NATIVE(OWNER, "addExportsToAll0", "(" MODULE_TYPE STRING_TYPE ")V", module_add_exports_to_all, 0);
NATIVE(OWNER, "addExportsToAllUnnamed0", "(" MODULE_TYPE STRING_TYPE ")V", add_exports_to_all_unnamed, 0);

static Object *registered_services(Object *catalog) { return get_ref(catalog, FIELD(CATALOG, "map")); }

static jboolean is_left_out(Object *class_name) {
  SCOPED_ARENA(arena);
  return archive_omitted_module(slashed_name(&arena, string_to_utf8(&arena, class_name))) != NULL;
}

NATIVE(ARCHIVED_SERVICES, "registered", "(L" CATALOG ";)Ljava/util/Map;", registered_services, NATIVE_LEAF);
NATIVE(ARCHIVED_SERVICES, "isLeftOut", "(" STRING_TYPE ")Z", is_left_out, 0);
REPLACE(CATALOG, "findServices", "(" STRING_TYPE ")Ljava/util/List;", ARCHIVED_SERVICES);
