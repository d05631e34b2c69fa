#include "service/policy/caller_directory.h"

#include <algorithm>
#include <utility>

#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "base/errors.h"

namespace isokex {
namespace {

bool IsUri(std::string_view name) { return absl::StrContains(name, ':'); }

}  // namespace

absl::StatusOr<std::string> ParseCertificateName(std::string_view name) {
  name = absl::StripAsciiWhitespace(name);
  if (name.empty() || absl::StrContains(name, '*') ||
      !std::ranges::all_of(name, absl::ascii_isgraph)) {
    // The entry is not quoted, since it could be a misplaced key.
    return BadInput("an entry is not a DNS name or a URI without wildcards");
  }
  return IsUri(name) ? std::string(name) : absl::AsciiStrToLower(name);
}

absl::StatusOr<CallerDirectory> CallerDirectory::ParseList(
    std::string_view list) {
  CallerDirectory directory;
  if (list.empty()) return directory;
  for (const std::string_view entry : absl::StrSplit(list, ',')) {
    ABSL_ASSIGN_OR_RETURN(const std::string name, ParseCertificateName(entry));
    directory.Add({.name = name}, {&name, 1});
  }
  return directory;
}

void CallerDirectory::Add(Caller caller,
                          std::span<const std::string> certificate_names,
                          std::span<const std::string> subjects) {
  for (const std::string& subject : subjects) {
    subject_places_.emplace(subject, callers_.size());
  }
  for (const std::string& name : certificate_names) {
    places_.emplace(name, callers_.size());
  }
  callers_.push_back(std::make_shared<const Caller>(std::move(caller)));
}

std::set<std::string> CallerDirectory::Names() const {
  std::set<std::string> names;
  for (const auto& caller : callers_) names.insert(caller->name);
  return names;
}

std::shared_ptr<const Caller> CallerDirectory::Match(
    std::span<const std::string_view> dns_names,
    std::span<const std::string_view> uris) const {
  size_t first = callers_.size();
  const auto consider = [&](std::string_view name) {
    if (const auto found = places_.find(name); found != places_.end()) {
      first = std::min(first, found->second);
    }
  };
  // A name of one kind must not pass for one of the other.
  for (const std::string_view name : dns_names) {
    if (!IsUri(name)) consider(absl::AsciiStrToLower(name));
  }
  for (const std::string_view uri : uris) {
    if (IsUri(uri)) consider(uri);
  }
  return first < callers_.size() ? callers_[first] : nullptr;
}

std::shared_ptr<const Caller> CallerDirectory::MatchSubject(
    std::string_view subject) const {
  const auto found = subject_places_.find(subject);
  return found != subject_places_.end() ? callers_[found->second] : nullptr;
}

void CurrentCallers::Set(CallerDirectory directory) {
  auto shared = std::make_shared<const CallerDirectory>(std::move(directory));
  const std::scoped_lock lock(mutex_);
  directory_ = std::move(shared);
}

std::shared_ptr<const CallerDirectory> CurrentCallers::Get() const {
  const std::scoped_lock lock(mutex_);
  return directory_;
}

}  // namespace isokex
