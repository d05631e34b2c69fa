// As ABSL_RETURN_IF_ERROR, which Abseil lacked before May 2026. With this the
// core also builds where only an older one is packaged, as on aarch64.

#ifndef ISOKEX_CORE_BASE_STATUS_MACROS_H_
#define ISOKEX_CORE_BASE_STATUS_MACROS_H_

#include "absl/status/status.h"

#define ISOKEX_TRY(expression)                                \
  do {                                                        \
    if (absl::Status failed_ = (expression); !failed_.ok()) { \
      return failed_;                                         \
    }                                                         \
  } while (false)

#endif  // ISOKEX_CORE_BASE_STATUS_MACROS_H_
