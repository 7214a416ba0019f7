// Binary search.
#pragma once

#include "runtime/base/base.h"

// The last index below `count` of which the condition holds, given that it holds of a prefix; or else 0.
#define LAST_WHERE(index, count, condition)             \
  ({                                                    \
    uint32_t low_ = 0;                                  \
    for (uint32_t high_ = (count); high_ - low_ > 1;) { \
      uint32_t index = (low_ + high_) / 2;              \
      *((condition) ? &low_ : &high_) = index;          \
    }                                                   \
    low_;                                               \
  })
