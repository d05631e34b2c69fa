#include "operations/caller.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace isokex {
namespace {

template <class List, class Entry>
bool Admits(const List& list, const Entry& entry) {
  return list.empty() || std::ranges::find(list, entry) != list.end();
}

}  // namespace

bool Caller::May(std::string_view rpc, Suite suite) const {
  return !suspended && Admits(operations, rpc) && Admits(suites, suite);
}

absl::Status Caller::Check(std::string_view rpc, const SuiteInfo& suite) const {
  if (May(rpc, suite.suite)) return absl::OkStatus();
  if (suspended) {
    return Refusal(Reason::kOperationNotAllowed,
                   absl::StrCat("the policy gives the caller '", name,
                                "' no operation on any suite"));
  }
  const auto append_name = [](std::string* out, Suite allowed) {
    absl::StrAppend(out, FindSuite(allowed)->name);
  };
  return Refusal(
      Reason::kOperationNotAllowed,
      absl::StrCat("the policy does not give the caller '", name, "' ", rpc,
                   " on ", suite.name, "; it may use only ",
                   Admits(operations, rpc)
                       ? absl::StrJoin(suites, ", ", append_name)
                       : absl::StrJoin(operations, ", ")));
}

absl::StatusOr<OpenedKey> Caller::Open(const Keyring& keyring, Suite suite,
                                       Role role, ByteView sealed,
                                       absl::Time now) const {
  absl::StatusOr<OpenedKey> opened =
      OpenSealedKey(keyring, {suite, role, name}, sealed, now);
  // A sealed key does not say whose it is, so each name is tried.
  for (const std::string& former : former_names) {
    if (ReasonOf(opened.status()) != Reason::kBadSealedKey) break;
    opened = OpenSealedKey(keyring, {suite, role, former}, sealed, now);
  }
  return opened;
}

}  // namespace isokex
