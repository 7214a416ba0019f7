// What profiles say of methods. They are the user's, if there are any, and otherwise the library's own general one.
// A profile guides guesses and effort, and proves nothing.
#pragma once

#include "compiler/driver/build_options.h"
#include "compiler/driver/cache.h"
#include "runtime/class/class.h"

typedef struct {
  double count;
  const char *class_name; // Of a receiver; null for the other receivers, and for the ways of a branch.
} Tally;

typedef struct {
  VECTOR(Tally) tallies;
  double total;
} SiteProfile;

typedef struct {
  double entries;
  double share;        // Of all that was counted in its profile.
  bool is_general;     // From the library's profile, which was taken from other programs.
  SiteProfile **sites; // By bci. Null if the method has changed since, or ran interpreted.
} MethodProfile;

// Ends the build on a profile that it cannot read.
void profiles_load(const BuildOptions *options);
// Of all that profiles_load was told and read.
CacheKey profiles_key(void);

bool profiles_are_recorded(void); // By the binary that is being built.
bool profiles_are_given(void);
// The sum of all that the user's profiles counted.
double profiles_total(void);
// Shows the methods that ran, by the user's profiles, in the order of the files.
void profiles_each_method(void (*visit)(Method *method, void *context), void *context);

// Null where nothing is known.
const MethodProfile *profile_of(Method *method);
const SiteProfile *profile_site(Method *method, uint32_t bci);
Class *profile_class(const char *name);
