// These functions show the curves behind a suite's keys, for study. They fail
// with UNSUPPORTED_OPERATION on a suite without isogenies, and of a hybrid they
// show the isogeny half. A thread needs kEngineStackBytes of stack for them.

#ifndef ISOKEX_CORE_ENGINE_STUDY_H_
#define ISOKEX_CORE_ENGINE_STUDY_H_

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/scheme/study.h"  // IWYU pragma: export
#include "core/suite.h"

namespace isokex {

absl::StatusOr<IsogenyParameters> ParametersOf(Suite suite,
                                               EngineOptions options = {});

// Takes a key that is invalid too, unless its bytes name no curve.
absl::StatusOr<KeyGeometry> InspectKey(Suite suite, Role role,
                                       ByteView public_key,
                                       EngineOptions options = {});

// Returns every curve of a private key's walk. That leads from the starting
// curve to the public key's, or from the peer's curve to the shared one. It
// refuses what DerivePublicKey or ComputeSharedSecret would.
absl::StatusOr<std::vector<WalkStep>> TraceWalkVartime(
    Suite suite, Role role, ByteView private_key,
    std::optional<ByteView> peer_public_key = std::nullopt,
    EngineOptions options = {});

}  // namespace isokex

#endif  // ISOKEX_CORE_ENGINE_STUDY_H_
