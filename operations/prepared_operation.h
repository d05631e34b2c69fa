// Holds one operation, from its checks to its result. It owns all that it
// needs, so the message that it came from can be wiped before it waits in a
// queue.

#ifndef ISOKEX_OPERATIONS_PREPARED_OPERATION_H_
#define ISOKEX_OPERATIONS_PREPARED_OPERATION_H_

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/time/time.h"
#include "core/engine/checked_request.h"
#include "core/engine/executor.h"
#include "core/engine/key_derivation.h"
#include "core/engine/operations.h"
#include "core/suite.h"
#include "keys/keyring.h"

namespace isokex {

// This says how to seal the private key that an operation returns.
struct SealingTerms {
  std::shared_ptr<const Keyring> keyring;
  std::string caller;
  absl::Time expiry;
};

struct PreparedOperation {
  explicit PreparedOperation(const Request& given)
      : spec(FindOperation(given.operation)), suite(given.suite) {}
  // A copy's request would point into the original.
  PreparedOperation(PreparedOperation&&) = default;

  // Returns what an Executor takes. The operation must have passed its checks,
  // and must not move until it has been computed.
  Executor::Item AsItem() { return {&*request, &response}; }

  // Replaces the computed secret with the derived key, and the private key with
  // its sealed form, where the request asked for that. Call it once.
  void Finish();

  // Returns a bound on the bytes of keys, secrets and ciphertexts that the
  // finished response will hold.
  size_t MostResponseBytes() const;

  // Returns the raw private key that it came with, even if it has failed later
  // checks. That is empty if there is none, or if it did not open.
  ByteView given_key() const {
    return request ? request->request().private_key : opened_key;
  }

  // Returns sealed_under if the key opened, and otherwise nothing.
  std::string_view opened_with() const {
    return opened_key.empty() ? std::string_view() : sealed_under;
  }

  const OperationSpec* spec;  // This is null if the operation is unknown.
  Suite suite;                // This is as the caller gave it, perhaps unknown.
  Role role = Role::kUnspecified;
  std::string id;  // This is the caller's name for the operation.

  // The request is set if it has passed the checks. It points into the two
  // buffers below.
  std::optional<CheckedRequest> request;
  SecretBytes byte_strings;
  SecretBytes opened_key;
  // This is the id of the sealing key that a sealed key names, or empty.
  std::string sealed_under;
  // This names the other caller whose sealed key it has opened, or is empty.
  std::string owner;
  // This is the digest of the key that a Reencrypt goes to, or empty.
  std::string recipient;

  // The response holds the first fault of the checks, or else what was
  // computed.
  Response response;
  // The request may point to the derivation, which therefore never moves.
  std::unique_ptr<const KeyDerivation> derivation;
  std::optional<SealingTerms> sealing;
};

}  // namespace isokex

#endif  // ISOKEX_OPERATIONS_PREPARED_OPERATION_H_
