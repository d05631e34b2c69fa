// Where a call comes from, as far as the transport can tell.

#ifndef ISOKEX_SERVICE_CALL_ORIGIN_H_
#define ISOKEX_SERVICE_CALL_ORIGIN_H_

#include <memory>
#include <string>

#include "operations/caller.h"
#include "service/scheduler/share.h"

namespace isokex {

struct Origin {
  // Null for a stranger, whose certificate fits no caller of the policy.
  std::shared_ptr<const Caller> caller;
  Share share;
  // What a stranger's certificate calls it.
  std::string certificate;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_CALL_ORIGIN_H_
