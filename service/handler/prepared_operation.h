#ifndef ISOKEX_SERVICE_HANDLER_PREPARED_OPERATION_H_
#define ISOKEX_SERVICE_HANDLER_PREPARED_OPERATION_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "core/suite.h"
#include "isokex/v1/key_exchange.pb.h"
#include "service/handler/key_derivation.h"
#include "service/sealing/keyring.h"

namespace isokex {

// How to seal the private key that an operation returns.
struct SealingOrder {
  std::shared_ptr<const Keyring> keyring;
  std::string caller;
  absl::Time expiry;
};

// An operation after the checks that take no time. It owns all that it needs,
// so the request that it came from can be wiped.
struct PreparedOperation {
  bool NeedsEngine() const {
    return status.ok() && rpc != v1::Operation::kSealPrivateKey;
  }
  // Valid while this object is.
  Request ToRequest() const {
    Request request = fields;
    request.private_key = private_key;
    request.public_key = public_key;
    request.ciphertext = ciphertext;
    return request;
  }

  v1::Operation::RequestCase rpc = v1::Operation::REQUEST_NOT_SET;
  absl::Status status;  // The first fault.
  Request fields;       // Its byte strings are empty: they are below.
  SecretBytes private_key;
  Bytes public_key;
  Bytes ciphertext;
  std::optional<KeyDerivation> derivation;
  std::optional<SealingOrder> sealing;
  // The id of the sealing key that opened private_key, if one did.
  std::string opened_with;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_HANDLER_PREPARED_OPERATION_H_
