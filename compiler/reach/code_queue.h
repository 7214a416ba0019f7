// Gathers functions into batches and runs the back end on them, on as many threads as the build may use.
#pragma once

#include "compiler/reach/unit.h"

typedef struct CodeQueue CodeQueue;

CodeQueue *code_queue_new(const BuildOptions *options);
// Takes over the function, and sets the unit's code by the time that code_queue_finish returns.
void code_queue_add(CodeQueue *queue, Unit *unit, Function *function, Effort effort);
void code_queue_finish(CodeQueue *queue);
