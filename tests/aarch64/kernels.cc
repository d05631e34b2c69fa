#include "tests/aarch64/kernels.h"

#include "tests/aarch64/primes.h"

namespace isokex {
namespace {

template <class P>
void AddKernels(std::vector<Kernel>& kernels) {
  using Assembly = Arm64Assembly<P::kValue>;
  const auto add = [&](const char* name, auto* function, size_t elements) {
    kernels.push_back({name + (" of " + std::to_string(P::kBits)) + " bits",
                       reinterpret_cast<KernelFunction*>(
                           reinterpret_cast<void (*)()>(function)),
                       elements * P::kWords});
  };
  add("FpMul", Assembly::FpMul, 1);
  add("FpSquare", Assembly::FpSquare, 1);
  if constexpr (requires { &Assembly::Fp2Mul; }) {
    add("Fp2Mul", Assembly::Fp2Mul, 2);
    add("Fp2Square", Assembly::Fp2Square, 2);
  }
  if constexpr (kHasStrips<P>) {
    add("FpAdd", Assembly::FpAdd, 1);
    add("FpSub", Assembly::FpSub, 1);
    add("WideMul", Assembly::WideMul, 2);
    add("WideAddMul", Assembly::WideAddMul, 2);
    add("ReduceWide", Assembly::ReduceWide, 1);
  }
}

template <class... Primes>
struct KernelsOf {
  KernelsOf() { (AddKernels<Primes>(all), ...); }
  std::vector<Kernel> all;
};

}  // namespace

std::vector<Kernel> AllKernels() { return ListOfPrimes<KernelsOf>().all; }

}  // namespace isokex
