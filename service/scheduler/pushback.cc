#include "service/scheduler/pushback.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <random>
#include <string>

#include "absl/strings/cord.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "core/suite.h"

namespace isokex {

absl::Status Overloaded(std::string_view cause,
                        std::chrono::duration<double> until_room) {
  absl::Status status = Refusal(
      Reason::kOverloaded,
      absl::StrCat(cause, "; retry after a pause or on another replica"));
  const auto pause = std::chrono::ceil<std::chrono::milliseconds>(until_room);
  status.SetPayload(kPushbackTrailer,
                    absl::Cord(std::string_view(absl::StrCat(pause.count()))));
  return status;
}

std::chrono::milliseconds PushbackFor(const absl::Status& overloaded) {
  const std::optional<absl::Cord> text =
      overloaded.GetPayload(kPushbackTrailer);
  int64_t least = 0;
  if (!text || !absl::SimpleAtoi(std::string(*text), &least)) least = 0;
  least = std::clamp<int64_t>(least, kLeastPushback.count(),
                              kMostPushback.count() / 2);
  thread_local std::minstd_rand random(std::random_device{}());
  return std::chrono::milliseconds(
      std::uniform_int_distribution(least, 2 * least)(random));
}

}  // namespace isokex
