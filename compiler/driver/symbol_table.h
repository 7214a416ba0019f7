// Shortens the symbol table of a linked binary to what a profiler or debugger shows.
#pragma once

// Drops the symbols of private data and of the natives' bindings, and stores equal names once.
void symbol_table_prune(int binary);
