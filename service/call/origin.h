// An Origin says where a call comes from, as far as the transport can tell.

#ifndef ISOKEX_SERVICE_CALL_ORIGIN_H_
#define ISOKEX_SERVICE_CALL_ORIGIN_H_

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "operations/caller.h"
#include "service/scheduler/share.h"

namespace isokex {

struct Origin {
  // This is null for a stranger, who is no known caller.
  std::shared_ptr<const Caller> caller;
  Share share;
  // For a stranger, this lists the names in its certificate.
  std::string certificate;
  // For one that was judged by a token, these are as in TokenBearer.
  absl::Status token_refusal;
  std::string subject;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_CALL_ORIGIN_H_
