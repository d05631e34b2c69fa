#include "core/schemes/scheme.h"

#include <array>
#include <cstddef>
#include <functional>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/schemes/arithmetic.h"
#include "core/suite.h"

namespace isokex {

void Pass::ForEach(const std::function<absl::Status(PassJob&)>& step) const {
  for (PassJob& job : jobs) {
    if (job.response->status.ok()) job.response->status = step(job);
  }
}

void Pass::InLanes(Lane PassJob::* lane,
                   const std::function<void(Lanes)>& compute,
                   const std::function<bool(const PassJob&)>& wanted) const {
  std::array<Lane*, kMaxLanes> lanes;
  size_t count = 0;
  for (PassJob& job : jobs) {
    if (job.response->status.ok() &&
        (job.*lane).fault == Reason::kUnspecified && (!wanted || wanted(job))) {
      lanes[count++] = &(job.*lane);
    }
  }
  if (count > 0) compute(Lanes(lanes).first(count));
}

int OwnerEll(const SuiteSpec& suite, Role role) {
  if (suite.info.kind == Kind::kKem)
    return suite.set->family == Family::kCompressed ? 2 : 3;
  return role == Role::kAlice ? 2 : 3;
}

bool WantsCompressed(const SuiteSpec& suite, const Request& request) {
  if (request.encoding != Encoding::kUnspecified)
    return request.encoding == Encoding::kCompressed;
  return suite.set != nullptr && suite.set->family == Family::kCompressed;
}

absl::Status WrongPrivateKeyLength(const SuiteSpec& suite, Role role,
                                   size_t size, std::string_view also) {
  const auto& sizes = suite.info.key_sizes;
  const bool bob = role == Role::kBob;
  std::string message =
      absl::StrCat("private_key has ", size, " bytes; ", suite.info.name,
                   " takes ", sizes[bob ? 1 : 0].private_key, also);
  if (role != Role::kUnspecified) {
    absl::StrAppend(&message, bob ? " for Bob" : " for Alice");
    if (size == sizes[bob ? 0 : 1].private_key) {
      absl::StrAppend(&message, ". That length fits ", bob ? "Alice" : "Bob");
    }
  }
  return Refusal(Reason::kBadPrivateKey, message);
}

}  // namespace isokex
