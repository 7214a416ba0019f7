// Writes the table that runtime/stack/sites.h reads.
#pragma once

#include "compiler/image/image_writer.h"
#include "compiler/reach/unit.h"

typedef struct SiteTableBuilder SiteTableBuilder;

// The image is laid out.
SiteTableBuilder *sites_new(const ImageWriter *image);
// In the order of the code.
void sites_add(SiteTableBuilder *builder, const Unit *unit, uint32_t offset);
void sites_write(SiteTableBuilder *builder, ObjectFile *file, ObjectSymbol code, uint32_t code_size);
