// Which operations the audit log has a line for, and what that line says.

#ifndef ISOKEX_SERVICE_CALL_CALL_AUDIT_H_
#define ISOKEX_SERVICE_CALL_CALL_AUDIT_H_

#include <string>

#include "absl/status/status.h"
#include "operations/prepared_operation.h"
#include "service/audit/audit_lines.h"

namespace isokex {

// True for one that makes or uses a private key, and for one that is denied.
bool IsAudited(const PreparedOperation& operation);

// The fingerprint of the key that it was given or has made, or empty. It must
// be taken before Finish, which seals the key.
std::string FingerprintOf(const PreparedOperation& operation);

// `failure` is what the operation has ended with, or OK.
void AddAuditLine(const PreparedOperation& operation,
                  const std::string& fingerprint, const absl::Status& failure,
                  AuditLines& lines);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_CALL_CALL_AUDIT_H_
