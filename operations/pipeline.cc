#include "operations/pipeline.h"

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "core/engine/catalog.h"
#include "core/engine/key_derivation.h"
#include "keys/fingerprint.h"
#include "keys/sealed_key.h"

namespace isokex {
namespace {

// This is far above the byte strings of any valid operation together.
constexpr size_t kMaxCopiedBytes = size_t{256} << 10;
// The core wipes its own part of the stack, and this covers sealing's.
constexpr size_t kSealingStackBytes = size_t{32} << 10;

// Clears the fields that the operation's RPC lacks, and fills in those that it
// implies.
void KeepOwnFields(const OperationSpec& spec, OperationRequest& request) {
  static_cast<Request&>(request) = WithOnly(spec.inputs, request);
  if (!spec.inputs.private_key) request.key_form = KeyForm::kUnset;
  if (!spec.takes_derive()) request.derive.reset();
  if (!spec.outputs.private_key) {
    request.seal = false;
    request.ttl_seconds = 0;
  }
  if (spec.operation == Operation::kSealPrivateKey) request.seal = true;
}

// Copies the request's byte strings into `storage` and points it there, so that
// its message can be wiped and freed while it waits. Strings that are too long
// for any operation stay where they are, to be refused by their length.
bool CopyByteStrings(Request& request, SecretBytes& storage) {
  size_t size = 0;
  for (const auto member : kByteStrings) size += (request.*member).size();
  if (size > kMaxCopiedBytes) return false;
  storage.resize(size);
  MutableByteView unused = storage;
  for (const auto member : kByteStrings) {
    ByteView& bytes = request.*member;
    std::ranges::copy(bytes, unused.begin());
    bytes = unused.first(bytes.size());
    unused = unused.subspan(bytes.size());
  }
  return true;
}

// The raw secret of a message's first bytes is all that HPKE needs to open the
// message. A derived one is safe: HPKE takes the secret as HKDF's salt or
// behind a label, and `derive` only as the whole input.
absl::Status CheckCannotDecrypt(const OperationSpec& spec,
                                const OperationRequest& request,
                                const SuiteInfo& suite, const Caller& caller) {
  const auto has = [&](Operation operation) {
    return std::ranges::count(suite.operations, operation) > 0;
  };
  if (request.key_form != KeyForm::kSealed || !spec.outputs.shared_secret ||
      request.derive || !has(spec.operation) || !has(Operation::kDecrypt) ||
      caller.May(OperationName(Operation::kDecrypt), suite.suite)) {
    return absl::OkStatus();
  }
  return Refusal(
      Reason::kOperationNotAllowed,
      absl::StrCat("the policy does not give the caller '", caller.name,
                   "' Decrypt on ", suite.name, ", and a raw secret of ",
                   spec.name,
                   " would open this sealed key's messages; set derive on both "
                   "sides, or add Decrypt to the caller's operations"));
}

// Whoever may re-encrypt to a key of its own choice can read the plaintext.
absl::Status CheckMayMoveTo(const std::string& recipient,
                            const SuiteInfo& suite, const Caller& caller) {
  const std::string_view opening =
      OperationName(OpeningOperation(*FindScheme(suite.suite)));
  if (caller.May(opening, suite.suite) ||
      std::ranges::count(caller.recipients, recipient) > 0) {
    return absl::OkStatus();
  }
  return Refusal(Reason::kOperationNotAllowed,
                 absl::StrCat("the policy does not give the caller '",
                              caller.name, "' ", opening, " on ", suite.name,
                              ", so it may re-encrypt only to its recipients; "
                              "new_public_key is not one, and has the SHA-256 ",
                              recipient));
}

// Checks the fields that the core never sees.
absl::Status CheckOuterFields(const OperationRequest& request,
                              const CheckedFields& fields,
                              PreparedOperation& prepared) {
  if (prepared.spec->inputs.private_key &&
      request.key_form == KeyForm::kUnset) {
    return Refusal(Reason::kBadField,
                   "private_key is unset; give private_key.raw or "
                   "private_key.sealed");
  }
  if (request.key_form == KeyForm::kSealed && request.skip_validation) {
    return Refusal(Reason::kBadField,
                   "skip_validation cannot go with a sealed private_key, which "
                   "an invalid peer key could leak");
  }
  if (request.ttl_seconds != 0 && !request.seal) {
    return Refusal(Reason::kBadField,
                   "ttl_seconds needs seal: a raw key cannot expire");
  }
  const std::optional<DerivationFields>& derive = request.derive;
  if (!derive) return absl::OkStatus();
  if (prepared.spec->inputs.recipient &&
      OpeningOperation(fields.scheme()) == Operation::kDecrypt) {
    return Refusal(Reason::kBadField,
                   absl::StrCat("derive must be unset; a message of ",
                                fields.suite().name, " is moved as it is"));
  }
  ABSL_ASSIGN_OR_RETURN(
      KeyDerivation derivation,
      KeyDerivation::Create(derive->length, derive->salt, derive->info));
  prepared.derivation = std::make_unique<KeyDerivation>(std::move(derivation));
  return absl::OkStatus();
}

absl::StatusOr<CheckedRequest> CheckKeys(const CheckedFields& fields,
                                         const Keyring* keyring) {
  const Request& request = fields.request();
  if (keyring != nullptr && fields.operation().inputs.private_key) {
    ABSL_RETURN_IF_ERROR(keyring->CheckNotRevoked(request.suite, request.role,
                                                  request.private_key));
  }
  return CheckedRequest::Of(fields);
}

// This is not inlined, so that its frames lie in the stack that Run wipes.
[[gnu::noinline]] std::vector<PreparedOperation> RunUnwiped(
    const Pipeline& pipeline, Executor& executor,
    std::span<const OperationRequest> requests, const Caller& caller,
    Pacer* pacer, RandomSource& random) {
  const absl::Time now = absl::Now();
  std::vector<PreparedOperation> operations;
  operations.reserve(requests.size());  // The items point into it.
  std::vector<Executor::Item> items;
  for (const OperationRequest& request : requests) {
    PreparedOperation& prepared =
        operations.emplace_back(pipeline.Prepare(request, caller, now));
    if (prepared.request) items.push_back(prepared.AsItem());
  }
  executor.RunAll(items, random, pacer);
  for (PreparedOperation& operation : operations) operation.Finish();
  return operations;
}

}  // namespace

PreparedOperation Pipeline::Prepare(OperationRequest request,
                                    const Caller& caller,
                                    absl::Time now) const {
  PreparedOperation prepared(request);
  if (prepared.spec != nullptr) KeepOwnFields(*prepared.spec, request);
  prepared.role = request.role;
  if (request.key_form == KeyForm::kSealed)
    prepared.sealed_under = SealingKeyIdOf(request.private_key);
  prepared.response.status = Check(request, caller, now, prepared);
  if (!prepared.response.status.ok()) prepared.byte_strings = SecretBytes();
  return prepared;
}

// The checks come in the order in which the contract reports faults.
absl::Status Pipeline::Check(OperationRequest& request, const Caller& caller,
                             absl::Time now,
                             PreparedOperation& prepared) const {
  if (request.id.size() > kMaxOperationIdBytes) {
    return Refusal(Reason::kBadField,
                   absl::StrCat("id has ", request.id.size(),
                                " bytes, and may have ", kMaxOperationIdBytes));
  }
  prepared.id = request.id;
  if (prepared.spec == nullptr) {
    return Refusal(Reason::kBadField,
                   "the operation is unset, or of a kind that this version of "
                   "isokex does not know");
  }
  ABSL_RETURN_IF_ERROR(CheckPermission(request, caller, prepared));
  const bool copied = CopyByteStrings(request, prepared.byte_strings);
  ABSL_ASSIGN_OR_RETURN(CheckedFields fields, CheckedFields::Of(request));
  ABSL_RETURN_IF_ERROR(CheckOuterFields(request, fields, prepared));
  if (prepared.spec->inputs.recipient)
    fields.set_derivation(prepared.derivation.get());
  const bool needs_keyring = request.seal || prepared.spec->inputs.private_key;
  const std::shared_ptr<const Keyring> keyring =
      needs_keyring && keyrings_ != nullptr ? keyrings_->Current() : nullptr;
  ABSL_RETURN_IF_ERROR(ApplySealing(request, caller, keyring, now, prepared));
  const bool is_sealed = request.key_form == KeyForm::kSealed;
  if (is_sealed) fields.set_private_key(prepared.opened_key);
  const absl::StatusOr<CheckedRequest> checked =
      CheckKeys(fields, keyring.get());
  if (!checked.ok()) {
    // The audit log names this key even if it is revoked, or another is faulty.
    if (copied && !is_sealed) {
      prepared.opened_key.assign(request.private_key.begin(),
                                 request.private_key.end());
    }
    return checked.status();
  }
  if (!copied)
    return absl::InternalError("the request is valid, but too long to queue");
  prepared.request = *checked;
  return absl::OkStatus();
}

// An unknown suite passes, since the core refuses it in better words.
absl::Status Pipeline::CheckPermission(const OperationRequest& request,
                                       const Caller& caller,
                                       PreparedOperation& prepared) const {
  const OperationSpec& spec = *prepared.spec;
  if (spec.inputs.recipient && !request.new_public_key.empty())
    prepared.recipient = PublicKeyDigest(request.new_public_key);
  const SuiteInfo* const suite = FindSuite(request.suite);
  if (suite == nullptr) return absl::OkStatus();
  for (const SuiteInfo* used : {suite, FindSuite(request.new_suite)}) {
    if (used == nullptr) continue;
    ABSL_RETURN_IF_ERROR(rules_.suites.Check(*used));
    ABSL_RETURN_IF_ERROR(caller.Check(spec.name, *used));
  }
  if (!prepared.recipient.empty())
    return CheckMayMoveTo(prepared.recipient, *suite, caller);
  return CheckCannotDecrypt(spec, request, *suite, caller);
}

absl::Status Pipeline::ApplySealing(
    const OperationRequest& request, const Caller& caller,
    const std::shared_ptr<const Keyring>& keyring, absl::Time now,
    PreparedOperation& prepared) const {
  const bool is_sealed = request.key_form == KeyForm::kSealed;
  if (!request.seal && !is_sealed) {
    if (!rules_.require_sealed_keys) return absl::OkStatus();
    if (prepared.spec->outputs.private_key) {
      return Refusal(Reason::kSealingRequired,
                     "this server returns no raw private key; set seal");
    }
    if (prepared.spec->inputs.private_key) {
      return Refusal(Reason::kSealingRequired,
                     "this server takes no private_key.raw; import it with "
                     "SealPrivateKey and send private_key.sealed");
    }
    return absl::OkStatus();
  }

  if (keyring == nullptr) {
    return Refusal(Reason::kSealingKeyUnavailable,
                   "there is no keyring to seal or open private keys with; "
                   "give one with --keyring, or in a library's options");
  }
  absl::Time expiry = request.ttl_seconds == 0
                          ? absl::InfiniteFuture()
                          : now + absl::Seconds(request.ttl_seconds);
  if (is_sealed) {
    ABSL_ASSIGN_OR_RETURN(OwnedKey opened,
                          caller.Open(*keyring, request.suite, request.role,
                                      request.private_key, now));
    prepared.opened_key = std::move(opened.private_key);
    prepared.owner = std::move(opened.owner);
    expiry = std::min(expiry, opened.expiry);
  }
  if (request.seal) {
    prepared.sealing = {
        keyring, prepared.owner.empty() ? caller.name : prepared.owner, expiry};
  }
  return absl::OkStatus();
}

std::vector<PreparedOperation> Pipeline::Run(
    Executor& executor, std::span<const OperationRequest> requests,
    const Caller& caller, Pacer* pacer, RandomSource& random) const {
  std::vector<PreparedOperation> operations =
      RunUnwiped(*this, executor, requests, caller, pacer, random);
  WipeStack(kSealingStackBytes);
  return operations;
}

}  // namespace isokex
