// The main section of a jar's manifest. The library reads the rest at run time, from the embedded jar.
#pragma once

#include "compiler/driver/build_options.h"

typedef struct {
  TextList lines;        // "Name: value", with continuation lines joined.
  bool has_unended_line; // `java` ignores a last line that has no line end.
} Manifest;

// Returns null, or what is wrong with the text.
const char *manifest_parse(Manifest *manifest, Bytes text);
// The last value of an attribute, without blanks at its ends, or null. Names ignore case.
const char *manifest_value(const Manifest *manifest, const char *name);
// The blank-separated words of an attribute.
TextList manifest_words(const Manifest *manifest, const char *name);
