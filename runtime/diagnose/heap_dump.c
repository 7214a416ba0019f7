// An object's identifier is its four-byte reference, and a class's that of its mirror. Readers take a header for two
// identifiers, so the sizes that they work out are the true ones.
#include "runtime/diagnose/heap_dump.h"

#include "runtime/base/buffer.h"
#include "runtime/class/loader.h"
#include "runtime/classfile/descriptor.h"
#include "runtime/diagnose/frames.h"
#include "runtime/gc/trace.h"
#include "runtime/heap/heap.h"
#include "runtime/heap/layout.h"
#include "runtime/thread/threads.h"
#include "runtime/vm/image.h"
#include "runtime/vm/options.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { TAG_TEXT = 1, TAG_LOAD_CLASS, TAG_FRAME = 4, TAG_TRACE, TAG_SEGMENT = 0x1C, TAG_END = 0x2C };
enum { ROOT_IN_FRAME = 3, ROOT_CLASS = 5, ROOT_THREAD = 8, ROOT_OTHER = 0xFF };
enum { DUMP_CLASS = 0x20, DUMP_INSTANCE, DUMP_REF_ARRAY, DUMP_PRIMITIVE_ARRAY };
enum : uint32_t { EMPTY_TRACE = 1, FLUSH_SIZE = 1 << 20, LARGEST_ARRAY = UINT32_MAX - 64 };

#define SEEN_SIZE ((size_t)1 << 29) // A bit for each possible reference.

typedef struct {
  RootVisitor visitor;
  FILE *file;
  uint8_t *seen;
  VECTOR(Ref) objects;
  Map texts;
  Buffer record;
  uint32_t text_count, frame_count, thread_number;
} Dump;

static Object *reach(RootVisitor *visitor, Object *object) {
  Dump *dump = (Dump *)visitor;
  Ref ref = ref_encode(object);
  if (!ref || dump->seen[ref / 8] >> ref % 8 & 1) return object;
  dump->seen[ref / 8] |= 1 << ref % 8;
  VECTOR_PUSH(&dump->objects, ref);
  return object;
}

static void reach_slot(Ref *slot, void *dump) { reach(dump, ref_decode(*slot)); }

// The class that the object stands for, unless it is no mirror, or a primitive type's.
static Class *reflected(const Object *object) {
  Class *class = object_class(object)->layout == LAYOUT_MIRROR ? mirror_class(object) : NULL;
  return class && !class->primitive ? class : NULL;
}

static void find_objects(Dump *dump) {
  dump->visitor.visit = reach;
  roots_visit_strong(&dump->visitor);
  for (uint32_t i = 0; vm_image && i <= vm_image->class_mask; i++)
    if (vm_image->classes[i]) reach(&dump->visitor, class_mirror(low_pointer(vm_image->classes[i])));
  for (uint32_t i = 0; i < dump->objects.count; i++) {
    Object *object = ref_decode(dump->objects.items[i]);
    reach(&dump->visitor, class_mirror(object_class(object)));
    if (reflected(object) && reflected(object)->super) reach(&dump->visitor, class_mirror(reflected(object)->super));
    each_slot(object, object_class(object), reach_slot, dump);
  }
}

// Appends a value, whose first byte in memory is its lowest, in big-endian order.
static void put_value(Dump *dump, const void *value, size_t size) {
  uint32_t at = buffer_append(&dump->record, NULL, size);
  for (size_t i = 0; i < size; i++) dump->record.data[at + i] = ((const uint8_t *)value)[size - 1 - i];
}

static void put(Dump *dump, size_t size, uint64_t value) { put_value(dump, &value, size); }

static void put_words(Dump *dump, const uint32_t *words, size_t count) {
  for (size_t i = 0; i < count; i++) put(dump, sizeof *words, words[i]);
}
#define PUT_WORDS(dump, ...) put_words(dump, (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})))

static void write_heading(const Dump *dump, uint8_t tag, size_t size) {
  uint8_t heading[9] = {tag};
  write_big_endian(heading + 5, (uint32_t)size, 4);
  fwrite(heading, sizeof heading, 1, dump->file);
}

static void flush(Dump *dump) {
  fwrite(dump->record.data, 1, dump->record.size, dump->file);
  dump->record.size = 0;
}

static void end_record(Dump *dump, uint8_t tag) {
  write_heading(dump, tag, dump->record.size);
  flush(dump);
}

// Writes the text at its first use, ahead of the record that is being gathered.
static uint32_t text_id(Dump *dump, const char *text) {
  uint32_t id = (uintptr_t)map_get(&dump->texts, text);
  if (id) return id;
  map_put(&dump->texts, text, (void *)(uintptr_t)(id = ++dump->text_count));
  uint8_t number[4];
  write_big_endian(number, id, sizeof number);
  write_heading(dump, TAG_TEXT, sizeof number + strlen(text));
  fwrite(number, sizeof number, 1, dump->file);
  fputs(text, dump->file);
  return id;
}

// Readers want all the names before the first object. A class's serial number is its identifier too.
static void write_class_names(Dump *dump, Class *class) {
  const ClassMembers *members = class_members(class);
  for (uint32_t i = 0; i < members->field_count; i++) text_id(dump, members->fields[i].name);
  PUT_WORDS(dump, class->mirror, class->mirror, EMPTY_TRACE, text_id(dump, class->name));
  end_record(dump, TAG_LOAD_CLASS);
}

static bool write_frame(const JavaFrame *frame, void *context) {
  enum { HPROF_NATIVE_LINE = -3 };
  Dump *dump = context;
  if (frame->flags & METHOD_HIDDEN) return true;
  const Method *method = frame_method(frame);
  jint line = frame_line(frame);
  PUT_WORDS(dump, ++dump->frame_count, text_id(dump, method->name), text_id(dump, method->descriptor),
            text_id(dump, class_source_file(frame->owner) ?: "Unknown Source"), frame->owner->mirror,
            line == LINE_NATIVE ? HPROF_NATIVE_LINE : line);
  end_record(dump, TAG_FRAME);
  return true;
}

// Threads are numbered from 1, and their traces follow the empty one.
static void write_traces(Dump *dump) {
  uint32_t number = 0;
  for (Thread *thread = all_threads; thread; thread = thread->next) {
    if (!thread->java_thread) continue;
    uint32_t before = dump->frame_count;
    if (thread->base_frame) stack_walk(thread, write_frame, dump);
    number++;
    PUT_WORDS(dump, EMPTY_TRACE + number, number, dump->frame_count - before);
    while (before < dump->frame_count) PUT_WORDS(dump, ++before);
    end_record(dump, TAG_TRACE);
  }
}

static Object *put_frame_root(RootVisitor *visitor, Object *object) {
  Dump *dump = (Dump *)visitor;
  put(dump, 1, ROOT_IN_FRAME);
  PUT_WORDS(dump, ref_encode(object), dump->thread_number, UINT32_MAX); // Which frame is not known.
  return object;
}

static Object *put_other_root(RootVisitor *visitor, Object *object) {
  put((Dump *)visitor, 1, ROOT_OTHER);
  PUT_WORDS((Dump *)visitor, ref_encode(object));
  return object;
}

static void put_roots(Dump *dump) {
  dump->visitor.visit = put_frame_root;
  for (Thread *thread = all_threads; thread; thread = thread->next) {
    if (!thread->java_thread) continue;
    uint32_t number = ++dump->thread_number;
    put(dump, 1, ROOT_THREAD);
    PUT_WORDS(dump, ref_encode(thread->java_thread), number, EMPTY_TRACE + number);
    if (thread->base_frame) stack_visit_roots(thread, &dump->visitor);
  }
  dump->visitor.visit = put_other_root;
  global_roots_visit(&dump->visitor, false);
  for (size_t i = 0; i < sizeof vm_roots / sizeof(Ref); i++) visit_ref(&dump->visitor, (Ref *)&vm_roots + i);
}

static uint8_t type_code(char kind) {
  static const char kinds[] = "..L.ZCFDBSIJ";
  return (uint8_t)(strchr(kinds, kind) - kinds);
}

static size_t kind_size(char kind) { return (size_t)1 << kind_shift(kind); }

static bool is_static(const Field *field) { return field->access & ACC_STATIC; }

static void put_fields(Dump *dump, Class *class, bool statics) {
  const ClassMembers *members = class_members(class);
  const Field *end = members->fields + members->field_count;
  uint16_t count = 0;
  for (const Field *field = members->fields; field < end; field++) count += is_static(field) == statics;
  put(dump, 2, count);
  for (const Field *field = members->fields; field < end; field++) {
    if (is_static(field) != statics) continue;
    PUT_WORDS(dump, text_id(dump, field->name));
    put(dump, 1, type_code(field->kind));
    if (statics) put_value(dump, (const char *)class_mirror(class) + field->offset, kind_size(field->kind));
  }
}

static void put_class(Dump *dump, Class *class) {
  put(dump, 1, DUMP_CLASS);
  PUT_WORDS(dump, class->mirror, EMPTY_TRACE, class->super ? class->super->mirror : 0,
            ref_encode(loader_object(class->loader)), 0, 0, 0, 0,
            class_is_array(class) || class_is_interface(class) ? 0 : class->instance_size - sizeof(Object));
  put(dump, 2, 0); // Constants.
  put_fields(dump, class, true);
  put_fields(dump, class, false);
  if (class->flags & CLASS_UNLOADABLE) return;
  put(dump, 1, ROOT_CLASS);
  PUT_WORDS(dump, class->mirror);
}

static void put_instance(Dump *dump, const Object *object) {
  put(dump, 1, DUMP_INSTANCE);
  PUT_WORDS(dump, ref_encode(object), EMPTY_TRACE, object_class(object)->mirror, 0);
  size_t start = dump->record.size;
  for (Class *class = object_class(object); class; class = class->super) {
    const ClassMembers *members = class_members(class);
    for (const Field *field = members->fields; field < members->fields + members->field_count; field++)
      if (!is_static(field)) put_value(dump, (const char *)object + field->offset, kind_size(field->kind));
  }
  write_big_endian(dump->record.data + start - 4, (uint32_t)(dump->record.size - start), 4);
}

// A large array streams into a segment of its own, and loses what would not fit in one.
static void put_array(Dump *dump, const Object *array) {
  const Class *class = object_class(array);
  size_t size = (size_t)1 << class->element_shift, length = MIN((size_t)array_length(array), LARGEST_ARRAY / size);
  bool has_refs = class->layout == LAYOUT_REF_ARRAY, streams = length * size > FLUSH_SIZE;
  if (streams && dump->record.size) end_record(dump, TAG_SEGMENT);
  put(dump, 1, has_refs ? DUMP_REF_ARRAY : DUMP_PRIMITIVE_ARRAY);
  PUT_WORDS(dump, ref_encode(array), EMPTY_TRACE, (uint32_t)length);
  put(dump, has_refs ? 4 : 1, has_refs ? class->mirror : type_code(class_element(class)->primitive));
  if (streams) write_heading(dump, TAG_SEGMENT, dump->record.size + length * size);
  for (size_t i = 0; i < length; i++) {
    put_value(dump, (const char *)array + class->instance_size + i * size, size);
    if (streams && (dump->record.size > FLUSH_SIZE || i + 1 == length)) flush(dump);
  }
}

static void write_objects(Dump *dump, bool classes) {
  VECTOR_EACH (ref, &dump->objects) {
    const Object *object = ref_decode(*ref);
    if (classes != (reflected(object) != NULL)) continue;
    if (classes)
      put_class(dump, reflected(object));
    else
      (class_is_array(object_class(object)) ? put_array : put_instance)(dump, object);
    if (dump->record.size > FLUSH_SIZE) end_record(dump, TAG_SEGMENT);
  }
}

static void write_dump(void *context) {
  static const char format[] = "JAVA PROFILE 1.0.2";
  Dump *dump = context;
  find_objects(dump);
  buffer_append(&dump->record, format, sizeof format);
  PUT_WORDS(dump, sizeof(Ref));
  put(dump, 8, (uint64_t)time(NULL) * 1000);
  flush(dump);
  PUT_WORDS(dump, EMPTY_TRACE, 0, 0);
  end_record(dump, TAG_TRACE);
  VECTOR_EACH (ref, &dump->objects)
    if (reflected(ref_decode(*ref))) write_class_names(dump, reflected(ref_decode(*ref)));
  write_traces(dump);
  write_objects(dump, true);
  write_objects(dump, false);
  put_roots(dump);
  end_record(dump, TAG_SEGMENT);
  end_record(dump, TAG_END);
}

static int dump_to(FILE *file) {
  Dump dump = {.file = file};
  dump.seen = mmap(NULL, SEEN_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (dump.seen == MAP_FAILED) return errno;
  at_safepoint(write_dump, &dump);
  int error = fflush(file) != 0 ? errno : ferror(file) ? EIO : 0;
  munmap(dump.seen, SEEN_SIZE);
  free(dump.objects.items);
  free(dump.record.data);
  map_free(&dump.texts);
  return error;
}

int heap_dump(const char *path) {
  int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
  if (!file) return errno;
  int error = dump_to(file);
  return fclose(file) != 0 && !error ? errno : error;
}

static const char *choose_path(Arena *arena) {
  const char *path = vm_options.heap_dump_path, *name = arena_format(arena, "java_pid%d.hprof", getpid());
  if (!path || !*path) return name;
  const char *mark = strstr(path, "%p");
  if (mark) path = arena_format(arena, "%.*s%d%s", (int)(mark - path), path, getpid(), mark + 2);
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode) ? arena_format(arena, "%s/%s", path, name) : path;
}

void heap_dump_on_out_of_memory(const char *cause) {
  static bool has_dumped;
  if (__atomic_exchange_n(&has_dumped, true, __ATOMIC_RELAXED)) return;
  Arena arena = {0};
  const char *path = choose_path(&arena);
  dprintf(STDOUT_FILENO, "java.lang.OutOfMemoryError: %s\nDumping heap to %s ...\n", cause, path);
  int error = heap_dump(path);
  if (error)
    dprintf(STDOUT_FILENO, "Unable to create %s: %s\n", path, strerror(error));
  else
    dprintf(STDOUT_FILENO, "Heap dump file created\n");
  arena_free(&arena);
}
