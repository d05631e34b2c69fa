#include "service/call/call_audit.h"

#include <string_view>

#include "core/suite.h"
#include "keys/fingerprint.h"

namespace isokex {
namespace {

bool IsDenial(const absl::Status& status) {
  const Reason reason = ReasonOf(status);
  return reason == Reason::kOperationNotAllowed ||
         reason == Reason::kSuiteDisabled;
}

}  // namespace

bool IsAudited(const PreparedOperation& operation) {
  const OperationSpec* const spec = operation.spec;
  return spec != nullptr &&
         (spec->inputs.private_key || spec->outputs.private_key ||
          spec->operation == Operation::kAcceptExchange ||
          IsDenial(operation.response.status));
}

std::string FingerprintOf(const PreparedOperation& operation) {
  const ByteView given = operation.given_key();
  const ByteView key = given.empty() ? operation.response.private_key : given;
  if (key.empty()) return "";
  return KeyFingerprint(operation.suite, operation.role, key).value_or("");
}

void AddAuditLine(const PreparedOperation& operation,
                  const std::string& fingerprint, const absl::Status& failure,
                  AuditLines& lines) {
  // A refusal stays one, although the rest of its Batch was dropped.
  const absl::Status& outcome =
      operation.request ? failure : operation.response.status;
  const Reason reason = ReasonOf(outcome);
  const SuiteInfo* const suite = FindSuite(operation.suite);
  AuditedOperation line = {
      .operation = operation.spec->name,
      .suite = suite != nullptr ? suite->name : "",
      .outcome = reason != Reason::kUnspecified
                     ? ReasonName(reason)
                     : absl::StatusCodeToStringView(outcome.code()),
      .key = fingerprint,
      .sealing_key_id = operation.sealed_under,
      .id = operation.id,
      .owner = operation.owner,
      .recipient = operation.recipient};
  if (outcome.ok() && operation.sealing) {
    line.former_sealing_key_id = line.sealing_key_id;
    line.sealing_key_id = operation.sealing->keyring->current().id;
  }
  lines.Add(line);
}

}  // namespace isokex
