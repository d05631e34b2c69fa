#include "core/backends/selection.h"

#include <vector>

#include "core/backends/instances.h"
#include "core/field/prime.h"
#include "core/field/vector_backend.h"
#include "core/field/word_backend.h"
#include "core/schemes/parameter_set.h"
#include "core/suite.h"

namespace isokex {
namespace {

template <class P>
Selection SelectFor([[maybe_unused]] Backend backend) {
#ifdef __x86_64__
  switch (backend) {
    case Backend::kAdx:
      return {&ArithmeticOf<Adx<P>>()};
    case Backend::kAvx512F:
      return {&ArithmeticOf<Adx<P>>(), &ArithmeticOf<Avx512F<P>>(), 6};
    case Backend::kAvx512Ifma:
      return {&AdxWithSpareLanes<P>(), &ArithmeticOf<Avx512Ifma<P>>(), 3};
    default:
      break;
  }
#endif
  return {&ArithmeticOf<Portable<P>>()};
}

}  // namespace

std::vector<Backend> AvailableBackends() {
  std::vector<Backend> backends = {Backend::kPortable};
#ifdef __x86_64__
  // These read CPUID, and for AVX-512 ask XGETBV whether the system saves it.
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("adx"))
    return backends;
  backends.push_back(Backend::kAdx);
  if (!__builtin_cpu_supports("avx512f")) return backends;
  backends.push_back(Backend::kAvx512F);
  if (__builtin_cpu_supports("avx512ifma"))
    backends.push_back(Backend::kAvx512Ifma);
#endif
  return backends;
}

Selection SelectArithmetic(Backend backend, const ParameterSet& set) {
  switch (set.e2) {
    case P434::kE2:
      return SelectFor<P434>(backend);
    case P503::kE2:
      return SelectFor<P503>(backend);
    case P610::kE2:
      return SelectFor<P610>(backend);
    default:
      return SelectFor<P751>(backend);
  }
}

}  // namespace isokex
