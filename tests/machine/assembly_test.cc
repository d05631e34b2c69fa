// Steps through the assembly, and after each instruction asks the unwinder for
// the caller's registers, as a profiler or a debugger would.

#include <ucontext.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>

#include "core/sidh/primes/p434.h"
#include "core/sidh/primes/p503.h"
#include "core/sidh/primes/p610.h"
#include "core/sidh/primes/p751.h"
#include "gtest/gtest.h"
#include "tests/core/primes/p1020.h"
#include "tests/core/primes/p698.h"

extern "C" {
void StepThrough(uint64_t* out, const uint64_t* a, const uint64_t* b,
                 const void* function, uint64_t* registers);
void StepThroughResumes();
void ClobbersARegister();
void HidesASavedRegister();
}

namespace isokex {
namespace {

// rbx, rbp and r12 to r15: their values in the caller, and DWARF's numbers.
using Registers = std::array<uint64_t, 6>;
constexpr Registers kCallers = {0x1111, 0x2222, 0x3333, 0x4444, 0x5555, 0x6666};
constexpr std::array<int, 6> kDwarfNumbers = {3, 6, 12, 13, 14, 15};

struct Observed {
  int steps = 0;
  int unwound = 0;  // The steps from which the caller was seen as it was.
  bool kept_registers = false;
  size_t words_written = 0;
};
Observed observed;

_Unwind_Reason_Code LookAtFrame(_Unwind_Context* frame, void* /*unused*/) {
  if (_Unwind_GetIP(frame) != reinterpret_cast<uintptr_t>(StepThroughResumes))
    return _URC_NO_REASON;
  Registers seen;
  for (size_t i = 0; i < seen.size(); ++i)
    seen[i] = _Unwind_GetGR(frame, kDwarfNumbers[i]);
  if (seen == kCallers) ++observed.unwound;
  return _URC_NORMAL_STOP;
}

void OnStep(int /*signal*/, siginfo_t* /*info*/, void* context) {
  constexpr greg_t kTrapFlag = 0x100;
  greg_t* const machine = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  if (machine[REG_RIP] == reinterpret_cast<greg_t>(StepThroughResumes)) {
    machine[REG_EFL] &= ~kTrapFlag;
    return;
  }
  ++observed.steps;
  _Unwind_Backtrace(LookAtFrame, nullptr);
}

template <class Function>
Observed Observe(Function* function) {
  struct sigaction action = {};
  action.sa_sigaction = OnStep;
  action.sa_flags = SA_SIGINFO;
  EXPECT_EQ(sigaction(SIGTRAP, &action, nullptr), 0);

  constexpr uint64_t kPaint = 0xa5a5a5a5a5a5a5a5;
  std::array<uint64_t, 24> operand;
  operand.fill(1);
  std::array<uint64_t, 64> out;
  out.fill(kPaint);
  Registers registers = kCallers;
  observed = {};
  StepThrough(&out[16], operand.data(), operand.data(),
              reinterpret_cast<const void*>(function), registers.data());
  observed.kept_registers = registers == kCallers;
  observed.words_written = out.size() - std::ranges::count(out, kPaint);
  return observed;
}

template <class P>
void CheckPrime() {
  using Assembly = AdxAssembly<P::kValue>;
  SCOPED_TRACE(P::kBits);
  const auto check = [](const Observed& run, size_t elements) {
    EXPECT_GT(run.steps, 100);
    EXPECT_EQ(run.unwound, run.steps);
    EXPECT_TRUE(run.kept_registers);
    EXPECT_EQ(run.words_written, elements * P::kWords);
  };
  check(Observe(Assembly::FpMul), 1);
  check(Observe(Assembly::FpSquare), 1);
  if constexpr (requires { &Assembly::Fp2Mul; }) {
    check(Observe(Assembly::Fp2Mul), 2);
    check(Observe(Assembly::Fp2Square), 2);
  }
}

TEST(AssemblyTest, KeepsTheConventionAndUnwindsFromEveryInstruction) {
  if (!__builtin_cpu_supports("adx")) GTEST_SKIP() << "this CPU lacks ADX";
  CheckPrime<sidh::P434>();
  CheckPrime<sidh::P503>();
  CheckPrime<sidh::P610>();
  CheckPrime<sidh::P751>();
  CheckPrime<P698>();
  CheckPrime<P1020>();
}

TEST(AssemblyTest, PlantedFaultsAreCaught) {
  EXPECT_FALSE(Observe(ClobbersARegister).kept_registers);
  const Observed hidden = Observe(HidesASavedRegister);
  EXPECT_TRUE(hidden.kept_registers);
  EXPECT_EQ(hidden.steps, 4);
  EXPECT_EQ(hidden.unwound, 3);
}

}  // namespace
}  // namespace isokex
