// Prints the instructions that each field kernel runs, ours and then
// Microsoft's, for cycles.py: a name, and each instruction in hexadecimal.

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "benchmarks/peer_calls.h"
#include "core/sidh/primes/p434.h"
#include "core/sidh/primes/p434_arm64.h"
#include "core/sidh/primes/p751.h"
#include "core/sidh/primes/p751_arm64.h"
#include "tests/aarch64/tracing.h"

namespace isokex {
namespace {

std::vector<uint32_t> WithItsCall(void* function) {
  // No kernel looks at its operands, so zeros will do.
  static std::array<std::array<uint64_t, 24>, 4> operands;
  // Our subtraction has a fourth argument.
  const auto call =
      reinterpret_cast<void (*)(void*, void*, void*, void*)>(function);
  return InstructionsOf(
      [&] { call(&operands[0], &operands[1], &operands[2], &operands[3]); });
}

// This only returns, so what runs with it is the harness.
[[gnu::naked, gnu::target("branch-protection=none")]] void Nothing() {
  __asm__("ret");
}

void Print(const std::string& name, void* function) {
  if (function == nullptr) return;
  const std::vector<uint32_t> all = WithItsCall(function);
  const std::vector<uint32_t> harness =
      WithItsCall(reinterpret_cast<void*>(Nothing));
  const auto [first, nothing] = std::ranges::mismatch(all, harness);
  absl::PrintF("%s\t", name);
  for (auto at = first; at != all.end() - (harness.end() - nothing - 1); ++at)
    absl::PrintF("%08x ", *at);
  absl::PrintF("\n");
}

template <class P>
void PrintKernels() {
  using Assembly = Arm64Assembly<P::kValue>;
  const std::string prime = absl::StrCat(P::kBits);
  const auto both = [&](const char* kernel, auto* ours, const char* before,
                        const char* after) {
    const std::string name = absl::StrCat("p", prime, " ", kernel);
    Print(name, reinterpret_cast<void*>(ours));
    Print(name,
          FindPeer("microsoft_p" + prime, absl::StrCat(before, prime, after)));
  };
  both("product in Fp", Assembly::FpMul, "fpmul", "_mont");
  both("square in Fp", Assembly::FpSquare, "fpsqr", "_mont");
  both("product in Fp2", Assembly::Fp2Mul, "fp2mul", "_mont");
  both("square in Fp2", Assembly::Fp2Square, "fp2sqr", "_mont");
  // Microsoft's are the unreduced ones here, as ours are.
  both("sum", Arm64<P>::Add, "mp_add", "_asm");
  both("difference", Arm64<P>::Sub, "mp_sub", "_p2_asm");
}

}  // namespace
}  // namespace isokex

int main() {
  isokex::PrintKernels<isokex::sidh::P434>();
  isokex::PrintKernels<isokex::sidh::P751>();
}
