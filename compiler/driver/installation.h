// The files that are installed with the compiler, in ../lib/jaotc-c as seen from its executable:
// runtime.o, stdlib's Java classes under classes/, and stdlib's data files.
#pragma once

// The result lasts for the life of the process. The file need not exist.
const char *installation_path(const char *name);
