#include "core/sidh/compression/log_plan.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/base/words.h"
#include "core/sidh/isogeny/strategy.h"

namespace isokex::sidh {

LogPlan::LogPlan(int ell, int exponent, int width)
    : width(std::min(width, exponent)),
      rows(exponent / this->width),
      spare(exponent % this->width),
      digits(rows + (spare > 0 ? 1 : 0)),
      base(static_cast<uint32_t>(PowerOf<1>(ell, this->width)[0])),
      half(base / 2),
      spare_base(static_cast<uint32_t>(PowerOf<1>(ell, spare)[0])),
      // In hundredths of M: a cyclotomic square or cube, and a product with a
      // table entry.
      strategy(OptimalStrategy(
          digits, {.descend = this->width * (ell == 2 ? 70 : 110),
                   .across = std::vector<int>(kMaxPending, 120)})) {}

}  // namespace isokex::sidh
