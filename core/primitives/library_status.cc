#include "core/primitives/library_status.h"

#include <openssl/err.h>

#include "absl/strings/str_cat.h"

#ifndef OPENSSL_IS_AWSLC
#error "The include path finds OpenSSL's headers before those of AWS-LC."
#endif

namespace isokex::aws_lc {

absl::Status Require(bool ok, std::string_view action) {
  if (ok) return absl::OkStatus();
  TakeErrorReason();
  return absl::InternalError(absl::StrCat("AWS-LC failed to ", action));
}

int TakeErrorReason() {
  const int reason = ERR_GET_REASON(ERR_peek_error());
  ERR_clear_error();
  return reason;
}

}  // namespace isokex::aws_lc
