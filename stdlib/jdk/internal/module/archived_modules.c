// Serves the class files and resources of the JDK's modules from the archive, in place of lib/modules.
#include "runtime/class/dropped.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/strings.h"
#include "runtime/interp/call.h"
#include "stdlib/posix/calls.h"
#include "stdlib/posix/text.h"

#define OWNER "jdk/internal/module/ArchivedModules"
#define FINDERS "jdk/internal/module/SystemModuleFinders"
// The anonymous class that a system module's reference asks for a reader.
#define READER_SUPPLIER FINDERS "$1"

static ArchiveEntry find(const Object *module, const Object *name) {
  SCOPED_ARENA(arena);
  ArchiveEntry entry = archive_find_resource(string_to_utf8(&arena, module), string_to_utf8(&arena, name));
  if (entry && archive_has_dropped(entry)) throw_dropped(archive_name(&arena, entry));
  return entry;
}

static jlong size(Object *module, Object *name) {
  ArchiveEntry entry = find(module, name);
  return entry ? (jlong)archive_size(entry) : -1;
}

static ByteArray *content(Object *module, Object *name) {
  ArchiveEntry entry = find(module, name);
  if (!entry) return NULL;
  SCOPED_ARENA(arena);
  Bytes bytes = archive_read_resource(&arena, entry);
  return byte_array_new(bytes.data, bytes.size);
}

static RefArray *names(Object *module_name) {
  SCOPED_ARENA(arena);
  const char *module = string_to_utf8(&arena, module_name);
  jint count = 0;
  ArchiveEntry entry = ARCHIVE_NONE;
  while ((entry = archive_next_resource(module, entry))) count++;
  RefArray *array = heap_new_array(CLASS("[Ljava/lang/String;"), count);
  ROOT(array);
  for (jint i = 0; (entry = archive_next_resource(module, entry)); i++) {
    Object *name = string_new(archive_name(&arena, entry));
    array_set(array, i, name);
  }
  return array;
}

static Object *new_reader(Object *supplier) {
  return new_object(METHOD(OWNER "$Reader", "<init>", "(" STRING_TYPE ")V"),
                    get_ref(supplier, FIELD(READER_SUPPLIER, "val$mn")));
}

// The VM has no image mapped to share, so the reader of a real JDK's image maps the file itself.
static Object *shared_image_map(Object *) { return NULL; }

NATIVE(OWNER, "size", "(" STRING_TYPE STRING_TYPE ")J", size, 0);
NATIVE(OWNER, "content", "(" STRING_TYPE STRING_TYPE ")[B", content, 0);
NATIVE(OWNER, "names", "(" STRING_TYPE ")[" STRING_TYPE, names, 0);
NATIVE(READER_SUPPLIER, "get", "()Ljava/lang/module/ModuleReader;", new_reader, NATIVE_REPLACES);
NATIVE("jdk/internal/jimage/NativeImageBuffer", "getNativeMap", "(" STRING_TYPE ")Ljava/nio/ByteBuffer;",
       shared_image_map, NATIVE_LEAF);
REPLACE(FINDERS, "ofSystem", "()Ljava/lang/module/ModuleFinder;", OWNER);
REPLACE("sun/net/www/protocol/jrt/Handler", "openConnection", "(Ljava/net/URL;)Ljava/net/URLConnection;",
        "sun/net/www/protocol/jrt/ArchiveConnection");
REPLACE("jdk/internal/jrtfs/SystemImage", "open", "()Ljdk/internal/jrtfs/SystemImage;",
        "jdk/internal/jrtfs/ArchiveImage");
REPLACE("jdk/internal/jrtfs/JrtFileSystemProvider", "newJrtFsLoader", "(Ljava/nio/file/Path;)Ljava/net/URLClassLoader;",
        "jdk/internal/jrtfs/JrtLoaders");
REPLACE("jdk/internal/module/ModuleReferences", "newExplodedModule",
        "(Ljdk/internal/module/ModuleInfo$Attributes;Ljdk/internal/module/ModulePatcher;Ljava/nio/file/Path;)"
        "Ljava/lang/module/ModuleReference;",
        "jdk/internal/module/ExplodedModules");
