// One operation of a call, from its checks to its result. It owns all that it
// needs, so the message that it came from is wiped before it waits in a queue.

#ifndef ISOKEX_SERVICE_HANDLER_PREPARED_OPERATION_H_
#define ISOKEX_SERVICE_HANDLER_PREPARED_OPERATION_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/time/time.h"
#include "core/engine/checked_request.h"
#include "core/engine/executor.h"
#include "core/suite.h"
#include "service/handler/key_derivation.h"
#include "service/handler/methods.h"
#include "service/sealing/keyring.h"

namespace isokex {

// How to seal the private key that an operation returns.
struct SealingTerms {
  std::shared_ptr<const Keyring> keyring;
  Role role;
  std::string caller;
  absl::Time expiry;
};

struct PreparedOperation {
  PreparedOperation(const Method* of_method, Suite of_suite)
      : method(of_method), suite(of_suite) {}
  // A copy's request would point into the original.
  PreparedOperation(PreparedOperation&&) = default;

  bool NeedsWorker() const { return request && !method->only_seals; }
  // What a worker is given, if one is needed. Valid until this object moves.
  Executor::Item AsItem() { return {&*request, &response}; }

  // The raw private key that it came with, even if it has failed later checks.
  // Empty if there is none, or it did not open.
  ByteView given_key() const {
    return request ? request->request().private_key : opened_key;
  }

  // The same as sealed_under, if the key opened.
  std::string_view opened_with() const {
    return opened_key.empty() ? std::string_view() : sealed_under;
  }

  const Method* method;  // Null if the operation's request is unset.
  Suite suite;           // As the caller gave it, so perhaps unknown.
  Role role = Role::kUnspecified;
  std::string id;  // The caller's name for it.

  // Set if it has passed the checks. It points into the two buffers below.
  std::optional<CheckedRequest> request;
  SecretBytes byte_strings;
  SecretBytes opened_key;
  // The id of the sealing key that its sealed key names, or empty.
  std::string sealed_under;

  // Holds the first fault of the checks, or else what a worker has computed.
  Response response;
  std::optional<KeyDerivation> derivation;
  std::optional<SealingTerms> sealing;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_HANDLER_PREPARED_OPERATION_H_
