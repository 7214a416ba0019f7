// Keeps units between builds, in one cache entry for each class.
// A unit is reused whole if its context is the same: the compiler, its options, the JDK and, for a method of the
// application, the application. Otherwise the method is optimised again, and only if its IR differs does LLVM run.
#pragma once

#include "compiler/input/inputs.h"
#include "compiler/reach/unit.h"

typedef struct UnitCache UnitCache;

UnitCache *unit_cache_new(const BuildOptions *options, const Inputs *inputs);

// Fills the unit, whose method is set, if the cache has it.
bool unit_cache_find(UnitCache *cache, Unit *unit);
// Sets the code of a described unit, if the cache has code for the same IR.
bool unit_cache_find_code(UnitCache *cache, Unit *unit);

// The unit must be complete by the time of unit_cache_save.
void unit_cache_add(UnitCache *cache, const Unit *unit);
void unit_cache_save(UnitCache *cache);
