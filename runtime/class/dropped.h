// The error of a program that needs a part of the JDK which its executable was built without.
#pragma once

// Takes a class's internal name, or a resource's path.
_Noreturn void throw_dropped(const char *name);
