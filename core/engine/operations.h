// This is the table of operations. A row says which fields an operation reads
// and returns, what it costs and what computes it. The checks, the scheduler's
// estimates, the server, the command and the libraries all follow from it.

#ifndef ISOKEX_CORE_ENGINE_OPERATIONS_H_
#define ISOKEX_CORE_ENGINE_OPERATIONS_H_

#include <cstdint>
#include <string_view>

#include "core/engine/implementation.h"
#include "core/engine/key_check.h"
#include "core/engine/reencryption.h"
#include "core/scheme/scheme.h"
#include "core/suite.h"

namespace isokex {

// This says whose public key an operation reads. A peer has the other role, and
// its key is the RPC's peer_public_key.
enum class PublicKeyInput : uint8_t { kNone, kOwn, kPeers };

// These are the fields of Request that an operation reads, besides the suite.
struct OperationInputs {
  bool role = false;
  bool encoding = false;
  bool skip_validation = false;
  bool private_key = false;
  PublicKeyInput public_key = PublicKeyInput::kNone;
  bool ciphertext = false;
  bool plaintext = false;
  bool message_context = false;  // This stands for info, aad, aead and kdf.
  bool implicit_rejection = false;
  bool recipient = false;  // This stands for the fields named "new_...".
};

// These are the fields of Response that an operation fills. A private key can
// be sealed on its way out, and a shared secret can be derived from.
struct OperationOutputs {
  bool private_key = false;
  bool public_key = false;
  bool ciphertext = false;
  bool shared_secret = false;
  bool plaintext = false;
  // The answer is whether a key is valid, and a valid key's j-invariant.
  bool verdict = false;
};

struct OperationSpec {
  // Says whether a request can have its secret replaced with a derived key.
  constexpr bool takes_derive() const {
    return outputs.shared_secret || inputs.recipient;
  }

  Operation operation;
  std::string_view name;  // This is the RPC's name.
  OperationInputs inputs;
  OperationOutputs outputs;
  Steps steps;  // These say how often it takes each step.
  const Implementation& implementation;
};

inline constexpr OperationSpec kOperations[] = {
    {Operation::kGenerateKeyPair,
     "GenerateKeyPair",
     {.role = true, .encoding = true},
     {.private_key = true, .public_key = true},
     {.generate = 1},
     kByMethod<Scheme, &Scheme::GenerateKeyPair>},
    {Operation::kDerivePublicKey,
     "DerivePublicKey",
     {.role = true, .encoding = true, .private_key = true},
     {.public_key = true},
     {.generate = 1},
     kByMethod<Scheme, &Scheme::DerivePublicKey>},
    {Operation::kComputeSharedSecret,
     "ComputeSharedSecret",
     {.role = true,
      .skip_validation = true,
      .private_key = true,
      .public_key = PublicKeyInput::kPeers},
     {.shared_secret = true},
     {.validate = 1, .agree = 1},
     kByMethod<KeyAgreement, &KeyAgreement::ComputeSharedSecret>},
    {Operation::kAcceptExchange,
     "AcceptExchange",
     {.role = true,
      .encoding = true,
      .skip_validation = true,
      .public_key = PublicKeyInput::kPeers},
     {.public_key = true, .shared_secret = true},
     {.generate = 1, .validate = 1, .agree = 1},
     kByMethod<KeyAgreement, &KeyAgreement::AcceptExchange>},
    {Operation::kValidatePublicKey,
     "ValidatePublicKey",
     {.role = true, .public_key = PublicKeyInput::kOwn},
     {.verdict = true},
     {.validate = 1},
     kByMethod<Scheme, &Scheme::ValidatePublicKey>},
    {Operation::kCompressPublicKey,
     "CompressPublicKey",
     {.role = true, .public_key = PublicKeyInput::kOwn},
     {.public_key = true},
     {.validate = 1, .compress = 1, .decompress = 1},
     kByMethod<KeyCompression, &KeyCompression::CompressPublicKey>},
    {Operation::kDecompressPublicKey,
     "DecompressPublicKey",
     {.role = true, .public_key = PublicKeyInput::kOwn},
     {.public_key = true},
     {.validate = 1, .decompress = 1},
     kByMethod<KeyCompression, &KeyCompression::DecompressPublicKey>},
    {Operation::kEncapsulate,
     "Encapsulate",
     {.skip_validation = true, .public_key = PublicKeyInput::kOwn},
     {.ciphertext = true, .shared_secret = true},
     {.generate = 1, .validate = 1, .agree = 1},
     kByMethod<KeyEncapsulation, &KeyEncapsulation::Encapsulate>},
    {Operation::kDecapsulate,
     "Decapsulate",
     {.private_key = true, .ciphertext = true, .implicit_rejection = true},
     {.shared_secret = true},
     {.generate = 1, .validate = 1, .agree = 1},
     kByMethod<KeyEncapsulation, &KeyEncapsulation::Decapsulate>},
    {Operation::kSealPrivateKey,
     "SealPrivateKey",
     {.role = true, .private_key = true},
     {.private_key = true},
     {.generate = 1},
     kCheckAndReturnKey},
    {Operation::kEncrypt,
     "Encrypt",
     {.public_key = PublicKeyInput::kOwn,
      .plaintext = true,
      .message_context = true},
     {.ciphertext = true},
     {.generate = 1, .validate = 1, .agree = 1},
     kByMethod<MessageEncryption, &MessageEncryption::Encrypt>},
    {Operation::kDecrypt,
     "Decrypt",
     {.private_key = true, .ciphertext = true, .message_context = true},
     {.plaintext = true},
     {.generate = 1, .validate = 1, .agree = 1},
     kByMethod<MessageEncryption, &MessageEncryption::Decrypt>},
    {Operation::kReencrypt,
     "Reencrypt",
     {.private_key = true,
      .ciphertext = true,
      .message_context = true,
      .recipient = true},
     {.ciphertext = true},
     {.generate = 1, .validate = 1, .agree = 1},
     kOpenAndEncrypt},
};

// Returns null for a number that names no operation.
constexpr const OperationSpec* FindOperation(Operation operation) {
  for (const OperationSpec& row : kOperations) {
    if (row.operation == operation) return &row;
  }
  return nullptr;
}

static_assert(
    [] {
      for (const OperationSpec& row : kOperations) {
        if (FindOperation(row.operation) != &row) return false;
      }
      return true;
    }(),
    "each operation has one row");

}  // namespace isokex

#endif  // ISOKEX_CORE_ENGINE_OPERATIONS_H_
