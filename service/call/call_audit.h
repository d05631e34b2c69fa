// This decides which operations get a line in the audit log, and what it says.

#ifndef ISOKEX_SERVICE_CALL_CALL_AUDIT_H_
#define ISOKEX_SERVICE_CALL_CALL_AUDIT_H_

#include <string>

#include "absl/status/status.h"
#include "operations/prepared_operation.h"
#include "service/audit/audit_lines.h"

namespace isokex {

// Returns true if the operation makes or uses a private key, or is denied.
bool IsAudited(const PreparedOperation& operation);

// Returns the fingerprint of the key that the operation was given or has made,
// if any. It must be called before Finish, which seals the key.
std::string FingerprintOf(const PreparedOperation& operation);

// `failure` is what the operation has ended with, or OK.
void AddAuditLine(const PreparedOperation& operation,
                  const std::string& fingerprint, const absl::Status& failure,
                  AuditLines& lines);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_CALL_CALL_AUDIT_H_
