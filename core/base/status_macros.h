// These macros work as ABSL_RETURN_IF_ERROR and ABSL_ASSIGN_OR_RETURN, which
// Abseil lacked before May 2026. With these the core also builds where only an
// older one is packaged, as on aarch64.

#ifndef ISOKEX_CORE_BASE_STATUS_MACROS_H_
#define ISOKEX_CORE_BASE_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"

#define ISOKEX_TRY(expression)                                \
  do {                                                        \
    if (absl::Status failed_ = (expression); !failed_.ok()) { \
      return failed_;                                         \
    }                                                         \
  } while (false)

#define ISOKEX_ASSIGN(declaration, expression) \
  ISOKEX_ASSIGN_AT(__LINE__, declaration, expression)
// It takes two levels, so that __LINE__ becomes a number before it is pasted.
#define ISOKEX_ASSIGN_AT(line, declaration, expression) \
  ISOKEX_ASSIGN_VIA(line, declaration, expression)
#define ISOKEX_ASSIGN_VIA(line, declaration, expression)  \
  auto result_##line = (expression);                      \
  if (!result_##line.ok()) return result_##line.status(); \
  declaration = *std::move(result_##line)  // NOLINT(bugprone-macro-parentheses)

#endif  // ISOKEX_CORE_BASE_STATUS_MACROS_H_
