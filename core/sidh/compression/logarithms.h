// This file has the two ways to take the logarithms of pairing values.

#ifndef ISOKEX_CORE_SIDH_COMPRESSION_LOGARITHMS_H_
#define ISOKEX_CORE_SIDH_COMPRESSION_LOGARITHMS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/workspace.h"
#include "core/field/fp2.h"
#include "core/field/mask.h"
#include "core/sidh/compression/cyclotomic.h"
#include "core/sidh/compression/log_plan.h"
#include "core/sidh/compression/log_table.h"

namespace isokex::sidh {

// Returns whether the value has the full order kEll^e.
template <int kEll, class B>
Mask<B> GeneratesGroup(const Unitary<B>& value) {
  return ~Equal(UnitaryPower<kEll>(value, B::Prime::Exponent(kEll) - 1),
                Fp2<B>::One());
}

// Both methods below take values of which the first or second generates the
// group, and choose their own base. So the logarithms are right up to a common
// unit, which is all that compression needs.
template <class B, int kEll>
using Logs = PerLane<B, Scalar<typename B::Prime, kEll>>;

// Builds one table to a fixed base, which serves every key from then on.
template <class B, int kEll>
class StoredLogarithms {
 public:
  // A digit of one more place would gain about 1% of a key generation, and take
  // twice the memory. //benchmarks:logarithm_benchmark times every width.
  static constexpr int kWidth = kEll == 2 ? 6 : 4;

  explicit StoredLogarithms(Workspace& workspace, int width = kWidth)
      : plan_(kEll, B::Prime::Exponent(kEll), width),
        entries_(plan_.entries()),
        table_(plan_, SomeGenerator(), entries_, workspace) {}

  size_t table_bytes() const { return entries_.size() * sizeof(StoredFp2<B>); }

  void TakeVartime(std::span<Unitary<B>> values, std::span<Logs<B, kEll>> logs,
                   Workspace& /*workspace*/) const {
    for (size_t i = 0; i < values.size(); ++i)
      logs[i] = table_.LogVartime(values[i]);
  }

 private:
  static Unitary<B> SomeGenerator() {
    for (uint64_t k = 2;; ++k) {
      const auto [value] =
          FinalExponentiation<kEll>(std::array{Constant2<B>({{k}, {1}})});
      if (GeneratesGroup<kEll>(value).All()) return value;
    }
  }

  LogPlan plan_;
  std::vector<StoredFp2<B>> entries_;
  LogTable<B, kEll> table_;
};

// Builds a small table for each key, to the base of one of its own values,
// whose logarithm is then 1. See Lin, Wang, Wang and Zhao (2022), section 3.
template <class B, int kEll>
class OnTheFlyLogarithms {
 public:
  static constexpr size_t kMaxTableBytes = size_t{200} * 1024;

  explicit OnTheFlyLogarithms(int width = DefaultWidth())
      : plan_(kEll, B::Prime::Exponent(kEll), width) {}

  // Returns the size of each lane's table.
  size_t table_bytes() const { return plan_.entries() * sizeof(StoredFp2<B>); }

  // Reorders the values.
  void TakeVartime(std::span<Unitary<B>> values, std::span<Logs<B, kEll>> logs,
                   Workspace& workspace) const {
    const Mask<B> swap = ~GeneratesGroup<kEll>(values[0]);
    SwapIf(swap, values[0], values[1]);
    const LogTable<B, kEll> table(
        plan_, values[0],
        workspace.Take<StoredFp2<B>>(plan_.entries() * B::kLanes), workspace);
    logs[0].fill(Scalar<typename B::Prime, kEll>::One());
    for (size_t i = 1; i < values.size(); ++i)
      logs[i] = table.LogVartime(values[i]);
    for (int lane = 0; lane < B::kLanes; ++lane) {
      if (swap[lane]) std::swap(logs[0][lane], logs[1][lane]);
    }
  }

 private:
  // Wider digits save less than their table takes to fill. A back end with
  // longer elements may need narrower ones to stay within kMaxTableBytes.
  static int DefaultWidth() {
    int width = kEll == 2 ? 4 : 3;
    while (OnTheFlyLogarithms(width).table_bytes() >= kMaxTableBytes) --width;
    return width;
  }

  LogPlan plan_;
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_COMPRESSION_LOGARITHMS_H_
