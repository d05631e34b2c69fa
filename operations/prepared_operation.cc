#include "operations/prepared_operation.h"

#include <algorithm>
#include <utility>

#include "absl/status/status_macros.h"
#include "core/engine/length_checks.h"
#include "core/scheme/scheme.h"
#include "keys/sealed_key.h"

namespace isokex {
namespace {

absl::Status DeriveAndSeal(PreparedOperation& operation) {
  Response& response = operation.response;
  if (operation.derivation && operation.spec->outputs.shared_secret) {
    ABSL_ASSIGN_OR_RETURN(response.shared_secret,
                          operation.derivation->Derive(response.shared_secret));
  }
  if (const std::optional<SealingTerms>& terms = operation.sealing) {
    ABSL_ASSIGN_OR_RETURN(
        const Bytes sealed,
        SealKey(terms->keyring->current(),
                {operation.suite, operation.role, terms->caller},
                response.private_key, terms->expiry));
    response.private_key.assign(sealed.begin(), sealed.end());
  }
  return absl::OkStatus();
}

}  // namespace

void PreparedOperation::Finish() {
  if (!response.status.ok()) return;
  if (absl::Status finished = DeriveAndSeal(*this); !finished.ok())
    response = {.status = std::move(finished)};
}

size_t PreparedOperation::MostResponseBytes() const {
  if (!request) return 0;
  const Request& given = request->request();
  const SuiteInfo& info = request->fields().suite();
  const KeySizes& sizes =
      spec->inputs.role ? SizesOf(info, role) : info.key_sizes.front();
  const size_t public_key = std::max(sizes.public_key, sizes.plain_public_key);
  const OperationOutputs& outputs = spec->outputs;
  size_t bytes = 0;
  if (outputs.private_key) {
    const size_t raw = std::max(sizes.private_key, given.private_key.size());
    bytes += sealing ? SealedKeyBytes(sealing->keyring->current(), raw) : raw;
  }
  // A j-invariant is shorter than its key.
  if (outputs.public_key || outputs.verdict) bytes += public_key;
  const size_t secret =
      derivation ? derivation->length() : info.shared_secret_bytes;
  if (spec->inputs.recipient) {
    // What was inside is either a secret, or shorter than the old message.
    bytes += EncryptionOverhead(*FindSuite(given.new_suite)) +
             std::max(secret, given.ciphertext.size());
  } else if (outputs.ciphertext) {
    bytes += spec->inputs.message_context
                 ? EncryptionOverhead(info) + given.plaintext.size()
                 : info.ciphertext_bytes;
  }
  if (outputs.shared_secret) bytes += secret;
  if (outputs.plaintext) {
    const size_t overhead =
        std::min(given.ciphertext.size(), EncryptionOverhead(info));
    bytes += given.plaintext.size() + given.ciphertext.size() - overhead;
  }
  return bytes;
}

}  // namespace isokex
