#include "service/config/allowed_clients.h"

#include <algorithm>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace isokex {
namespace {

bool IsUri(std::string_view name) { return absl::StrContains(name, ':'); }

}  // namespace

absl::StatusOr<AllowedClients> AllowedClients::Parse(std::string_view list) {
  AllowedClients clients;
  if (list.empty()) return clients;
  for (std::string_view name : absl::StrSplit(list, ',')) {
    name = absl::StripAsciiWhitespace(name);
    if (name.empty() || absl::StrContains(name, '*') ||
        !std::ranges::all_of(name, absl::ascii_isgraph)) {
      return absl::InvalidArgumentError(absl::StrCat(
          "'", name, "' is not a DNS name or a URI without wildcards"));
    }
    clients.names_.push_back(IsUri(name) ? std::string(name)
                                         : absl::AsciiStrToLower(name));
  }
  return clients;
}

std::optional<std::string_view> AllowedClients::Match(
    std::span<const std::string_view> dns_names,
    std::span<const std::string_view> uris) const {
  for (const std::string& name : names_) {
    const auto is_same_host = [&](std::string_view other) {
      return absl::EqualsIgnoreCase(name, other);
    };
    if (IsUri(name) ? std::ranges::count(uris, name) > 0
                    : std::ranges::any_of(dns_names, is_same_host)) {
      return name;
    }
  }
  return std::nullopt;
}

}  // namespace isokex
