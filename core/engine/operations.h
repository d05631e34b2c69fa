// The table of operations. A row says which fields an operation reads, what it
// costs and what computes it. The checks, the scheduler's estimates, the
// service, its metrics and the command all follow from the rows.

#ifndef ISOKEX_CORE_ENGINE_OPERATIONS_H_
#define ISOKEX_CORE_ENGINE_OPERATIONS_H_

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>

#include "core/engine/implementation.h"
#include "core/scheme/scheme.h"
#include "core/suite.h"

namespace isokex {

// Whose public key an operation reads. A peer has the other role, and its key
// is the RPC's peer_public_key.
enum class PublicKeyInput : uint8_t { kNone, kOwn, kPeers };

// The fields of Request that an operation reads, besides the suite.
struct OperationInputs {
  bool role = false;
  bool encoding = false;
  bool skip_validation = false;
  bool private_key = false;
  PublicKeyInput public_key = PublicKeyInput::kNone;
  bool ciphertext = false;
  bool plaintext = false;
  bool message_context = false;  // info, aad and aead.
};

struct OperationSpec {
  Operation operation;
  std::string_view name;  // Of its RPC.
  OperationInputs inputs;
  Steps steps;  // How often it takes each.
  const Implementation& implementation;
};

// In the order of the enum.
inline constexpr OperationSpec kOperations[] = {
    {Operation::kGenerateKeyPair,
     "GenerateKeyPair",
     {.role = true, .encoding = true},
     {.generate = 1},
     kByMethod<Scheme, &Scheme::GenerateKeyPair>},
    {Operation::kDerivePublicKey,
     "DerivePublicKey",
     {.role = true, .encoding = true, .private_key = true},
     {.generate = 1},
     kByMethod<Scheme, &Scheme::DerivePublicKey>},
    {Operation::kComputeSharedSecret,
     "ComputeSharedSecret",
     {.role = true,
      .skip_validation = true,
      .private_key = true,
      .public_key = PublicKeyInput::kPeers},
     {.validate = 1, .agree = 1},
     kByMethod<KeyAgreement, &KeyAgreement::ComputeSharedSecret>},
    {Operation::kAcceptExchange,
     "AcceptExchange",
     {.role = true,
      .encoding = true,
      .skip_validation = true,
      .public_key = PublicKeyInput::kPeers},
     {.generate = 1, .validate = 1, .agree = 1},
     kByMethod<KeyAgreement, &KeyAgreement::AcceptExchange>},
    {Operation::kValidatePublicKey,
     "ValidatePublicKey",
     {.role = true, .public_key = PublicKeyInput::kOwn},
     {.validate = 1},
     kByMethod<Scheme, &Scheme::ValidatePublicKey>},
    {Operation::kCompressPublicKey,
     "CompressPublicKey",
     {.role = true, .public_key = PublicKeyInput::kOwn},
     {.validate = 1, .compress = 1, .decompress = 1},
     kByMethod<KeyCompression, &KeyCompression::CompressPublicKey>},
    {Operation::kDecompressPublicKey,
     "DecompressPublicKey",
     {.role = true, .public_key = PublicKeyInput::kOwn},
     {.validate = 1, .decompress = 1},
     kByMethod<KeyCompression, &KeyCompression::DecompressPublicKey>},
    {Operation::kEncapsulate,
     "Encapsulate",
     {.skip_validation = true, .public_key = PublicKeyInput::kOwn},
     {.generate = 1, .validate = 1, .agree = 1},
     kByMethod<KeyEncapsulation, &KeyEncapsulation::Encapsulate>},
    {Operation::kDecapsulate,
     "Decapsulate",
     {.private_key = true, .ciphertext = true},
     {.generate = 1, .validate = 1, .agree = 1},
     kByMethod<KeyEncapsulation, &KeyEncapsulation::Decapsulate>},
    {Operation::kEncrypt,
     "Encrypt",
     {.public_key = PublicKeyInput::kOwn,
      .plaintext = true,
      .message_context = true},
     {.generate = 1, .validate = 1, .agree = 1},
     kByMethod<MessageEncryption, &MessageEncryption::Encrypt>},
    {Operation::kDecrypt,
     "Decrypt",
     {.private_key = true, .ciphertext = true, .message_context = true},
     {.generate = 1, .validate = 1, .agree = 1},
     kByMethod<MessageEncryption, &MessageEncryption::Decrypt>},
};

// Null for a number that names no operation.
constexpr const OperationSpec* FindOperation(Operation operation) {
  const auto index = static_cast<size_t>(operation);
  return index < std::size(kOperations) ? &kOperations[index] : nullptr;
}

static_assert([] {
  for (const OperationSpec& row : kOperations) {
    if (FindOperation(row.operation) != &row) return false;
  }
  return true;
}());

}  // namespace isokex

#endif  // ISOKEX_CORE_ENGINE_OPERATIONS_H_
