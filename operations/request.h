// This is one operation as a front end hands it over: the core's request, and
// the fields that are acted on before and after the core computes. It points
// into the front end's own memory.

#ifndef ISOKEX_OPERATIONS_REQUEST_H_
#define ISOKEX_OPERATIONS_REQUEST_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/suite.h"

namespace isokex {

inline constexpr size_t kMaxOperationIdBytes = 256;

// This says what the bytes of Request::private_key are.
enum class KeyForm : uint8_t { kUnset, kRaw, kSealed };

// This is the contract's KeyDerivation, before it is checked.
struct DerivationFields {
  uint32_t length = 0;
  std::string_view salt;
  std::string_view info;
};

// An operation ignores the fields that its RPC lacks.
struct OperationRequest : Request {
  KeyForm key_form = KeyForm::kUnset;
  bool seal = false;
  uint32_t ttl_seconds = 0;
  std::optional<DerivationFields> derive;
  std::string_view id;
};

// This lists every byte string of a request. The mapping of the contract fails
// to compile if it reads a field into one that is missing here.
inline constexpr ByteView Request::* kByteStrings[] = {
    &Request::private_key,    &Request::public_key, &Request::ciphertext,
    &Request::plaintext,      &Request::info,       &Request::aad,
    &Request::new_public_key, &Request::new_info,   &Request::new_aad};

}  // namespace isokex

#endif  // ISOKEX_OPERATIONS_REQUEST_H_
