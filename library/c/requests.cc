#include "library/c/requests.h"

#include <cstdint>

#include "core/engine/operations.h"

namespace isokex {
namespace {

ByteView View(const isokex_bytes& bytes) { return {bytes.data, bytes.size}; }

}  // namespace

absl::StatusOr<OperationRequest> ReadCRequest(const isokex_request& given) {
  const auto has = [&](uint32_t flag) { return (given.flags & flag) != 0; };
  if (has(~kKnownFlags)) {
    return Refusal(Reason::kBadField,
                   "flags has a bit that is unknown to this library");
  }
  if (has(ISOKEX_HKDF_SHA384) && has(ISOKEX_HKDF_SHA512)) {
    return Refusal(Reason::kBadField,
                   "flags has both ISOKEX_HKDF_SHA384 and ISOKEX_HKDF_SHA512");
  }
  for (const isokex_bytes& bytes :
       {given.private_key, given.public_key, given.ciphertext, given.plaintext,
        given.info, given.aad, given.derive_salt, given.derive_info}) {
    if (bytes.data == nullptr && bytes.size > 0)
      return Refusal(Reason::kBadField, "a byte string has a size but no data");
  }

  OperationRequest request = {
      {.operation = static_cast<Operation>(given.operation),
       .suite = static_cast<Suite>(given.suite),
       .role = static_cast<Role>(given.role),
       .encoding = static_cast<Encoding>(given.encoding),
       .skip_validation = has(ISOKEX_SKIP_VALIDATION),
       .private_key = View(given.private_key),
       .public_key = View(given.public_key),
       .ciphertext = View(given.ciphertext),
       .plaintext = View(given.plaintext),
       .info = View(given.info),
       .aad = View(given.aad),
       .aead = static_cast<Aead>(given.aead),
       .implicit_rejection = has(ISOKEX_IMPLICIT_REJECTION)}};
  if (has(ISOKEX_HKDF_SHA384)) request.kdf = Kdf::kHkdfSha384;
  if (has(ISOKEX_HKDF_SHA512)) request.kdf = Kdf::kHkdfSha512;
  if (has(ISOKEX_KEY_IS_SEALED)) {
    request.key_form = KeyForm::kSealed;
  } else if (given.private_key.data != nullptr) {
    request.key_form = KeyForm::kRaw;
  }
  request.seal = has(ISOKEX_SEAL);
  request.ttl_seconds = given.ttl_seconds;

  const DerivationFields derive = {given.derive_length,
                                   AsString(View(given.derive_salt)),
                                   AsString(View(given.derive_info))};
  const OperationSpec* const spec = FindOperation(request.operation);
  if (has(ISOKEX_DERIVE)) {
    request.derive = derive;
  } else if (spec != nullptr && spec->outputs.shared_secret &&
             (derive.length != 0 || !derive.salt.empty() ||
              !derive.info.empty())) {
    return Refusal(
        Reason::kBadField,
        "derive_length, derive_salt and derive_info need "
        "ISOKEX_DERIVE in flags; without it the secret would be raw");
  }
  return request;
}

}  // namespace isokex
