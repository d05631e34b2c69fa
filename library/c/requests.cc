#include "library/c/requests.h"

#include <cstdint>
#include <initializer_list>

#include "absl/status/status_macros.h"
#include "core/engine/operations.h"

namespace isokex {
namespace {

ByteView View(const isokex_bytes& bytes) { return {bytes.data, bytes.size}; }

absl::Status CheckHaveData(std::initializer_list<isokex_bytes> strings) {
  for (const isokex_bytes& bytes : strings) {
    if (bytes.data == nullptr && bytes.size > 0)
      return Refusal(Reason::kBadField, "a byte string has a size but no data");
  }
  return absl::OkStatus();
}

absl::Status ReadRecipient(const isokex_recipient* given, Request& request) {
  if (given == nullptr) {
    return Refusal(Reason::kBadField,
                   "ISOKEX_REENCRYPT needs a recipient; call isokex_reencrypt");
  }
  ABSL_RETURN_IF_ERROR(
      CheckHaveData({given->new_public_key, given->new_info, given->new_aad}));
  if (given->new_kdf == ISOKEX_HKDF_SHA384) {
    request.new_kdf = Kdf::kHkdfSha384;
  } else if (given->new_kdf == ISOKEX_HKDF_SHA512) {
    request.new_kdf = Kdf::kHkdfSha512;
  } else if (given->new_kdf != 0) {
    return Refusal(
        Reason::kBadField,
        "new_kdf must be 0, ISOKEX_HKDF_SHA384 or ISOKEX_HKDF_SHA512");
  }
  request.new_suite = static_cast<Suite>(given->new_suite);
  request.new_aead = static_cast<Aead>(given->new_aead);
  request.new_public_key = View(given->new_public_key);
  request.new_info = View(given->new_info);
  request.new_aad = View(given->new_aad);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<OperationRequest> ReadCRequest(
    const isokex_request& given, const isokex_recipient* recipient) {
  const auto has = [&](uint32_t flag) { return (given.flags & flag) != 0; };
  if (has(~kKnownFlags)) {
    return Refusal(Reason::kBadField,
                   "flags has a bit that is unknown to this library");
  }
  if (has(ISOKEX_HKDF_SHA384) && has(ISOKEX_HKDF_SHA512)) {
    return Refusal(Reason::kBadField,
                   "flags has both ISOKEX_HKDF_SHA384 and ISOKEX_HKDF_SHA512");
  }
  ABSL_RETURN_IF_ERROR(CheckHaveData(
      {given.private_key, given.public_key, given.ciphertext, given.plaintext,
       given.info, given.aad, given.derive_salt, given.derive_info}));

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
  if (spec != nullptr && spec->inputs.recipient)
    ABSL_RETURN_IF_ERROR(ReadRecipient(recipient, request));
  if (has(ISOKEX_DERIVE)) {
    request.derive = derive;
  } else if (spec != nullptr && spec->takes_derive() &&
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
