// The certificates that the system trusts, on the machine where the program runs.
#pragma once

#include "runtime/base/base.h"

// A Java key store, which the program sees as lib/security/cacerts. It is read once, and is empty if the system has
// no certificates. Never collects or throws.
Bytes system_trust_store(void);
