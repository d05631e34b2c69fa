// Expanding a private key takes a third to a half of a decapsulation, and the
// requests of a Batch often have the same key. This file expands it once.

#ifndef ISOKEX_CORE_STANDARD_SHARED_KEYS_H_
#define ISOKEX_CORE_STANDARD_SHARED_KEYS_H_

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "absl/status/status_macros.h"
#include "absl/status/statusor.h"
#include "core/base/secret.h"
#include "core/scheme/pass.h"
#include "core/scheme/scheme.h"
#include "core/suite.h"

namespace isokex {

// This pays from two requests on, and needs no vector instructions. So the
// schemes that share keys ask for whole passes on every back end. With four
// rounds, the expansion costs little, and a pass is still no longer than one of
// SIDH.
inline constexpr LanePlan kPassesThatShareKeys = {
    .lanes = kMaxLanes, .break_even = 2, .rounds = 4};

template <class Key>
using SharedKey = std::shared_ptr<const Key>;

// Returns whether one caller has sent both requests, with the same private key.
// The keys of two callers are never compared.
inline bool HaveOnePrivateKey(const Request& a, const Request& b) {
  // The caller knows which of its requests have one key. The time of the pass
  // shows that too, but nothing of the keys' bytes.
  return a.caller_id == b.caller_id &&
         a.private_key.size() == b.private_key.size() &&
         Declassify(EqualBit(a.private_key, b.private_key)) == 1;
}

// Gives each call expand(private_key), which returns an absl::StatusOr<Key>.
template <class Key, class Expand>
PerCall<SharedKey<Key>> ExpandPrivateKeys(const Pass& pass, Expand expand) {
  std::vector<std::pair<const Request*, SharedKey<Key>>> expanded;
  return pass.Map<SharedKey<Key>>(
      [&](const PassCall& call) -> absl::StatusOr<SharedKey<Key>> {
        for (const auto& [request, key] : expanded) {
          if (HaveOnePrivateKey(*request, call.request)) return key;
        }
        ABSL_ASSIGN_OR_RETURN(Key key, expand(call.request.private_key));
        return expanded
            .emplace_back(&call.request, std::make_shared<Key>(std::move(key)))
            .second;
      });
}

}  // namespace isokex

#endif  // ISOKEX_CORE_STANDARD_SHARED_KEYS_H_
