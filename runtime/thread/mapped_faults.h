// An access to a mapped file fails if the file has shrunk, or if the disk is full. As under HotSpot, the thread goes
// on, and gets an InternalError a little later: when it next enters a method.
#pragma once

// Call before mapping a file.
void mapped_faults_watch(void);
// Undoes what was done to let the accesses complete. Call before unmapping one.
void mapped_faults_restore(void);
// For a thread that has `has_faulted` set, where it can throw.
_Noreturn void mapped_faults_throw(void);
