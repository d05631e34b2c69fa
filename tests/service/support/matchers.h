#ifndef ISOKEX_TESTS_SERVICE_SUPPORT_MATCHERS_H_
#define ISOKEX_TESTS_SERVICE_SUPPORT_MATCHERS_H_

#include <gmock/gmock.h>

#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "core/suite.h"
#include "proto/mapping/result.h"

namespace isokex::test {

inline absl::Status AsStatus(const absl::Status& status) { return status; }
inline absl::Status AsStatus(const v1::Result& result) {
  return StatusOf(result);
}
template <class T>
absl::Status AsStatus(const absl::StatusOr<T>& value) {
  return value.status();
}

// Each of these takes a Status, a StatusOr or a Result.
MATCHER(Succeeds, "") {
  *result_listener << AsStatus(arg);
  return AsStatus(arg).ok();
}

MATCHER_P(HasCode, code, "") {
  *result_listener << AsStatus(arg);
  return AsStatus(arg).code() == code;
}

MATCHER_P(FailsSaying, text, "") {
  *result_listener << AsStatus(arg);
  return !AsStatus(arg).ok() &&
         absl::StrContains(AsStatus(arg).message(), text);
}

MATCHER_P2(IsRefused, reason, text, "") {
  const absl::Status status = AsStatus(arg);
  *result_listener << status;
  return ReasonOf(status) == reason &&
         absl::StrContains(status.message(), text);
}

inline auto IsRefused(Reason reason) { return IsRefused(reason, ""); }

}  // namespace isokex::test

#endif  // ISOKEX_TESTS_SERVICE_SUPPORT_MATCHERS_H_
