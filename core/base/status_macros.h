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
