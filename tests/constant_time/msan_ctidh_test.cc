// As msan_test.cc, for CTIDH's action on its vector back ends.

#include <sanitizer/msan_interface.h>

#include ISOKEX_PRIME_HEADER
#include "core/ctidh/context.h"
#include "core/ctidh/lanes/arithmetic_on.h"
#include "core/field/packed/packed_backend.h"
#include "core/field/tiled/tiled_backend.h"
#include "tests/constant_time/msan_checks.h"

namespace isokex::ctidh {
namespace {

class Counter final : public RandomSource {
 public:
  absl::Status Fill(MutableByteView out) override {
    for (uint8_t& byte : out)
      byte = (state_ = state_ * 6364136223846793005 + 1) >> 56;
    return absl::OkStatus();
  }

 private:
  uint64_t state_ = 1;
};

// A few steps of three batches, which between them have every shape.
template <class B>
void CheckAction() {
  constexpr Batch kBatches[] = {{3, 2}, {20, 0}, {6, 2}, {8, 1}};
  const ArithmeticOn<B> arithmetic;
  Lanes<Exponents> keys(B::kLanes);
  for (int lane = 0; lane < B::kLanes; ++lane) {
    keys[lane][lane % 3] = -1;
    keys[lane][23 + lane] = 1;
    MarkSecret(
        {reinterpret_cast<const uint8_t*>(&keys[lane]), sizeof(Exponents)});
  }
  Workspace workspace;
  Counter random;
  Context context = {workspace, random};
  const Number curve =
      *arithmetic.Act(context, kBatches, keys, Lanes<Number>(B::kLanes))[0];
  Require(__msan_test_shadow(&curve, sizeof curve) == 0,
          "the result is still marked");
  Require(
      !arithmetic.Check(context, true, Lanes<Number>(1, Declassify(curve)))[0],
      "the result is a valid key");
  CheckPlantedLeaks(curve[0]);
}

}  // namespace
}  // namespace isokex::ctidh

int main() {
  isokex::TreatFreshMemoryAsPublic();
  using Prime = isokex::ISOKEX_PRIME;
  isokex::ctidh::CheckAction<isokex::Packed<Prime>>();
  isokex::ctidh::CheckAction<isokex::TiledIfma<Prime>>();
}
