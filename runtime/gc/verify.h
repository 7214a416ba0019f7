// The heap verifier, for -XX:+VerifyHeap.
#pragma once

// At a safepoint, outside a collection: checks every reachable object, and the cards and the map of the old space.
// Aborts, naming `when` and the culprit, if anything is wrong.
void verify_heap(const char *when);
