// This file takes discrete logarithms of public values in the group of order
// ell^e, by Pohlig-Hellman over a table of signed digits.

#ifndef ISOKEX_CORE_SIDH_COMPRESSION_LOG_TABLE_H_
#define ISOKEX_CORE_SIDH_COMPRESSION_LOG_TABLE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <vector>

#include "core/base/words.h"
#include "core/base/workspace.h"
#include "core/field/fp2.h"
#include "core/field/mask.h"
#include "core/sidh/compression/cyclotomic.h"
#include "core/sidh/compression/log_plan.h"
#include "core/sidh/compression/scalar.h"
#include "core/sidh/isogeny/strategy.h"

namespace isokex::sidh {

template <class B, int kEll>
class LogTable {
 public:
  using Log = Scalar<typename B::Prime, kEll>;

  // Fills `entries`, which holds plan.entries() for each lane, or only that
  // many if the base is the same in all. See Lin, Wang, Wang and Zhao (2022),
  // Algorithm 4.
  LogTable(const LogPlan& plan, const Unitary<B>& base,
           std::span<StoredFp2<B>> entries, Workspace& workspace)
      : plan_(plan),
        entries_(entries),
        lanes_(static_cast<int>(entries.size() / plan.entries())) {
    const auto row = workspace.Take<Unitary<B>>(plan.half + 1);
    Store(0, Unitary<B>::One());
    FillRow(-1, base, row.first(plan.spare_base / 2 + 1));
    Unitary<B> first = UnitaryPower<kEll>(base, plan.spare);
    for (int r = 0; r < plan.rows; ++r) {
      if (r > 0) first = UnitaryPower<kEll>(first, plan.width);
      FillRow(r, first, row);
    }
    roots_.resize(lanes_ * plan.half);
    for (uint32_t digit = 1; digit <= plan.half; ++digit) {
      const PerLane<B, PairOf<B>> words = ToWords(row[digit]);
      for (int lane = 0; lane < lanes_; ++lane) {
        roots_[lane * plan.half + digit - 1] = {words[lane].re,
                                                words[lane].im[0]};
      }
    }
  }

  // Follows the strategy without recursion, as their Algorithm 7 does. A value
  // outside the group gives some scalar.
  PerLane<B, Log> LogVartime(Unitary<B> value) const {
    std::array<Unitary<B>, kMaxPending> pending;
    std::array<int, kMaxPending + 1> depth{};
    size_t kept = 0;
    const int* next = plan_.strategy.data();
    std::array<Digits, B::Prime::Exponent(kEll)> digits;
    for (int place = 0; place < plan_.digits; ++place) {
      while (place + depth[kept] < plan_.digits - 1) {
        const int levels = *next++;
        pending[kept] = value;
        depth[kept + 1] = depth[kept] + levels;
        ++kept;
        value = UnitaryPower<kEll>(value, levels * plan_.width);
      }
      digits[place] = DigitsOfRootVartime(value);
      const int row = place - (plan_.digits - plan_.rows);
      for (size_t i = 0; i < kept; ++i) {
        pending[i] =
            pending[i] * InversePowerVartime(row + depth[i], digits[place]);
      }
      if (kept > 0) value = pending[--kept];
    }
    PerLane<B, Log> logs;
    for (int lane = 0; lane < B::kLanes; ++lane)
      logs[lane] = AssembleVartime(digits, lane);
    return logs;
  }

 private:
  using Digits = PerLane<B, int>;
  // This identifies a root of unity. One word of its real part would not do: on
  // p610, that of the eighth root ends in 152 zero bits.
  struct Root {
    IntegerOf<B> re;
    uint64_t low_im;
  };

  void Store(uint32_t entry, const Unitary<B>& value) {
    for (int lane = 0; lane < lanes_; ++lane) {
      entries_[lane * plan_.entries() + entry] = value.Extract(lane);
    }
  }

  // Stores the powers of `first`, by squaring and cubing where it can, since
  // that is cheaper than multiplying.
  void FillRow(int r, const Unitary<B>& first, std::span<Unitary<B>> row) {
    for (uint32_t d = 1; d < row.size(); ++d) {
      if (d == 1) {
        row[d] = first;
      } else if (d % 2 == 0) {
        row[d] = UnitarySquare(row[d / 2]);
      } else {
        row[d] = d % 3 == 0 ? UnitaryCube(row[d / 3]) : row[d - 1] * first;
      }
      Store(plan_.Entry(r, d), row[d]);
    }
  }

  // Returns the logarithm, as one digit, of a value whose order divides
  // plan_.base.
  Digits DigitsOfRootVartime(const Unitary<B>& value) const {
    const PerLane<B, PairOf<B>> words = ToWords(value);
    Digits digits{};
    for (int lane = 0; lane < B::kLanes; ++lane) {
      const Root* roots = &roots_[lane % lanes_ * plan_.half];
      for (int d = 1; d <= static_cast<int>(plan_.half); ++d) {
        const IntegerOf<B>& re = roots[d - 1].re;
        if (re[0] != words[lane].re[0] || re != words[lane].re) continue;
        digits[lane] = roots[d - 1].low_im == words[lane].im[0] ? d : -d;
        break;
      }
    }
    return digits;
  }

  // The lowest digit has fewer places than the rest. It is found multiplied by
  // this, and the full rows take it in that form.
  int ShortDigitScale() const {
    return static_cast<int>(plan_.base / plan_.spare_base);
  }

  auto InversePowerVartime(int row, const Digits& digits) const {
    PerLane<B, uint32_t> index;
    for (int lane = 0; lane < B::kLanes; ++lane) {
      const int size = std::abs(digits[lane]);
      index[lane] = (lanes_ == 1 ? 0 : lane * plan_.entries()) +
                    plan_.Entry(row, row < 0 ? size / ShortDigitScale() : size);
    }
    return ConjugateIf(
        Mask<B>::From([&](int lane) { return digits[lane] > 0; }),
        Gather<Unitary<B>>(entries_, index));
  }

  Log AssembleVartime(std::span<const Digits> digits, int lane) const {
    ScalarWords sum{};  // It is in two's complement.
    for (int place = plan_.digits - 1; place >= 0; --place) {
      const bool is_short = place == 0 && plan_.spare > 0;
      const int digit =
          digits[place][lane] / (is_short ? ShortDigitScale() : 1);
      const ScalarWords size = {static_cast<uint64_t>(std::abs(digit))};
      sum = MulWords(sum, is_short ? plan_.spare_base : plan_.base);
      digit < 0 ? SubWords(sum, sum, size) : AddWords(sum, sum, size);
    }
    if (sum.back() >> 63) AddWords(sum, sum, Log::kOrder);
    return Log(sum);
  }

  const LogPlan& plan_;
  std::span<StoredFp2<B>> entries_;
  int lanes_;
  // These are the entries of the last row, for each lane.
  std::vector<Root> roots_;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_COMPRESSION_LOG_TABLE_H_
