// Chooses the methods that are likely to run, by rapid type analysis over the edges of compiled units.
// Missing a method costs only speed: it is interpreted.
#pragma once

#include "compiler/input/inputs.h"
#include "compiler/reach/unit.h"

typedef struct Reach Reach;

// Starts from the main class, the hints, and what C code calls.
Reach *reach_new(const BuildOptions *options, const Inputs *inputs);

// Each method once, in a fixed order. Null when none is left for now.
Method *reach_next(Reach *reach);
// How many have been found, those that wait included.
uint32_t reach_count(const Reach *reach);

void reach_follow(Reach *reach, const Unit *unit);
// A method that something calls which the compiler cannot see.
void reach_root(Reach *reach, Method *method);
void reach_instantiate(Reach *reach, Class *class);
