// Copies classes and objects from the compiler's VM into the image. The functions are called in the order given here.
#pragma once

#include "compiler/image/object_file.h"
#include "runtime/class/class.h"

// The section that the linker must put at IMAGE_ADDRESS.
#define IMAGE_SECTION ".image"

typedef struct ImageWriter ImageWriter;

// Starts with the base heap and with every class that C code names.
ImageWriter *image_writer_new(void);
// Starts with the VM's roots alone. What it is given later, it takes in the state that `whole` has, if that has it.
// A class of `whole` must be added unless the binary cannot load it: its initialiser must not run again.
ImageWriter *image_writer_subset(const ImageWriter *whole);
// Null unless the image is a subset.
const ImageWriter *image_whole(const ImageWriter *image);

// These add all that their argument refers to, at once. Adding something again is cheap.
void image_add_class(ImageWriter *image, Class *class);
void image_add_object(ImageWriter *image, Object *object);

// While this is on, what is added, for the first time or again, is placed with the rest of what start-up reads.
void image_gather_early(ImageWriter *image, bool on);

// Makes the binary check seals and signatures when it loads classes.
void image_check_class_path(ImageWriter *image);

// The classes that have an instance in the image so far, in order of discovery. Null after the last.
Class *image_instantiated_class(const ImageWriter *image, uint32_t index);

// All its classes, likewise.
Class *image_class_at(const ImageWriter *image, uint32_t index);
bool image_class_is_initialized(const ImageWriter *image, const Class *class);

// The method's machine code starts this far into the code section. Adds its class.
void image_set_code(ImageWriter *image, Method *method, uint32_t offset);

// Gives everything its address. Nothing is added afterwards.
void image_lay_out(ImageWriter *image);
LowAddress image_class_address(const ImageWriter *image, const Class *class);
LowAddress image_object_address(const ImageWriter *image, const Object *object);

void image_write(ImageWriter *image, ObjectFile *file, ObjectSymbol code_section);
