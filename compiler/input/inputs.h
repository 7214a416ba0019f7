// Reads the JDK and the application, and packs them into the archive.
#pragma once

#include "compiler/driver/build_options.h"
#include "compiler/driver/cache.h"
#include "compiler/input/jdk.h"
#include "compiler/input/listed_classes.h"

typedef struct {
  Bytes archive;
  Jdk *jdk;
  CacheKey library;             // Of the JDK, stdlib's Java classes and the boot layer, whatever the archive has.
  CacheKey application;         // Of the application's classes, and the choice of modules.
  TextList application_classes; // Internal names, in class path order, without those that an earlier one shadows.
  Listings listed_classes;      // See listed_classes.h.
  TextList guarded_classes, redefined_classes; // See late_classes.h.
} Inputs;

// Ends the build with one clear message on bad input.
Inputs inputs_read(const BuildOptions *options);
