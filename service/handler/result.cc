#include "service/handler/result.h"

#include <utility>

#include "absl/status/status_macros.h"
#include "absl/status/statusor.h"
#include "service/sealing/sealed_key.h"

namespace isokex {
namespace {

absl::Status WritePrivateKey(const PreparedOperation& operation, ByteView key,
                             v1::PrivateKey& out) {
  if (!operation.sealing) {
    out.set_raw(AsString(key));
    return absl::OkStatus();
  }
  const SealingOrder& order = *operation.sealing;
  ABSL_ASSIGN_OR_RETURN(
      const Bytes sealed,
      SealKey(order.keyring->current(),
              {operation.fields.suite, operation.fields.role, order.caller},
              key, order.expiry));
  out.set_sealed(AsString(sealed));
  return absl::OkStatus();
}

// Fills whichever fields this RPC's response has.
template <class Message>
absl::Status Write(const PreparedOperation& operation, const Response& computed,
                   Message* out) {
  if constexpr (requires { out->private_key(); }) {
    ABSL_RETURN_IF_ERROR(WritePrivateKey(operation, computed.private_key,
                                         *out->mutable_private_key()));
  }
  if constexpr (requires { out->public_key(); }) {
    out->set_public_key(AsString(computed.public_key));
  }
  if constexpr (requires { out->ciphertext(); }) {
    out->set_ciphertext(AsString(computed.ciphertext));
  }
  if constexpr (requires { out->valid(); }) {
    out->set_valid(true);
    out->set_j_invariant(AsString(computed.j_invariant));
  }
  if constexpr (requires { out->shared_secret(); }) {
    SecretBytes secret = computed.shared_secret;
    if (operation.derivation) {
      ABSL_ASSIGN_OR_RETURN(secret, operation.derivation->Derive(secret));
    }
    out->set_shared_secret(AsString(secret));
  }
  return absl::OkStatus();
}

absl::Status WriteResponse(const PreparedOperation& operation,
                           const Response* computed, v1::Result& result) {
  const auto write = [&](auto* out) {
    return Write(operation, *computed, out);
  };
  switch (operation.rpc) {
    case v1::Operation::kGenerateKeyPair:
      return write(result.mutable_generate_key_pair());
    case v1::Operation::kDerivePublicKey:
      return write(result.mutable_derive_public_key());
    case v1::Operation::kComputeSharedSecret:
      return write(result.mutable_compute_shared_secret());
    case v1::Operation::kAcceptExchange:
      return write(result.mutable_accept_exchange());
    case v1::Operation::kValidatePublicKey:
      return write(result.mutable_validate_public_key());
    case v1::Operation::kCompressPublicKey:
      return write(result.mutable_compress_public_key());
    case v1::Operation::kDecompressPublicKey:
      return write(result.mutable_decompress_public_key());
    case v1::Operation::kEncapsulate:
      return write(result.mutable_encapsulate());
    case v1::Operation::kDecapsulate:
      return write(result.mutable_decapsulate());
    case v1::Operation::kSealPrivateKey:
      return WritePrivateKey(
          operation, operation.private_key,
          *result.mutable_seal_private_key()->mutable_private_key());
    case v1::Operation::REQUEST_NOT_SET:
      break;
  }
  return absl::InternalError("an operation without a request was accepted");
}

}  // namespace

v1::Result MakeResult(const PreparedOperation& operation,
                      const Response* computed) {
  absl::Status status =
      computed != nullptr ? computed->status : operation.status;
  v1::Result result;
  if (status.ok()) status = WriteResponse(operation, computed, result);
  if (status.ok()) return result;

  const Reason reason = ReasonOf(status);
  if (operation.rpc != v1::Operation::kValidatePublicKey ||
      !IsKeyFault(reason)) {
    return FailedResult(status);
  }
  v1::ValidatePublicKeyResponse& invalid =
      *result.mutable_validate_public_key();
  invalid.set_reason(static_cast<v1::Reason>(reason));
  invalid.set_detail(status.message());
  return result;
}

v1::Result FailedResult(const absl::Status& status) {
  v1::Result result;
  v1::Failure& failure = *result.mutable_failure();
  failure.set_code(status.raw_code());
  failure.set_reason(static_cast<v1::Reason>(ReasonOf(status)));
  failure.set_message(status.message());
  return result;
}

absl::Status StatusOf(const v1::Result& result) {
  if (!result.has_failure()) return absl::OkStatus();
  const v1::Failure& failure = result.failure();
  if (failure.reason() == v1::REASON_UNSPECIFIED) {
    return {static_cast<absl::StatusCode>(failure.code()), failure.message()};
  }
  return Refusal(static_cast<Reason>(failure.reason()), failure.message());
}

}  // namespace isokex
