// A LogPlan says how a discrete logarithm of order ell^e is cut into signed
// digits.

#ifndef ISOKEX_CORE_SIDH_COMPRESSION_LOG_PLAN_H_
#define ISOKEX_CORE_SIDH_COMPRESSION_LOG_PLAN_H_

#include <cstddef>
#include <cstdint>
#include <vector>

namespace isokex::sidh {

// Digits have `width` places, but for the lowest, which has what is left over.
// Putting the short digit first lets one table serve when the width does not
// divide e: row r holds g^(d ell^(spare + r width)) for d from 1 to `half`, and
// one short row holds g^d.
struct LogPlan {
  LogPlan(int ell, int exponent, int width);

  // Row -1 is the short one. Every row's digit 0 is entry 0, which is 1.
  uint32_t Entry(int row, uint32_t digit) const {
    return digit == 0 ? 0 : (row < 0 ? rows : row) * half + digit;
  }
  size_t entries() const { return 1 + rows * half + spare_base / 2; }

  int width;
  int rows;
  int spare;
  int digits;
  uint32_t base;        // This is ell^width.
  uint32_t half;        // This is base / 2.
  uint32_t spare_base;  // This is ell^spare.
  std::vector<int> strategy;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_COMPRESSION_LOG_PLAN_H_
