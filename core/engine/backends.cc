// The choices of EngineOptions: their names as flags spell them, and which back
// ends this CPU can run.

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/suite.h"

namespace isokex {
namespace {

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
  // The name is not quoted, since a misplaced flag value could be a key.
  return absl::InvalidArgumentError(
      absl::StrCat("must be one of ", absl::StrJoin(names, ", ")));
}

}  // namespace

std::string_view BackendName(Backend backend) {
  return NameOf(backend, kBackendNames);
}
absl::StatusOr<Backend> ParseBackend(std::string_view name) {
  return Parse<Backend>(name, kBackendNames);
}

std::vector<Backend> AvailableBackends() {
  std::vector<Backend> backends;
  for (size_t i = 0; i < kBackendNames.size(); ++i) {
    const auto backend = static_cast<Backend>(i);
    if (CpuCanRun(backend)) backends.push_back(backend);
  }
  return backends;
}

std::string_view DlogMethodName(DlogMethod method) {
  return NameOf(method, kDlogMethods);
}
absl::StatusOr<DlogMethod> ParseDlogMethod(std::string_view name) {
  return Parse<DlogMethod>(name, kDlogMethods);
}

}  // namespace isokex
