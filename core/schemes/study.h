// Looks inside keys, for people who study isogenies.

#ifndef ISOKEX_CORE_SCHEMES_STUDY_H_
#define ISOKEX_CORE_SCHEMES_STUDY_H_

#include <vector>

#include "absl/status/statusor.h"
#include "core/base/workspace.h"
#include "core/schemes/arithmetic.h"
#include "core/schemes/scheme.h"
#include "core/suite.h"

namespace isokex {

// For an isogeny suite, and keys that have passed CheckRequest.
std::vector<WalkStep> TraceWalk(const SuiteSpec& suite, Role role,
                                ByteView private_key,
                                const Arithmetic& arithmetic,
                                Workspace& workspace);
absl::StatusOr<CurveInfo> CurveOfKey(const SuiteSpec& suite, Role role,
                                     ByteView public_key,
                                     const Arithmetic& arithmetic,
                                     Workspace& workspace);

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_STUDY_H_
