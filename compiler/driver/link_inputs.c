// Another target than the host has a folder in the installation, with its runtime.o and a sysroot of Debian's packages.
#include "compiler/driver/link_inputs.h"

#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"
#include "compiler/llvm/target.h"

#include <glob.h>
#include <toolchain.h>
#include <unistd.h>

// Where distributions keep libraries: Debian's folders, then Fedora's, then those of Yocto and Buildroot.
static TextList library_folders(const char *sysroot) {
  TextList folders = {0};
  APPEND(&folders, lasting_format("%s/usr/lib/%s", sysroot, build_target->name),
         lasting_format("%s/lib/%s", sysroot, build_target->name), lasting_format("%s/usr/lib64", sysroot),
         lasting_format("%s/lib64", sysroot), lasting_format("%s/usr/lib", sysroot), lasting_format("%s/lib", sysroot));
  return folders;
}

static const char *library_file(const char *sysroot, const char *name) {
  TextList folders = library_folders(sysroot);
  VECTOR_EACH (folder, &folders) {
    const char *path = lasting_format("%s/%s", *folder, name);
    if (access(path, R_OK) == 0) return path;
  }
  build_error("the sysroot %s has no %s for %s; it needs the C library's development files (libc6-dev on Debian)",
              sysroot, name, build_target->name);
}

// A board seldom has a compiler, so GCC's files never come from --sysroot.
static const char *gcc_folder(const char *own_root) {
  glob_t found;
  if (glob(lasting_format("%s/usr/lib/gcc/*/*/libgcc.a", own_root), 0, NULL, &found) != 0)
    build_error("there is no libgcc.a under %s/usr/lib/gcc", own_root);
  size_t chosen = 0;
  for (size_t i = 0; i < found.gl_pathc; i++)
    if (strstr(found.gl_pathv[i] + strlen(own_root), build_target->name)) chosen = i;
  const char *path = found.gl_pathv[chosen];
  const char *folder = lasting_format("%.*s", (int)(strrchr(path, '/') - path), path);
  globfree(&found);
  return folder;
}

static void add_from_sysroot(TextList *arguments, const BuildOptions *options, const char *runtime,
                             const char *object) {
  const char *own_root = target_is_host() ? "" : installation_path(lasting_format("%s/sysroot", build_target->name));
  const char *root = options->sysroot ?: own_root;
  const char *gcc = gcc_folder(own_root);
  bool is_static = options->static_link;
  APPEND(arguments, lasting_format("--sysroot=%s", root), "--eh-frame-hdr", "--hash-style=gnu",
         is_static ? "-static" : lasting_format("--dynamic-linker=%s", build_target->dynamic_linker));
  TextList folders = library_folders(root);
  VECTOR_EACH (folder, &folders) APPEND(arguments, "-L", *folder);
  APPEND(arguments, library_file(root, "crt1.o"), library_file(root, "crti.o"),
         lasting_format("%s/%s", gcc, is_static ? "crtbeginT.o" : "crtbegin.o"), runtime, object, "-lm",
         library_file(root, is_static ? "libc.a" : "libc.so"), lasting_format("%s/libgcc.a", gcc),
         lasting_format("%s/libgcc_eh.a", gcc), lasting_format("%s/crtend.o", gcc), library_file(root, "crtn.o"));
}

const char *link_runtime_path(void) {
  if (target_is_host()) return installation_path("runtime.o");
  const char *path = installation_path(lasting_format("%s/runtime.o", build_target->name));
  if (access(path, R_OK) != 0)
    build_error("the target %s is not installed; in jaotc-c's source folder, run: ./dev build --target %s",
                build_target->name, build_target->name);
  return path;
}

TextList link_inputs(const BuildOptions *options, const char *runtime, const char *object) {
  TextList arguments = {0};
  APPEND(&arguments, LINKER_PATH, "--as-needed");
  if (options->sysroot || !target_is_host())
    add_from_sysroot(&arguments, options, runtime, object);
  else if (options->static_link)
    APPEND(&arguments, LINK_STATIC_BEFORE, runtime, object, LINK_STATIC_AFTER);
  else
    APPEND(&arguments, LINK_DYNAMIC_BEFORE, runtime, object, LINK_DYNAMIC_AFTER);
  return arguments;
}
