#include "service/handler/handler.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/status/status_macros.h"
#include "service/handler/key_derivation.h"
#include "service/handler/result.h"
#include "service/sealing/sealed_key.h"

namespace isokex {

// The fields of any operation. They point into its message.
struct Handler::Fields {
  // The RPCs give the same name to the same thing, so one reader serves all.
  template <class Message>
  static Fields Of(Operation operation, const Message& message) {
    Fields fields;
    Request& request = fields.request;
    request.operation = operation;
    request.suite = static_cast<Suite>(message.suite());
    if constexpr (requires { message.role(); }) {
      request.role = static_cast<Role>(message.role());
    }
    if constexpr (requires { message.encoding(); }) {
      request.encoding = static_cast<Encoding>(message.encoding());
    }
    if constexpr (requires { message.skip_validation(); }) {
      request.skip_validation = message.skip_validation();
    }
    if constexpr (requires { message.public_key(); }) {
      request.public_key = AsBytes(message.public_key());
    }
    if constexpr (requires { message.peer_public_key(); }) {
      request.public_key = AsBytes(message.peer_public_key());
    }
    if constexpr (requires { message.ciphertext(); }) {
      request.ciphertext = AsBytes(message.ciphertext());
    }
    if constexpr (requires { message.private_key(); }) {
      fields.private_key = &message.private_key();
      request.private_key = AsBytes(message.private_key().raw());
    }
    if constexpr (requires { message.derive(); }) {
      if (message.has_derive()) fields.derive = &message.derive();
    }
    if constexpr (requires { message.ttl_seconds(); }) {
      fields.ttl_seconds = message.ttl_seconds();
      fields.seal = true;
    }
    if constexpr (requires { message.seal(); }) fields.seal = message.seal();
    return fields;
  }

  bool has_sealed_key() const {
    return private_key != nullptr && private_key->has_sealed();
  }

  Request request;
  // Null where the RPC has no such field.
  const v1::PrivateKey* private_key = nullptr;
  const v1::KeyDerivation* derive = nullptr;
  bool seal = false;  // The reply is to hold a sealed key.
  uint32_t ttl_seconds = 0;
};

Handler::Fields Handler::ReadFields(const v1::Operation& operation) {
  using enum Operation;
  switch (operation.request_case()) {
    case v1::Operation::kGenerateKeyPair:
      return Fields::Of(kGenerateKeyPair, operation.generate_key_pair());
    case v1::Operation::kDerivePublicKey:
      return Fields::Of(kDerivePublicKey, operation.derive_public_key());
    case v1::Operation::kComputeSharedSecret:
      return Fields::Of(kComputeSharedSecret,
                        operation.compute_shared_secret());
    case v1::Operation::kAcceptExchange:
      return Fields::Of(kAcceptExchange, operation.accept_exchange());
    case v1::Operation::kValidatePublicKey:
      return Fields::Of(kValidatePublicKey, operation.validate_public_key());
    case v1::Operation::kCompressPublicKey:
      return Fields::Of(kCompressPublicKey, operation.compress_public_key());
    case v1::Operation::kDecompressPublicKey:
      return Fields::Of(kDecompressPublicKey,
                        operation.decompress_public_key());
    case v1::Operation::kEncapsulate:
      return Fields::Of(kEncapsulate, operation.encapsulate());
    case v1::Operation::kDecapsulate:
      return Fields::Of(kDecapsulate, operation.decapsulate());
    case v1::Operation::kSealPrivateKey:
      // Never computed, but it takes the same keys as DerivePublicKey.
      return Fields::Of(kDerivePublicKey, operation.seal_private_key());
    case v1::Operation::REQUEST_NOT_SET:
      break;
  }
  return {};
}

void Handler::SetKeyring(Keyring keyring) {
  auto shared = std::make_shared<const Keyring>(std::move(keyring));
  const std::scoped_lock lock(mutex_);
  keyring_ = std::move(shared);
}

std::shared_ptr<const Keyring> Handler::keyring() const {
  const std::scoped_lock lock(mutex_);
  return keyring_;
}

v1::ListSuitesResponse Handler::ListSuites() const {
  v1::ListSuitesResponse response;
  for (const SuiteInfo* info : policy_.suites.Offered()) {
    v1::SuiteInfo& listed = *response.add_suites();
    listed.set_suite(static_cast<v1::Suite>(info->suite));
    listed.set_kind(static_cast<v1::Kind>(info->kind));
    listed.set_security(static_cast<v1::Security>(info->security));
    listed.set_shared_secret_bytes(info->shared_secret_bytes);
    listed.set_ciphertext_bytes(info->ciphertext_bytes);
    for (const KeySizes& sizes : info->key_sizes) {
      v1::KeySizes& out = *listed.add_key_sizes();
      out.set_role(static_cast<v1::Role>(sizes.role));
      out.set_private_key_bytes(sizes.private_key);
      out.set_public_key_bytes(sizes.public_key);
      out.set_plain_public_key_bytes(sizes.plain_public_key);
      out.set_compressed_public_key_bytes(sizes.compressed_public_key);
    }
  }
  return response;
}

absl::Status Handler::CheckPublicFields(const Fields& fields,
                                        PreparedOperation& prepared) const {
  if (prepared.rpc == v1::Operation::REQUEST_NOT_SET) {
    return Refusal(Reason::kBadField,
                   "the operation's request is unset, or of a kind that this "
                   "server does not know");
  }
  if (const SuiteInfo* info = FindSuite(fields.request.suite)) {
    ABSL_RETURN_IF_ERROR(policy_.suites.Check(*info));
  }
  ABSL_RETURN_IF_ERROR(CheckFields(fields.request));
  if (fields.private_key != nullptr &&
      fields.private_key->form_case() == v1::PrivateKey::FORM_NOT_SET) {
    return Refusal(Reason::kBadField,
                   "private_key is unset; give private_key.raw or "
                   "private_key.sealed");
  }
  if (fields.has_sealed_key() && fields.request.skip_validation) {
    return Refusal(Reason::kBadField,
                   "skip_validation cannot go with a sealed private_key, which "
                   "an invalid peer key could leak");
  }
  if (fields.ttl_seconds != 0 && !fields.seal) {
    return Refusal(Reason::kBadField,
                   "ttl_seconds needs seal: a raw key cannot expire");
  }
  if (const v1::KeyDerivation* derive = fields.derive) {
    ABSL_ASSIGN_OR_RETURN(
        prepared.derivation,
        KeyDerivation::Create(derive->length(), derive->salt(),
                              derive->info()));
  }
  return absl::OkStatus();
}

absl::Status Handler::ApplySealing(const Fields& fields,
                                   std::string_view caller, absl::Time now,
                                   PreparedOperation& prepared) const {
  if (!fields.seal && !fields.has_sealed_key()) {
    if (!policy_.require_sealed_keys) return absl::OkStatus();
    if (prepared.rpc == v1::Operation::kGenerateKeyPair) {
      return Refusal(Reason::kSealingRequired,
                     "this server returns no raw private key; set seal");
    }
    if (fields.private_key != nullptr) {
      return Refusal(Reason::kSealingRequired,
                     "this server takes no private_key.raw; import it with "
                     "SealPrivateKey and send private_key.sealed");
    }
    return absl::OkStatus();
  }

  std::shared_ptr<const Keyring> keys = keyring();
  if (keys == nullptr) {
    return Refusal(Reason::kSealingKeyUnavailable,
                   "there is no keyring to seal or open private keys with; "
                   "give one with --keyring");
  }
  absl::Time expiry = fields.ttl_seconds == 0
                          ? absl::InfiniteFuture()
                          : now + absl::Seconds(fields.ttl_seconds);
  if (fields.has_sealed_key()) {
    ABSL_ASSIGN_OR_RETURN(
        OpenedKey opened,
        OpenSealedKey(*keys,
                      {fields.request.suite, fields.request.role, caller},
                      AsBytes(fields.private_key->sealed()), now));
    prepared.private_key = std::move(opened.private_key);
    prepared.opened_with = std::move(opened.sealing_key_id);
    expiry = std::min(expiry, opened.expiry);
  }
  if (fields.seal) {
    prepared.sealing = {std::move(keys), std::string(caller), expiry};
  }
  return absl::OkStatus();
}

PreparedOperation Handler::Outline(const v1::Operation& operation) {
  const Request request = ReadFields(operation).request;
  return {.rpc = operation.request_case(),
          .fields = {request.operation, request.suite, request.role,
                     request.encoding, request.skip_validation}};
}

PreparedOperation Handler::Prepare(const v1::Operation& operation,
                                   std::string_view caller,
                                   absl::Time now) const {
  const Fields fields = ReadFields(operation);
  Request request = fields.request;
  PreparedOperation prepared = Outline(operation);

  // In the order in which the contract reports faults.
  prepared.status = [&]() -> absl::Status {
    ABSL_RETURN_IF_ERROR(CheckPublicFields(fields, prepared));
    ABSL_RETURN_IF_ERROR(ApplySealing(fields, caller, now, prepared));
    if (fields.has_sealed_key()) request.private_key = prepared.private_key;
    return CheckRequest(request);
  }();
  if (!prepared.status.ok()) return prepared;

  // Copied only now that their lengths are known to be small.
  const auto copy = [](ByteView from, auto& to) {
    to.assign(from.begin(), from.end());
  };
  if (!fields.has_sealed_key()) copy(request.private_key, prepared.private_key);
  copy(request.public_key, prepared.public_key);
  copy(request.ciphertext, prepared.ciphertext);
  return prepared;
}

v1::BatchResponse Handler::Run(Engine& engine, const v1::BatchRequest& batch,
                               std::string_view caller) const {
  std::vector<PreparedOperation> operations;
  operations.reserve(batch.operations_size());
  std::vector<Request> requests;
  for (const v1::Operation& operation : batch.operations()) {
    const PreparedOperation& prepared =
        operations.emplace_back(Prepare(operation, caller));
    if (prepared.NeedsEngine()) requests.push_back(prepared.ToRequest());
  }
  std::vector<Response> responses(requests.size());
  engine.Run(requests, responses);

  v1::BatchResponse reply;
  size_t next = 0;
  for (const PreparedOperation& prepared : operations) {
    *reply.add_results() = MakeResult(
        prepared, prepared.NeedsEngine() ? &responses[next++] : nullptr);
  }
  return reply;
}

v1::Result Handler::Run(Engine& engine, const v1::Operation& operation,
                        std::string_view caller) const {
  const PreparedOperation prepared = Prepare(operation, caller);
  if (!prepared.NeedsEngine()) return MakeResult(prepared, nullptr);
  const Response response = engine.Run(prepared.ToRequest());
  return MakeResult(prepared, &response);
}

}  // namespace isokex
