// Writes class files into the streams of a block, as the decoder in runtime/archive reads them.
#pragma once

#include "compiler/pack/block_writer.h"

typedef struct {
  BlockWriter *writer;
  const ClassFile *file;
  Arena arena;
  const uint8_t *at;        // In the attribute in hand.
  const MemberInfo *method; // Likewise.
  const bool *keeps_code;   // By method, or null for all.
  int32_t line;
} Encoder;

// Whether the format can hold the class. Another one is stored as a file.
bool can_encode(const ClassFile *file);
// Begins an entry. A method whose code is not kept gets code that throws an error, which names --keep.
void encode_class(BlockWriter *writer, const ClassFile *file, const bool *keeps_code);

bool can_encode_code(const ClassFile *file, const Code *code);
void encode_code(Encoder *encoder);
void encode_dropped_code(Encoder *encoder);
