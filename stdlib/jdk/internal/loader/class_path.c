// The loaders of the image have no class path objects, and most programs never need one: the VM finds their
// classes itself. Every use of such an object asks hasClassPath first, which is where it is made.
#include "runtime/class/native.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "runtime/stack/records.h"
#include "runtime/vm/image.h"
#include "runtime/vm/options.h"

#include <ctype.h>
#include <string.h>

#define LOADER "jdk/internal/loader/BuiltinClassLoader"
#define ENUMERATION "Ljava/util/Enumeration;"

// The loader is in the image, so it does not move.
static bool open_class_path(Object *loader, const char *property, bool is_boot) {
  Object *key = string_new(property);
  Object *paths =
      call_java(METHOD("jdk/internal/misc/VM", "getSavedProperty", "(Ljava/lang/String;)Ljava/lang/String;"), key).l;
  if (!paths || !string_length(paths)) return false;
  Object *class_path =
      new_object(METHOD("jdk/internal/loader/URLClassPath", "<init>", "(Ljava/lang/String;Z)V"), paths, is_boot);
  Ref *slot = &FIELD_AT(Ref, loader, FIELD(LOADER, "ucp")), none = 0;
  __atomic_compare_exchange_n(slot, &none, ref_encode(class_path), false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  *card_of(slot) = CARD_DIRTY;
  return true;
}

static jboolean has_class_path(Object *loader) {
  if (get_ref(loader, FIELD(LOADER, "ucp"))) return true;
  if (!vm_image) return false;
  if (ref_encode(loader) == vm_roots.loaders[LOADER_APP]) return open_class_path(loader, "java.class.path", false);
  return ref_encode(loader) != vm_roots.loaders[LOADER_PLATFORM] &&
         open_class_path(loader, "jdk.boot.class.path.append", true);
}

NATIVE(LOADER, "hasClassPath", "()Z", has_class_path, NATIVE_REPLACES);

// The library looks for providers of many services that few programs have, and the archive knows without opening a jar.
static bool is_absent_service(const Object *loader, const Object *name) {
  if (get_ref(loader, FIELD(LOADER, "ucp")) || !name) return false;
  if (options_find_property("java.class.path=")) return false;
  SCOPED_ARENA(arena);
  const char *text = string_to_utf8(&arena, name);
  if (strncmp(text, SERVICES_FOLDER, strlen(SERVICES_FOLDER)) != 0) return false;
  // Any other name could be another spelling of a file's.
  const char *service = text + strlen(SERVICES_FOLDER);
  for (const char *at = service; *at; at++)
    if (!isalnum((unsigned char)*at) && !strchr("._$", *at)) return false;
  return isalpha((unsigned char)*service) && !archive_has_service_file(text);
}

static Object *find_resources(Object *loader, Object *name) {
  ROOT(loader);
  ROOT(name);
  if (is_absent_service(loader, name) || !has_class_path(loader))
    return call_java(METHOD("java/util/Collections", "emptyEnumeration", "()" ENUMERATION)).l;
  const Known *find = METHOD("jdk/internal/loader/URLClassPath", "findResources", "(Ljava/lang/String;)" ENUMERATION);
  return call_java(find, get_ref(loader, FIELD(LOADER, "ucp")), name).l;
}

NATIVE(LOADER, "findResourcesOnClassPath", "(Ljava/lang/String;)" ENUMERATION, find_resources, NATIVE_REPLACES);

REPLACE("jdk/internal/loader/URLClassPath$JarLoader", "tryResolveFile",
        "(Ljava/net/URL;Ljava/lang/String;)Ljava/net/URL;", "jdk/internal/loader/ClassPathReferences");
