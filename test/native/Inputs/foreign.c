// The functions that foreign.java calls.
#include <errno.h>
#include <pthread.h>
#include <stdint.h>

typedef struct {
  int8_t tag;
  float weight;
  double value;
} Small;

typedef struct {
  int64_t numbers[3];
  Small small;
} Large;

typedef union {
  float real;
  int32_t bits;
} Word;

typedef struct {
  union {
    float pair[2];
    double real;
  } floating;
  union {
    char text[3];
    int16_t number;
  } odd;
} Mixed;

int8_t negate(int8_t value) { return (int8_t)-value; }
uint16_t complement(uint16_t value) { return (uint16_t)~value; }
bool is_odd(int64_t value) { return value & 1; }

double sum(int8_t a, int16_t b, int32_t c, int64_t d, float e, double f, int g, int h, int i, double j, double k,
           double l, double m, double n, double o, float p) {
  return a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p;
}

Small scale(Small small, int by) { return (Small){(int8_t)(small.tag * by), small.weight * by, small.value * by}; }

Large rotate(Large large, Small (*change)(Small)) {
  return (Large){{large.numbers[1], large.numbers[2], large.numbers[0]}, change(large.small)};
}

Word next_word(Word word) { return (Word){.bits = word.bits + 1}; }
Mixed next_mixed(Mixed mixed) { return (Mixed){{.real = mixed.floating.real + 1}, {.number = mixed.odd.number + 1}}; }

int fill(int32_t *numbers, int count) {
  for (int i = 0; i < count; i++) numbers[i] = i + 1;
  errno = ERANGE;
  return count;
}

int64_t call_narrow(int8_t (*function)(int16_t, float)) { return function(-300, 2.5F); }

static void *call_twice(void *function) {
  ((void (*)(void))function)();
  ((void (*)(void))function)();
  return nullptr;
}

void call_on_thread(void (*function)(void)) {
  pthread_t thread;
  pthread_create(&thread, nullptr, call_twice, (void *)function);
  pthread_join(thread, nullptr);
}
