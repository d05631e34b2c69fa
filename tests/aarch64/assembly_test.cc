// Holds the arm64 assembly to the platform's rules. It stops at each
// instruction and asks the unwinder for the caller's registers, as a profiler
// or a debugger would.

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "gtest/gtest.h"
#include "tests/aarch64/kernels.h"

extern "C" {
void CallKernel(uint64_t* out, const uint64_t* a, const uint64_t* b,
                isokex::KernelFunction* function, uint64_t* registers);
void CallKernelResumes();
isokex::KernelFunction ClobbersARegister, HidesASavedRegister, LacksItsMark;
}

namespace isokex {
namespace {

constexpr uint32_t kReturn = 0xd65f03c0;
constexpr uint32_t kBreakpoint = 0xd4200000;
// This is PROT_BTI, which the oldest glibc that we build for does not name.
constexpr int kGuarded = 0x10;

// These are x18 to x29. DWARF gives each its own number.
constexpr int kFirstKept = 18;
using Registers = std::array<uint64_t, 12>;
constexpr Registers kCallers = [] {
  Registers registers;
  std::iota(registers.begin(), registers.end(), 0xca11e700);
  return registers;
}();

std::span<uint32_t> CodeOf(KernelFunction* function) {
  auto* const start = reinterpret_cast<uint32_t*>(function);
  size_t size = 1;
  while (start[size - 1] != kReturn) ++size;
  return {start, size};
}

void Protect(std::span<uint32_t> code, int rights) {
  const size_t before =
      reinterpret_cast<uintptr_t>(code.data()) % getpagesize();
  ASSERT_EQ(
      mprotect(reinterpret_cast<char*>(code.data()) - before,
               before + code.size_bytes(), PROT_READ | PROT_EXEC | rights),
      0);
}

void Patch(uint32_t& instruction, uint32_t value) {
  instruction = value;
  __builtin___clear_cache(reinterpret_cast<char*>(&instruction),
                          reinterpret_cast<char*>(&instruction + 1));
}

struct Observed {
  size_t steps = 0;
  size_t unwound = 0;  // The steps from which the caller was seen as it was.
  bool aligned = true;
  bool kept_registers = false;
  size_t words_written = 0;
};
Observed observed;
std::span<uint32_t> stepped;
std::vector<uint32_t> original;

void Call(KernelFunction* function) {
  constexpr uint64_t kPaint = 0xa5a5a5a5a5a5a5a5;
  std::array<uint64_t, kMaxKernelWords> operand;
  operand.fill(1);
  std::array<uint64_t, 3 * kMaxKernelWords> out;
  out.fill(kPaint);
  Registers registers = kCallers;
  CallKernel(&out[kMaxKernelWords], operand.data(), operand.data(), function,
             registers.data());
  observed.kept_registers = registers == kCallers;
  observed.words_written = out.size() - std::ranges::count(out, kPaint);
}

_Unwind_Reason_Code LookAtFrame(_Unwind_Context* frame, void* /*unused*/) {
  if (_Unwind_GetIP(frame) != reinterpret_cast<uintptr_t>(CallKernelResumes))
    return _URC_NO_REASON;
  Registers seen;
  for (size_t i = 0; i < seen.size(); ++i)
    seen[i] = _Unwind_GetGR(frame, kFirstKept + static_cast<int>(i));
  // CallKernel keeps the address of its registers at this place of its frame.
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto* stack = reinterpret_cast<Registers**>(_Unwind_GetCFA(frame));
  if (seen == kCallers && *stack[12] == kCallers) ++observed.unwound;
  return _URC_NORMAL_STOP;
}

void OnBreakpoint(int /*signal*/, siginfo_t* /*info*/, void* context) {
  const mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
  const size_t at =
      (machine.pc - reinterpret_cast<uintptr_t>(stepped.data())) / 4;
  ++observed.steps;
  observed.aligned = observed.aligned && machine.sp % 16 == 0;
  _Unwind_Backtrace(LookAtFrame, nullptr);
  Patch(stepped[at], original[at]);
}

// A program cannot step itself on aarch64, so every instruction is a breakpoint
// until it is first reached.
Observed Observe(KernelFunction* function) {
  struct sigaction action = {};
  action.sa_sigaction = OnBreakpoint;
  action.sa_flags = SA_SIGINFO;
  EXPECT_EQ(sigaction(SIGTRAP, &action, nullptr), 0);

  stepped = CodeOf(function);
  original.assign(stepped.begin(), stepped.end());
  Protect(stepped, PROT_WRITE);
  for (uint32_t& instruction : stepped) Patch(instruction, kBreakpoint);
  observed = {};
  Call(function);
  Protect(stepped, 0);
  return observed;
}

// On a guarded page, a call through a register must land on a mark.
void CallGuarded(KernelFunction* function) {
  Protect(CodeOf(function), kGuarded);
  Call(function);
  Protect(CodeOf(function), 0);
}

TEST(AssemblyTest, KeepsTheConventionAndUnwindsFromEveryInstruction) {
  for (const Kernel& kernel : AllKernels()) {
    SCOPED_TRACE(kernel.name);
    const Observed run = Observe(kernel.function);
    EXPECT_EQ(run.steps, CodeOf(kernel.function).size());
    EXPECT_EQ(run.unwound, run.steps);
    EXPECT_TRUE(run.aligned);
    EXPECT_TRUE(run.kept_registers);
    EXPECT_EQ(run.words_written, kernel.words_written);
  }
}

TEST(AssemblyTest, RunsUnderBranchTargetIdentification) {
  for (const Kernel& kernel : AllKernels()) CallGuarded(kernel.function);
  EXPECT_EXIT(CallGuarded(LacksItsMark), testing::KilledBySignal(SIGILL), "");
}

TEST(AssemblyTest, PlantedFaultsAreCaught) {
  EXPECT_FALSE(Observe(ClobbersARegister).kept_registers);
  const Observed hidden = Observe(HidesASavedRegister);
  EXPECT_TRUE(hidden.kept_registers);
  EXPECT_EQ(hidden.steps, 5);
  EXPECT_EQ(hidden.unwound, 4);
}

}  // namespace
}  // namespace isokex
