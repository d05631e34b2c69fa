// The choices of EngineOptions: their names as flags spell them, and which back
// ends this CPU can run.

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/suite.h"

namespace isokex {
namespace {

constexpr std::array<std::string_view, 5> kBackends = {
    "auto", "portable", "adx", "avx512f", "avx512ifma"};
constexpr std::array<std::string_view, 2> kDlogMethods = {"tables",
                                                          "on_the_fly"};

template <class Enum, size_t N>
std::string_view NameOf(Enum value,
                        const std::array<std::string_view, N>& names) {
  const auto index = static_cast<size_t>(value);
  return index < N ? names[index] : "unknown";
}

template <class Enum, size_t N>
absl::StatusOr<Enum> Parse(std::string_view name,
                           const std::array<std::string_view, N>& names) {
  for (size_t i = 0; i < N; ++i) {
    if (names[i] == name) return static_cast<Enum>(i);
  }
  return absl::InvalidArgumentError(absl::StrCat("\"", absl::CHexEscape(name),
                                                 "\" is not one of ",
                                                 absl::StrJoin(names, ", ")));
}

}  // namespace

std::string_view BackendName(Backend backend) {
  return NameOf(backend, kBackends);
}
absl::StatusOr<Backend> ParseBackend(std::string_view name) {
  return Parse<Backend>(name, kBackends);
}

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

std::string_view DlogMethodName(DlogMethod method) {
  return NameOf(method, kDlogMethods);
}
absl::StatusOr<DlogMethod> ParseDlogMethod(std::string_view name) {
  return Parse<DlogMethod>(name, kDlogMethods);
}

}  // namespace isokex
