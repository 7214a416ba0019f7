// Checks seals and signatures at build time, so that a binary whose jars are in order never has to.
#pragma once

#include "compiler/driver/build_options.h"

// Of these classes, returns those of each package in which the loader would refuse one, and warns of it. Ends the
// build if that keeps the main class from loading. Needs the archive open, and the VM not yet booted.
TextList jar_checks_run(const TextList *guarded);
