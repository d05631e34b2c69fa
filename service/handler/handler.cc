#include "service/handler/handler.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "service/handler/key_derivation.h"
#include "service/handler/methods.h"
#include "service/handler/result.h"
#include "service/handler/wire.h"
#include "service/sealing/sealed_key.h"

namespace isokex {

namespace {

// Far above the keys and other byte strings of any valid operation together.
constexpr size_t kMaxCopiedBytes = size_t{256} << 10;

bool HasSealedKey(const RequestFields& fields) {
  return fields.given_key != nullptr && fields.given_key->has_sealed();
}

// Copies the request's byte strings into `storage` and points it there, so that
// its message can be wiped and freed while it waits. Strings that are too long
// for any operation stay where they are, to be refused by their length.
bool CopyByteStrings(const Method& method, Request& request,
                     SecretBytes& storage) {
  size_t size = 0;
  for (const BoundField& field : method.request.fields) {
    if (const auto view = field.spec->read.view) size += (request.*view).size();
  }
  if (size > kMaxCopiedBytes) return false;
  storage.resize(size);
  MutableByteView unused = storage;
  for (const BoundField& field : method.request.fields) {
    if (field.spec->read.view == nullptr) continue;
    ByteView& bytes = request.*field.spec->read.view;
    std::ranges::copy(bytes, unused.begin());
    bytes = unused.first(bytes.size());
    unused = unused.subspan(bytes.size());
  }
  return true;
}

// The fields that the core never sees.
absl::Status CheckServiceFields(const RequestFields& fields,
                                PreparedOperation& prepared) {
  if (fields.given_key != nullptr &&
      fields.given_key->form_case() == v1::PrivateKey::FORM_NOT_SET) {
    return Refusal(Reason::kBadField,
                   "private_key is unset; give private_key.raw or "
                   "private_key.sealed");
  }
  if (HasSealedKey(fields) && fields.skip_validation) {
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

std::vector<std::string_view> AllowedRpcs(const Caller& caller,
                                          const SuiteInfo& suite) {
  std::vector<std::string_view> rpcs(suite.operations.size());
  std::ranges::transform(suite.operations, rpcs.begin(), OperationName);
  rpcs.push_back(kSealPrivateKeyRpc);
  std::erase_if(rpcs, [&](std::string_view rpc) {
    return !caller.May(rpc, suite.suite);
  });
  return rpcs;
}

}  // namespace

void Handler::SetKeyring(Keyring keyring) {
  auto shared = std::make_shared<const Keyring>(std::move(keyring));
  const std::scoped_lock lock(mutex_);
  keyring_ = std::move(shared);
}

std::shared_ptr<const Keyring> Handler::keyring() const {
  const std::scoped_lock lock(mutex_);
  return keyring_;
}

v1::ListSuitesResponse Handler::ListSuites(const Caller& caller) const {
  v1::ListSuitesResponse response;
  for (const SuiteInfo* info : policy_.suites.Offered()) {
    const std::vector<std::string_view> rpcs = AllowedRpcs(caller, *info);
    if (rpcs.empty()) continue;
    v1::SuiteInfo& listed = *response.add_suites();
    listed.set_suite(static_cast<v1::Suite>(info->suite));
    listed.set_kind(static_cast<v1::Kind>(info->kind));
    listed.set_security(static_cast<v1::Security>(info->security));
    listed.set_shared_secret_bytes(info->shared_secret_bytes);
    listed.set_ciphertext_bytes(info->ciphertext_bytes);
    listed.set_security_note(info->security_note);
    for (const std::string_view rpc : rpcs) listed.add_operations(rpc);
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

PreparedOperation Handler::Prepare(const v1::Operation& operation,
                                   const Caller& caller, absl::Time now) const {
  const RequestFields fields = ReadRequest(operation);
  PreparedOperation prepared(FindMethod(operation.request_case()),
                             fields.suite);
  prepared.role = fields.role;
  if (HasSealedKey(fields)) {
    prepared.sealed_under = SealingKeyIdOf(AsBytes(fields.given_key->sealed()));
  }
  if (operation.id().size() <= kMaxOperationIdBytes) {
    prepared.id = operation.id();
    prepared.response.status = Check(fields, caller, now, prepared);
  } else {
    prepared.response.status =
        Refusal(Reason::kBadField,
                absl::StrCat("id has ", operation.id().size(),
                             " bytes, and may have ", kMaxOperationIdBytes));
  }
  if (!prepared.response.status.ok()) prepared.byte_strings = SecretBytes();
  return prepared;
}

// In the order in which the contract reports faults.
absl::Status Handler::Check(RequestFields fields, const Caller& caller,
                            absl::Time now, PreparedOperation& prepared) const {
  if (prepared.method == nullptr) {
    return Refusal(Reason::kBadField,
                   "the operation's request is unset, or of a kind that this "
                   "server does not know");
  }
  if (const SuiteInfo* info = FindSuite(fields.suite)) {
    ABSL_RETURN_IF_ERROR(policy_.suites.Check(*info));
    ABSL_RETURN_IF_ERROR(caller.Check(prepared.method->name, *info));
  }
  const bool copied =
      CopyByteStrings(*prepared.method, fields, prepared.byte_strings);
  ABSL_ASSIGN_OR_RETURN(CheckedFields checked, CheckedFields::Of(fields));
  ABSL_RETURN_IF_ERROR(CheckServiceFields(fields, prepared));
  ABSL_RETURN_IF_ERROR(ApplySealing(fields, caller, now, prepared));
  if (HasSealedKey(fields)) checked.set_private_key(prepared.opened_key);
  const absl::StatusOr<CheckedRequest> request = CheckedRequest::Of(checked);
  if (!request.ok()) {
    // The fault may lie with the peer's key, and the audit log names this one.
    if (copied && !HasSealedKey(fields)) {
      prepared.opened_key.assign(fields.private_key.begin(),
                                 fields.private_key.end());
    }
    return request.status();
  }
  if (!copied) {
    return absl::InternalError("the request is valid, but too long to queue");
  }
  prepared.request = *request;
  if (prepared.method->only_seals) {
    const ByteView key = prepared.given_key();
    prepared.response.private_key.assign(key.begin(), key.end());
  }
  return absl::OkStatus();
}

absl::Status Handler::ApplySealing(const RequestFields& fields,
                                   const Caller& caller, absl::Time now,
                                   PreparedOperation& prepared) const {
  if (!fields.seal && !HasSealedKey(fields)) {
    if (!policy_.require_sealed_keys) return absl::OkStatus();
    if (prepared.method->returns_private_key) {
      return Refusal(Reason::kSealingRequired,
                     "this server returns no raw private key; set seal");
    }
    if (fields.given_key != nullptr) {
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
  if (HasSealedKey(fields)) {
    ABSL_ASSIGN_OR_RETURN(
        OpenedKey opened,
        caller.Open(*keys, fields.suite, fields.role,
                    AsBytes(fields.given_key->sealed()), now));
    prepared.opened_key = std::move(opened.private_key);
    expiry = std::min(expiry, opened.expiry);
  }
  if (fields.seal) {
    prepared.sealing = {std::move(keys), fields.role, caller.name, expiry};
  }
  return absl::OkStatus();
}

v1::BatchResponse Handler::Run(Executor& executor,
                               const v1::BatchRequest& batch,
                               const Caller& caller) const {
  std::vector<PreparedOperation> operations;
  operations.reserve(batch.operations_size());
  std::map<uint32_t, std::vector<Executor::Item>> lane_groups;
  for (const v1::Operation& operation : batch.operations()) {
    PreparedOperation& prepared =
        operations.emplace_back(Prepare(operation, caller));
    if (!prepared.NeedsWorker()) continue;
    lane_groups[prepared.request->lane_group()].push_back(prepared.AsItem());
  }
  for (const auto& [group, items] : lane_groups) executor.RunGroup(items);

  v1::BatchResponse reply;
  for (PreparedOperation& prepared : operations) {
    WriteResult(prepared, *reply.add_results()).IgnoreError();
  }
  return reply;
}

v1::Result Handler::Run(Executor& executor, const v1::Operation& operation,
                        const Caller& caller) const {
  PreparedOperation prepared = Prepare(operation, caller);
  if (prepared.NeedsWorker()) executor.RunGroup(std::array{prepared.AsItem()});
  v1::Result result;
  WriteResult(prepared, result).IgnoreError();
  return result;
}

}  // namespace isokex
