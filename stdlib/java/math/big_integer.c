// BigInteger's quadratic loops. Java keeps 32-bit words, most significant first; here numbers are copied to 64-bit
// limbs, least significant first, and products are summed column by column.
#include "stdlib/bulk.h"

#include <stdlib.h>

#define BIG_INTEGER "java/math/BigInteger"

typedef uint64_t Limb;
typedef unsigned __int128 DoubleLimb;

// The library multiplies and reduces in separate steps for a larger modulus.
enum { MONTGOMERY_LIMBS = 256, STACK_LIMBS = 512 };

static size_t limb_count(jint words) { return ((size_t)words + 1) / 2; }

static Limb load_pair(const jint *words) { return __builtin_rotateleft64(LOAD(Limb, words), 32); }
static void store_pair(jint *words, Limb limb) { STORE(words, __builtin_rotateleft64(limb, 32)); }

static void read_limbs(Limb *limbs, const IntArray *number, jint words) {
  for (; words >= 2; words -= 2) *limbs++ = load_pair(number->elements + words - 2);
  if (words) *limbs = (uint32_t)number->elements[0];
}

static void write_limbs(const Limb *limbs, IntArray *number, jint words) {
  for (; words >= 2; words -= 2) store_pair(number->elements + words - 2, *limbs++);
  if (words) number->elements[0] = (jint)*limbs;
}

// The sum of a column, with what earlier columns carried into it.
typedef struct {
  DoubleLimb low;
  Limb high;
} Column;

ALWAYS_INLINE void column_add(Column *column, DoubleLimb value) {
  column->high += __builtin_add_overflow(column->low, value, &column->low);
}

// Adds a[i] * b[index - i] for each i in [from, end).
ALWAYS_INLINE void column_add_products(Column *column, const Limb *a, const Limb *b, size_t index, size_t from,
                                       size_t end) {
#pragma clang loop unroll_count(2)
  for (size_t i = from; i < end; i++) column_add(column, (DoubleLimb)a[i] * b[index - i]);
}

// Returns the column's limb, and leaves its carry.
ALWAYS_INLINE Limb column_finish(Column *column) {
  Limb limb = (Limb)column->low;
  *column = (Column){column->low >> 64 | (DoubleLimb)column->high << 64, 0};
  return limb;
}

// The lowest i for which index - i is a limb of a number with `count` limbs.
static size_t first_partner(size_t index, size_t count) { return index < count ? 0 : index - count + 1; }

static void multiply(Limb *product, const Limb *a, size_t a_count, const Limb *b, size_t b_count) {
  Column column = {0};
  for (size_t index = 0; index < a_count + b_count; index++) {
    column_add_products(&column, a, b, index, first_partner(index, b_count), index < a_count ? index + 1 : a_count);
    product[index] = column_finish(&column);
  }
}

static void square(Limb *product, const Limb *a, size_t count) {
  Column column = {0};
  for (size_t index = 0; index < 2 * count; index++) {
    Column half = {0};
    column_add_products(&half, a, a, index, first_partner(index, count), (index + 1) / 2);
    column_add(&column, half.low);
    column_add(&column, half.low);
    column.high += 2 * half.high;
    if (index % 2 == 0) column_add(&column, (DoubleLimb)a[index / 2] * a[index / 2]);
    product[index] = column_finish(&column);
  }
}

// `scratch` has room for the operands and the product. Returns the product, which is at its start.
static Limb *multiply_words(Limb *scratch, const IntArray *x, jint x_words, const IntArray *y, jint y_words) {
  size_t x_count = limb_count(x_words);
  size_t y_count = limb_count(y_words);
  Limb *a = scratch + x_count + y_count;
  read_limbs(a, x, x_words);
  if (x == y && x_words == y_words) {
    square(scratch, a, x_count);
    return scratch;
  }
  read_limbs(a + x_count, y, y_words);
  multiply(scratch, a, x_count, a + x_count, y_count);
  return scratch;
}

static IntArray *multiply_to_length(IntArray *x, jint x_words, IntArray *y, jint y_words, IntArray *product) {
  Limb small[STACK_LIMBS];
  size_t needed = 2 * (limb_count(x_words) + limb_count(y_words));
  Limb *scratch = needed <= STACK_LIMBS ? small : must_allocate(needed * sizeof(Limb));
  write_limbs(multiply_words(scratch, x, x_words, y, y_words), product, x_words + y_words);
  if (scratch != small) free(scratch);
  return product;
}
BULK(BIG_INTEGER, "implMultiplyToLen", "([II[II[I)[I", multiply_to_length);

static IntArray *square_to_length(IntArray *x, jint words, IntArray *product, jint) {
  return multiply_to_length(x, words, x, words, product);
}
BULK(BIG_INTEGER, "implSquareToLen", "([II[II)[I", square_to_length);

static bool is_below(const Limb *a, const Limb *b, size_t count) {
  while (count-- > 0)
    if (a[count] != b[count]) return a[count] < b[count];
  return false;
}

// Returns the borrow.
static Limb subtract(Limb *a, const Limb *b, size_t count) {
  unsigned long long borrow = 0;
  for (size_t i = 0; i < count; i++) a[i] = __builtin_subcll(a[i], b[i], borrow, &borrow);
  return borrow;
}

// Divides a number of 2 * count limbs by 2^(64 * count), modulo `modulus`. The result is its upper half; its lower half
// holds the multiples of the modulus that were added to clear it. `inverse` is -1 / modulus, modulo 2^64.
static void montgomery_reduce(Limb *number, const Limb *modulus, size_t count, Limb inverse) {
  Column column = {0};
  for (size_t index = 0; index < count; index++) {
    column_add(&column, number[index]);
    column_add_products(&column, number, modulus, index, 0, index);
    number[index] = (Limb)column.low * inverse;
    column_add(&column, (DoubleLimb)number[index] * modulus[0]);
    column_finish(&column);
  }
  for (size_t index = count; index < 2 * count; index++) {
    column_add(&column, number[index]);
    column_add_products(&column, number, modulus, index, index - count + 1, count);
    number[index] = column_finish(&column);
  }
  Limb carry = (Limb)column.low;
  while (carry || !is_below(number + count, modulus, count)) carry -= subtract(number + count, modulus, count);
}

// `words` is even.
static IntArray *montgomery_multiply(IntArray *x, IntArray *y, IntArray *modulus, jint words, jlong inverse,
                                     IntArray *product) {
  Limb scratch[4 * MONTGOMERY_LIMBS];
  size_t count = limb_count(words);
  Limb *number = multiply_words(scratch, x, words, y, words);
  read_limbs(number + 2 * count, modulus, words);
  montgomery_reduce(number, number + 2 * count, count, (Limb)inverse);
  write_limbs(number + count, product, words);
  return product;
}
BULK(BIG_INTEGER, "implMontgomeryMultiply", "([I[I[IIJ[I)[I", montgomery_multiply);

static IntArray *montgomery_square(IntArray *x, IntArray *modulus, jint words, jlong inverse, IntArray *product) {
  return montgomery_multiply(x, x, modulus, words, inverse, product);
}
BULK(BIG_INTEGER, "implMontgomerySquare", "([I[IIJ[I)[I", montgomery_square);

// Adds `factor` times the first words of `input` to `output`, above its lowest `offset` words. Returns the carry.
static jint multiply_add(IntArray *output, IntArray *input, jint offset, jint words, jint factor) {
  jint *sum = output->elements + output->length - offset;
  Limb carry = 0;
  for (; words >= 2; words -= 2) {
    sum -= 2;
    DoubleLimb value = (DoubleLimb)load_pair(input->elements + words - 2) * (uint32_t)factor + load_pair(sum) + carry;
    store_pair(sum, (Limb)value);
    carry = (Limb)(value >> 64);
  }
  if (words <= 0) return (jint)carry;
  carry += (Limb)(uint32_t)input->elements[0] * (uint32_t)factor + (uint32_t)sum[-1];
  sum[-1] = (jint)carry;
  return (jint)(carry >> 32);
}
BULK(BIG_INTEGER, "implMulAdd", "([I[IIII)I", multiply_add);
