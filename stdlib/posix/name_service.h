// The sources from which the C library takes hosts, users and groups.
#pragma once

// Call this before any such look-up.
void name_service_prepare(void);
