// Shows how far a build is, on standard output: as a bar on a terminal, and as a line for each stage elsewhere.
// Only the main thread calls these.
#pragma once

#include "compiler/driver/build_options.h"

typedef enum { STAGE_SOURCE, STAGE_INPUTS, STAGE_BASE_HEAP, STAGE_COMPILE, STAGE_IMAGE, STAGE_LINK, STAGE_DONE } Stage;

void progress_start(const BuildOptions *options);
// Ends the stage before it.
void progress_enter(Stage stage);
// Within STAGE_COMPILE. More methods are found as it goes.
void progress_count(uint32_t compiled, uint32_t found);
// Takes the bar off the screen, so that a message can be printed.
void progress_clear(void);
double progress_seconds(void);

// The text in a colour or weight, given as SGR parameters, if the descriptor is a terminal and NO_COLOR is not set.
const char *styled(int descriptor, const char *style, const char *text);
