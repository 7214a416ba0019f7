// What the VM knows of modules: which one has each package, and what they read and export.
// It all lives in the Java heap, so the image carries it, and it runs no Java code.
#pragma once

#include "runtime/class/known.h"

// These never collect or throw.

// Null for a class of the boot loader until its module has been defined.
Object *class_module(const Class *class);
// The named module that has the package of a class of this name in this loader, or null.
Object *package_module(const Loader *loader, const char *class_name);
// Null for an unnamed module.
static inline Object *module_name(const Object *module) { return get_ref(module, FIELD("java/lang/Module", "name")); }
bool module_reads(const Object *from, const Object *to);
// Whether the class's module exports the class's package to `to`.
bool module_exports(const Class *class, const Object *to);
// Whether a built-in loader may define this class of the archive. It may not if the class's module is outside the boot
// layer, or if the class is on the class path and a module has its package.
bool modules_show_class(BuiltinLoader which, ArchiveEntry entry, const char *name);

// These may collect and throw. Package names are Strings with dots.

void module_define(Object *module, bool is_open, RefArray *packages);
// A null `to` stands for all unnamed modules.
void module_add_reads(Object *from, Object *to);
void module_add_exports(Object *from, Object *package, Object *to);
void module_add_exports_to_all(Object *from, Object *package);
