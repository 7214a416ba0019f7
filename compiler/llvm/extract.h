// Takes the object file of a batch apart, into one MachineCode for each function.
#pragma once

#include "compiler/llvm/backend.h"
#include "runtime/base/buffer.h"

// The functions "f<number>" answer the requests. Only some have a wide version.
static inline uint32_t function_number(uint32_t request, bool is_wide) { return 2 * request + is_wide; }

void extract_code(Bytes object, CodeRequest *requests, uint32_t count);

// What LLVM says of one function's calls.
typedef struct {
  const uint8_t *records; // In the stack map section.
  uint64_t record_count, frame_size;
  const uint8_t *handlers; // Its exception table, or null.
} CallRecords;

// The id of the record that is no call, but has the address and the count of the locals that a debugger sees.
#define LOCALS_RECORD INT64_MAX

// The record after this one.
const uint8_t *call_record_skip(const uint8_t *record);

// Appends a CodeSite for each record, and its shape. The function starts `start` bytes into its MachineCode.
// Returns its `locals_slot`.
int32_t extract_sites(const CallRecords *calls, uint32_t start, Buffer *sites, Buffer *shapes);
