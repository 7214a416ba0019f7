// When native code crashes, says where, and prints the Java stack that called it.
#pragma once

// Called before the first foreign code is loaded. It takes only the signals that nobody else has taken.
void crash_reports_start(void);
