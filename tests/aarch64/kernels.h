// Lists every function of the arm64 assembly, for the suites' primes and for
// those of the tests.

#ifndef ISOKEX_TESTS_AARCH64_KERNELS_H_
#define ISOKEX_TESTS_AARCH64_KERNELS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace isokex {

using KernelFunction = void(uint64_t* out, const uint64_t* a,
                            const uint64_t* b);

// No kernel reads or writes more words than this in one argument.
inline constexpr size_t kMaxKernelWords = 64;

struct Kernel {
  std::string name;
  KernelFunction* function;
  size_t words_written;
};

std::vector<Kernel> AllKernels();

}  // namespace isokex

#endif  // ISOKEX_TESTS_AARCH64_KERNELS_H_
