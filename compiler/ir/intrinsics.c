// The JDK's methods that mean a few nodes. Each gives exactly the results of the method that it stands for.
#include "compiler/ir/builder.h"
#include "compiler/ir/facts.h"
#include "runtime/base/map.h"
#include "runtime/class/known.h"
#include "runtime/class/loader.h"

#include <stdio.h>
#include <string.h>

typedef struct Intrinsic {
  Node *(*build)(const struct Intrinsic *intrinsic, Cursor *at, IrType type, uint32_t count, Node *const *arguments);
  IrOp op;
  const char *text;
  char kind;
  Ordering ordering;
} Intrinsic;

#define INTRINSIC_BODY(name)                                                                               \
  static Node *name([[maybe_unused]] const Intrinsic *intrinsic, Cursor *at, [[maybe_unused]] IrType type, \
                    [[maybe_unused]] uint32_t count, [[maybe_unused]] Node *const *arguments)

INTRINSIC_BODY(one_node) {
  Node *node = ir_add(at, intrinsic->op, type, count, arguments);
  node->text = intrinsic->text;
  return node;
}

// The builtin works in the width of its operand.
INTRINSIC_BODY(count_bits) {
  Node *bits = one_node(intrinsic, at, arguments[0]->type, count, arguments);
  return bits->type == type ? bits : IR_ADD_NODE(at, IR_CONVERT, type, bits);
}

INTRINSIC_BODY(get_class) {
  Node *mirror = IR_ADD_NODE(at, IR_MIRROR_OF, TYPE_REF, IR_ADD_NODE(at, IR_CLASS_OF, TYPE_I32, arguments[0]));
  mirror->facts = facts_exactly(CLASS("java/lang/Class"));
  return mirror;
}

INTRINSIC_BODY(current_thread_object) {
  Node *thread = IR_ADD_NODE(at, IR_CURRENT_THREAD, TYPE_REF);
  thread->facts = (Facts){.class = CLASS("java/lang/Thread"), .non_null = true};
  return thread;
}

INTRINSIC_BODY(construct_object) {
  Node *has_finalizer =
      IR_ADD_NODE(at, IR_HAS_FINALIZER, TYPE_I32, IR_ADD_NODE(at, IR_CLASS_OF, TYPE_I32, arguments[0]));
  Node *is_plain = ir_add_compare(at, EQUAL, has_finalizer, ir_constant(at->function, TYPE_I32, 0));
  Block *done = ir_block_new(at->function, NULL);
  Block *registering = ir_add_fork(at, IR_IF, is_plain, BIAS_TRUE);
  ir_add_goto(at, done);
  at->block = registering;
  IR_ADD_NODE(at, IR_CALL_RUNTIME, TYPE_VOID, arguments[0])->text = "compiled_register_finalizer";
  ir_add_goto(at, done);
  return NULL;
}

// Preconditions.checkIndex: one unsigned comparison, which also tells the back end the index's range.
INTRINSIC_BODY(check_index) {
  Node *zero = ir_constant(at->function, TYPE_I32, 0);
  Node *valid = IR_ADD_NODE(at, IR_AND, TYPE_I32, ir_add_compare(at, BELOW, arguments[0], arguments[1]),
                            ir_add_compare(at, AT_LEAST, arguments[1], zero));
  Cursor refused = *at;
  refused.block = ir_add_fork(at, IR_IF, valid, BIAS_TRUE);
  Method *make = class_declared_method(at->scope->method->owner, "outOfBoundsCheckIndex",
                                       "(Ljava/util/function/BiFunction;II)Ljava/lang/RuntimeException;");
  if (!make) fatal("this JDK has no Preconditions.outOfBoundsCheckIndex");
  Node *exception = ir_add_call(&refused, IR_CALL, make, 3, (Node *[]){arguments[2], arguments[0], arguments[1]});
  IR_ADD_NODE(&refused, IR_THROW, TYPE_VOID, exception);
  return arguments[0];
}

static Node *add_raw_access(Cursor *at, const Intrinsic *intrinsic, uint32_t count, Node *const *inputs) {
  bool has_result = intrinsic->op != IR_STORE_RAW && intrinsic->op != IR_FENCE;
  Node *node = ir_add(at, intrinsic->op, has_result ? ir_type_of_kind(intrinsic->kind) : TYPE_VOID, count, inputs);
  node->kind = intrinsic->kind;
  node->number = intrinsic->ordering;
  return node;
}

// The receiver is the Unsafe.
INTRINSIC_BODY(unsafe_access) { return add_raw_access(at, intrinsic, count - 1, arguments + 1); }

INTRINSIC_BODY(compare_and_set) {
  return ir_add_compare(at, EQUAL, unsafe_access(intrinsic, at, type, count, arguments), arguments[3]);
}

// StringUTF16.getChar and putChar, whose callers have checked the index.
INTRINSIC_BODY(utf16_access) {
  Node *index = IR_ADD_NODE(at, IR_CONVERT, TYPE_I64, arguments[1]);
  Node *scaled = IR_ADD_NODE(at, IR_ADD, TYPE_I64, index, index);
  Node *offset = IR_ADD_NODE(at, IR_ADD, TYPE_I64, scaled, ir_constant(at->function, TYPE_I64, array_base_offset(0)));
  return add_raw_access(at, intrinsic, count, (Node *[]){arguments[0], offset, arguments[count - 1]});
}

static Arena intrinsic_arena;
static Map intrinsics;

static void define(const char *method, Intrinsic intrinsic) {
  map_put(&intrinsics, method, arena_copy(&intrinsic_arena, &intrinsic, sizeof intrinsic));
}

#define NAMED(...) arena_format(&intrinsic_arena, __VA_ARGS__)
#define UNSAFE "jdk/internal/misc/Unsafe."
#define AT_OFFSET "(Ljava/lang/Object;J"

static void define_unsafe_accesses(const char *name, const char *type) {
  static const struct {
    const char *get, *put;
    Ordering ordering;
  } MODES[] = {{"", "", ORDER_PLAIN},
               {"Unaligned", "Unaligned", ORDER_PLAIN},
               {"Opaque", "Opaque", ORDER_ACQUIRE_RELEASE},
               {"Acquire", "Release", ORDER_ACQUIRE_RELEASE},
               {"Volatile", "Volatile", ORDER_VOLATILE}};
  for (size_t i = 0; i < COUNT_OF(MODES); i++) {
    define(NAMED(UNSAFE "get%s%s" AT_OFFSET ")%s", name, MODES[i].get, type),
           (Intrinsic){unsafe_access, IR_LOAD_RAW, NULL, *type, MODES[i].ordering});
    define(NAMED(UNSAFE "put%s%s" AT_OFFSET "%s)V", name, MODES[i].put, type),
           (Intrinsic){unsafe_access, IR_STORE_RAW, NULL, *type, MODES[i].ordering});
  }
  if (!strchr("IJL", *type)) return;
  Intrinsic atomic = {compare_and_set, IR_COMPARE_EXCHANGE, NULL, *type, ORDER_VOLATILE};
  define(NAMED(UNSAFE "compareAndSet%s" AT_OFFSET "%s%s)Z", name, type, type), atomic);
  atomic.build = unsafe_access;
  define(NAMED(UNSAFE "compareAndExchange%s" AT_OFFSET "%s%s)%s", name, type, type, type), atomic);
  atomic.op = IR_EXCHANGE;
  define(NAMED(UNSAFE "getAndSet%s" AT_OFFSET "%s)%s", name, type, type), atomic);
  atomic.op = IR_FETCH_ADD;
  if (*type != 'L') define(NAMED(UNSAFE "getAndAdd%s" AT_OFFSET "%s)%s", name, type, type), atomic);
}

static void define_unsafe(void) {
  static const char *const TYPES[][2] = {{"Boolean", "Z"}, {"Byte", "B"},   {"Char", "C"},
                                         {"Short", "S"},   {"Int", "I"},    {"Long", "J"},
                                         {"Float", "F"},   {"Double", "D"}, {"Reference", "Ljava/lang/Object;"}};
  for (size_t i = 0; i < COUNT_OF(TYPES); i++) define_unsafe_accesses(TYPES[i][0], TYPES[i][1]);
  define(UNSAFE "fullFence()V", (Intrinsic){unsafe_access, IR_FENCE, .ordering = ORDER_VOLATILE});
  static const char *const FENCES[] = {UNSAFE "loadFence()V", UNSAFE "storeFence()V", UNSAFE "storeStoreFence()V"};
  for (size_t i = 0; i < COUNT_OF(FENCES); i++)
    define(FENCES[i], (Intrinsic){unsafe_access, IR_FENCE, .ordering = ORDER_ACQUIRE_RELEASE});
}

static void define_builtin(const char *method, const char *builtin) {
  define(method, (Intrinsic){.build = one_node, .op = IR_BUILTIN, .text = builtin});
}

static void define_arithmetic(void) {
  for (const char *kind = "IJ"; *kind; kind++) {
    const char *box = *kind == 'I' ? "java/lang/Integer" : "java/lang/Long";
    static const char *const COUNTS[][2] = {
        {"bitCount", "ctpop"}, {"numberOfLeadingZeros", "ctlz"}, {"numberOfTrailingZeros", "cttz"}};
    for (size_t i = 0; i < COUNT_OF(COUNTS); i++)
      define(NAMED("%s.%s(%c)I", box, COUNTS[i][0], *kind),
             (Intrinsic){.build = count_bits, .op = IR_BUILTIN, .text = COUNTS[i][1]});
    define_builtin(NAMED("%s.reverseBytes(%c)%c", box, *kind, *kind), "bswap");
    define_builtin(NAMED("java/lang/Math.min(%c%c)%c", *kind, *kind, *kind), "smin");
    define_builtin(NAMED("java/lang/Math.max(%c%c)%c", *kind, *kind, *kind), "smax");
    define_builtin(NAMED("java/lang/Math.abs(%c)%c", *kind, *kind), "abs");
  }
  for (const char *kind = "FD"; *kind; kind++) {
    define_builtin(NAMED("java/lang/Math.min(%c%c)%c", *kind, *kind, *kind), "minimum");
    define_builtin(NAMED("java/lang/Math.max(%c%c)%c", *kind, *kind, *kind), "maximum");
    define_builtin(NAMED("java/lang/Math.abs(%c)%c", *kind, *kind), "fabs");
    define_builtin(NAMED("java/lang/Math.fma(%c%c%c)%c", *kind, *kind, *kind, *kind), "fma");
  }
  static const char *const EXACT[][2] = {{"sqrt", "sqrt"}, {"floor", "floor"}, {"ceil", "ceil"}, {"rint", "roundeven"}};
  for (size_t i = 0; i < COUNT_OF(EXACT); i++) {
    define_builtin(NAMED("java/lang/Math.%s(D)D", EXACT[i][0]), EXACT[i][1]);
    define_builtin(NAMED("java/lang/StrictMath.%s(D)D", EXACT[i][0]), EXACT[i][1]);
  }
  define_builtin("java/lang/Math.multiplyHigh(JJ)J", "smulh");
  define_builtin("java/lang/Math.unsignedMultiplyHigh(JJ)J", "umulh");
  static const char *const BITCASTS[] = {"java/lang/Float.floatToRawIntBits(F)I", "java/lang/Float.intBitsToFloat(I)F",
                                         "java/lang/Double.doubleToRawLongBits(D)J",
                                         "java/lang/Double.longBitsToDouble(J)D"};
  for (size_t i = 0; i < COUNT_OF(BITCASTS); i++) define(BITCASTS[i], (Intrinsic){.build = one_node, .op = IR_BITCAST});
}

static void define_all(void) {
  define_unsafe();
  define_arithmetic();
  define("java/lang/Object.<init>()V", (Intrinsic){.build = construct_object});
  define("java/lang/Object.getClass()Ljava/lang/Class;", (Intrinsic){.build = get_class});
  define("java/lang/Thread.currentThread()Ljava/lang/Thread;", (Intrinsic){.build = current_thread_object});
  define("java/lang/System.arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V",
         (Intrinsic){.build = one_node, .op = IR_ARRAY_COPY});
  define("java/lang/ref/Reference.reachabilityFence(Ljava/lang/Object;)V",
         (Intrinsic){.build = one_node, .op = IR_KEEP_ALIVE});
  define("java/lang/StringUTF16.getChar([BI)C", (Intrinsic){.build = utf16_access, .op = IR_LOAD_RAW, .kind = 'C'});
  define("java/lang/StringUTF16.putChar([BII)V", (Intrinsic){.build = utf16_access, .op = IR_STORE_RAW, .kind = 'C'});
  define("jdk/internal/util/Preconditions.checkIndex(IILjava/util/function/BiFunction;)I",
         (Intrinsic){.build = check_index});
}

static const Intrinsic *find(const Method *method) {
  if (loader_kind(method->owner->loader) != LOADER_BOOT) return NULL;
  if (!intrinsics.count) define_all();
  char name[256];
  snprintf(name, sizeof name, "%s.%s%s", method->owner->name, method->name, method->descriptor);
  return map_get(&intrinsics, name);
}

bool ir_is_intrinsic(const Method *method) { return find(method); }

Node *build_intrinsic(Cursor *cursor, const Method *method, Node *const *parameters, uint32_t parameter_count) {
  const Intrinsic *intrinsic = find(method);
  return intrinsic->build(intrinsic, cursor, ir_type_of_kind(method->result_kind), parameter_count, parameters);
}
