// Describes parameters, keys and walks in JSON, which the command prints and
// the libraries return. docs/study.md lists its fields.

#ifndef ISOKEX_OPERATIONS_STUDY_STUDY_H_
#define ISOKEX_OPERATIONS_STUDY_STUDY_H_

#include <nlohmann/json.hpp>
#include <optional>

#include "absl/status/statusor.h"
#include "core/suite.h"

namespace isokex {

// These take and refuse what the functions of core/engine/study.h do.
absl::StatusOr<nlohmann::ordered_json> DescribeParameters(
    Suite suite, EngineOptions options = {});
absl::StatusOr<nlohmann::ordered_json> DescribePublicKey(
    Suite suite, Role role, ByteView public_key, EngineOptions options = {});
// This also refuses a sealed key.
absl::StatusOr<nlohmann::ordered_json> DescribeWalkVartime(
    Suite suite, Role role, ByteView private_key,
    std::optional<ByteView> peer_public_key, EngineOptions options = {});

}  // namespace isokex

#endif  // ISOKEX_OPERATIONS_STUDY_STUDY_H_
