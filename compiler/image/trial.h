// A trial runs a class's initialiser in the compiler's VM, and passes if nobody could tell that from running it when
// Java says. It stops at the first thing that might differ, or that the program could notice:
// - reading state of other classes that can change, such as properties, or a field that is not final;
// - changing anything but the class's own statics and objects that the trial made;
// - needing a class that is not initialised in the image, or a native that is not known to be harmless;
// - making an exception, or taking much time or memory.
// The outcome depends only on the classes that it uses, not on which trials came before.
#pragma once

#include "compiler/image/keep_list.h"

// From here on all Java code is watched. The list must last.
void trials_start(const KeepList *list);

// For a linked class whose supertypes are initialised in the image. A failed trial leaves it uninitialised.
// `sources` gets the classes whose statics it took objects from.
bool trial_initialize(Class *class, ClassList *sources);

// Whether `test` holds for each class that initialising this one would initialise first.
bool trial_all_supertypes(Class *class, bool (*test)(Class *supertype));

// For an initialised enum: fills the cache that EnumSet and EnumMap would fill by reflection, and gives the constants
// their hashes. Does nothing for another class.
void trial_prepare_enum(Class *class);

// Gives the class's mirror an identity hash, if it has none, that depends only on its name.
void trial_hash_mirror(const Class *class);
