// Guesses which of the application's methods reflection will call, and makes them roots.
#pragma once

#include "compiler/reach/reach.h"

// Tells of a class of the application, so that a string can name it.
void reflection_add_class(Class *class);

// These do nothing for null and for a class of the library.
void reflection_on_class(Reach *reach, Class *class);
void reflection_on_instance(Reach *reach, Class *class);
void reflection_on_string(Reach *reach, const char *text);

// A listing with a path is followed once a string names its file, or there is code in its package or one above that.
void reflection_add_listing(Reach *reach, const Listing *listing);
// A method of this class of the application is reached.
void reflection_on_code(Reach *reach, const Class *class);
