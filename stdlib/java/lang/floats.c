// The natives of Float, Double and StrictMath.
#include "runtime/class/native.h"

#include <math.h>

enum { FLAGS = NATIVE_LEAF | NATIVE_PURE };

static jint float_to_bits(jfloat value) { return (Value){.f = value}.i; }
static jfloat bits_to_float(jint bits) { return (Value){.i = bits}.f; }
static jlong double_to_bits(jdouble value) { return (Value){.d = value}.j; }
static jdouble bits_to_double(jlong bits) { return (Value){.j = bits}.d; }
NATIVE("java/lang/Float", "floatToRawIntBits", "(F)I", float_to_bits, FLAGS);
NATIVE("java/lang/Float", "intBitsToFloat", "(I)F", bits_to_float, FLAGS);
NATIVE("java/lang/Double", "doubleToRawLongBits", "(D)J", double_to_bits, FLAGS);
NATIVE("java/lang/Double", "longBitsToDouble", "(J)D", bits_to_double, FLAGS);

// IEEE 754 fixes these results, which the JDK's own code computes in software.
static jdouble square_root(jdouble value) { return __builtin_elementwise_sqrt(value); }
NATIVE("java/lang/StrictMath", "sqrt", "(D)D", square_root, FLAGS | NATIVE_REPLACES);
NATIVE("java/lang/Math", "fma", "(DDD)D", fma, FLAGS | NATIVE_REPLACES);
NATIVE("java/lang/Math", "fma", "(FFF)F", fmaf, FLAGS | NATIVE_REPLACES);
