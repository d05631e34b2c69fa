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

absl::StatusOr<OwnedKey> Caller::Open(const Keyring& keyring, Suite suite,
                                      Role role, ByteView sealed,
                                      absl::Time now) const {
  // A sealed key does not say whose it is, so each name is tried.
  absl::StatusOr<OpenedKey> opened;
  const auto is_bound_to = [&](const std::string& tried) {
    opened = OpenSealedKey(keyring, {suite, role, tried}, sealed, now);
    return ReasonOf(opened.status()) != Reason::kBadSealedKey;
  };
  const auto belongs_to = [&](const auto& holder) {
    return is_bound_to(holder.name) ||
           std::ranges::any_of(holder.former_names, is_bound_to);
  };
  std::string owner;
  if (!belongs_to(*this)) {
    const auto other = std::ranges::find_if(keys_of, belongs_to);
    if (other != keys_of.end()) owner = other->name;
  }
  if (!opened.ok()) return opened.status();
  return OwnedKey{*std::move(opened), std::move(owner)};
}

}  // namespace isokex
