// As msan_test.cc, for X25519's ladders in eight lanes. They run on real
// instructions where this file is compiled for them.

#include <sanitizer/msan_interface.h>

#include "core/base/secret.h"
#include "core/standard/lanes/block.h"
#include "core/standard/lanes/field.h"
#include "core/standard/lanes/ladder.h"
#include "tests/constant_time/msan_checks.h"

#ifdef __AVX512IFMA__
#include "core/field/avx512/instructions.h"
using Instructions = isokex::Avx512Instructions;
#else
#include "tests/core/support/emulated_instructions.h"
using Instructions = isokex::EmulatedInstructions;
#endif

namespace isokex::x25519 {
namespace {

template <int kLimbs>
void CheckLadders() {
  Block block = {.scalar = {{1 << 8, 2 << 8}}, .point = {{9, 9, 9, 9}}};
  MarkSecret(
      {reinterpret_cast<const uint8_t*>(block.scalar), sizeof block.scalar});
  RunLadders<Field<Instructions, kLimbs>>(block);
  Require(__msan_test_shadow(block.point, sizeof block.point) == 0,
          "the result is still marked");
  CheckPlantedLeaks(block.point[0][0]);
}

}  // namespace
}  // namespace isokex::x25519

int main() {
  isokex::TreatFreshMemoryAsPublic();
  isokex::x25519::CheckLadders<10>();
  isokex::x25519::CheckLadders<5>();
}
