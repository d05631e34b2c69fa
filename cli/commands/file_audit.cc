#include "cli/commands/file_audit.h"

#include <unistd.h>

#include <algorithm>
#include <vector>

#include "absl/status/status_macros.h"
#include "absl/time/clock.h"
#include "base/errors.h"
#include "cli/keys/messages.h"
#include "core/engine/length_checks.h"
#include "keys/files/key_checks.h"
#include "keys/sealed_key.h"
#include "proto/mapping/result.h"

namespace isokex::cli {
namespace {

void Record(const absl::Status& fault, Verdict& verdict) {
  if (fault.ok()) return;
  if (verdict.reason.empty()) {
    const Reason reason = ReasonOf(fault);
    verdict.reason =
        reason == Reason::kUnspecified ? kUnreadable : ReasonName(reason);
  }
  verdict.detail = fault.message();
}

// Any other failure is the server's or the caller's, and ends the audit.
bool IsFaultOfKey(Reason reason) {
  return reason == Reason::kBadPrivateKey || reason == Reason::kBadSealedKey ||
         reason == Reason::kSealingKeyUnavailable ||
         reason == Reason::kSealedKeyExpired || reason == Reason::kKeyRevoked;
}

// Without the keyring, this is all that can be checked.
absl::Status JudgeSealedHeader(ByteView sealed, Verdict& verdict) {
  verdict.notes.update(DescribeSealedKey(sealed));
  verdict.notes["checked"] = "header only";
  verdict.identity = AsString(sealed);
  return CheckNotExpired(StatedExpiryOf(sealed), absl::Now());
}

absl::Status Finish(const v1::Operation& operation, const v1::Result& result,
                    Verdict& verdict) {
  absl::Status status = StatusOf(result);
  if (!status.ok() && !IsFaultOfKey(ReasonOf(status))) return status;
  Record(status, verdict);
  verdict.identity += result.derive_public_key().public_key();
  if (!result.has_validate_public_key()) return absl::OkStatus();
  const auto& answer = result.validate_public_key();
  if (!answer.valid()) {
    verdict.reason = ReasonName(static_cast<Reason>(answer.reason()));
    verdict.detail = answer.detail();
  }
  verdict.identity += answer.j_invariant().empty()
                          ? operation.validate_public_key().public_key()
                          : answer.j_invariant();
  return absl::OkStatus();
}

}  // namespace

Json DescribeSealedKey(ByteView sealed) {
  const absl::Time expiry = StatedExpiryOf(sealed);
  return {{"sealing_key", SealingKeyIdOf(sealed)},
          {"expires", expiry == absl::InfiniteFuture()
                          ? "never"
                          : absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", expiry,
                                             absl::UTCTimeZone())}};
}

absl::StatusOr<FileAudit> FileAudit::Create(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(const int choice,
                        arguments.Choice("kind", {"public-key", "private-key",
                                                  "ciphertext", "message"}));
  ABSL_ASSIGN_OR_RETURN(auto engine, Engine::Create());
  ABSL_ASSIGN_OR_RETURN(const KeyClaims claims, ChosenClaims(arguments));
  FileAudit audit(arguments, claims, static_cast<Content>(choice),
                  std::move(engine));
  const bool is_message = audit.content_ == Content::kMessage;
  const bool is_sent = !audit.is_of_keys();
  // A suite with roles needs no --role, as long as each file names its own.
  const SuiteInfo* suite = FindSuite(claims.suite);
  if (is_sent || (suite != nullptr &&
                  (suite->key_sizes.size() == 1 || arguments.Has("role")))) {
    ABSL_ASSIGN_OR_RETURN(const Party party, ClaimedParty(claims));
    audit.suites_.insert(party.suite);
    const Operation opens =
        is_message ? Operation::kDecrypt : Operation::kDecapsulate;
    if (is_sent) ABSL_RETURN_IF_ERROR(CheckFields({opens, party.suite->suite}));
  }
  ABSL_ASSIGN_OR_RETURN(audit.service_, OpenService(arguments));
  return audit;
}

absl::Status FileAudit::Judge(std::span<Verdict> verdicts) {
  v1::BatchRequest batch;
  std::vector<Verdict*> sent;
  for (Verdict& verdict : verdicts) {
    v1::Operation operation;
    Record(Begin(verdict, operation), verdict);
    if (operation.request_case() == v1::Operation::REQUEST_NOT_SET) continue;
    *batch.add_operations() = std::move(operation);
    sent.push_back(&verdict);
  }
  ABSL_ASSIGN_OR_RETURN(auto response, service_->RunBatch(batch));
  for (int i = 0; i < response.results_size(); ++i) {
    ABSL_RETURN_IF_ERROR(
        Finish(batch.operations(i), response.results(i), *sent[i]));
  }
  return absl::OkStatus();
}

bool FileAudit::CanOpenSealedKeys() const { return NamesKeyOpener(arguments_); }

absl::Status FileAudit::Begin(Verdict& verdict, v1::Operation& operation) {
  verdict.opened =
      access(verdict.file.c_str(), R_OK) == 0 || verdict.file == "-";
  if (!is_of_keys()) return JudgeCiphertext(verdict);
  ABSL_ASSIGN_OR_RETURN(const KeyFile file, ReadKeyFile(verdict.file));
  const NamedKey* named = file.named();
  const bool is_private =
      content_ == Content::kUnsaid
          ? named != nullptr && named->half == KeyHalf::kPrivate
          : content_ == Content::kPrivateKey;
  if (is_private && !arguments_.Has("suite") && !CanOpenSealedKeys()) {
    if (const auto sealed = file.Bare(SealedKey()); sealed.ok())
      return JudgeSealedHeader(*sealed, verdict);
  }
  const absl::StatusOr<Party> party = file.Owner(claims_);
  if (!party.ok()) {
    if (named != nullptr) {
      const bool suite_fits =
          !arguments_.Has("suite") || named->suite == claims_.suite;
      verdict.reason = suite_fits ? "WRONG_ROLE" : "WRONG_SUITE";
    }
    return party.status();
  }
  suites_.insert(party->suite);
  if (!arguments_.Has("suite")) verdict.notes["suite"] = party->suite->name;
  if (!arguments_.Has("role") && party->role() != Role::kUnspecified)
    verdict.notes["role"] = RoleSpelling(party->role());
  if (is_private && content_ == Content::kUnsaid)
    verdict.notes["kind"] = "private_key";
  verdict.identity = absl::StrCat(
      party->suite->name, RoleSpelling(party->role()), is_private ? "!" : ":");

  if (is_private) return BeginPrivateKey(file, *party, verdict, operation);
  return BeginPublicKey(file, *party, operation);
}

absl::Status FileAudit::BeginPublicKey(const KeyFile& file, const Party& party,
                                       v1::Operation& operation) {
  const absl::StatusOr<SecretBytes> key = PublicKeyIn(file, party);
  if (!key.ok()) {
    const auto as_private = file.Bare(party.RawPrivateKey());
    // X25519's halves have one length, and that error already says enough.
    if (!as_private.ok() || file.Bare(party.PublicKey()).ok())
      return key.status();
    const absl::Status verified = VerifyPrivateKey(party, *as_private);
    return Refusal(
        Reason::kWrongLength,
        absl::StrCat(key.status().message(),
                     ". That length is for --kind private-key",
                     verified.ok() ? "" : ", but ", verified.message()));
  }
  auto& request = *operation.mutable_validate_public_key();
  request.set_suite(static_cast<v1::Suite>(party.suite->suite));
  request.set_role(static_cast<v1::Role>(party.sizes->role));
  request.set_public_key(AsString(*key));
  return absl::OkStatus();
}

absl::Status FileAudit::BeginPrivateKey(const KeyFile& file, const Party& party,
                                        Verdict& verdict,
                                        v1::Operation& operation) {
  ABSL_ASSIGN_OR_RETURN(const SecretBytes key,
                        file.UncheckedKey(party, KeyHalf::kPrivate));
  if (!party.LooksSealed(key)) {
    const Response derived =
        engine_.Run({.operation = Operation::kDerivePublicKey,
                     .suite = party.suite->suite,
                     .role = party.sizes->role,
                     .private_key = key});
    verdict.identity += AsString(derived.public_key);
    const std::shared_ptr<const Keyring> keyring = service_->LocalKeyring();
    if (!derived.status.ok() || keyring == nullptr) return derived.status;
    return keyring->CheckNotRevoked(party.suite->suite, party.role(), key);
  }
  if (!CanOpenSealedKeys()) return JudgeSealedHeader(key, verdict);
  verdict.notes.update(DescribeSealedKey(key));
  auto& request = *operation.mutable_derive_public_key();
  request.set_suite(static_cast<v1::Suite>(party.suite->suite));
  request.set_role(static_cast<v1::Role>(party.sizes->role));
  request.mutable_private_key()->set_sealed(AsString(key));
  return absl::OkStatus();
}

absl::Status FileAudit::JudgeCiphertext(Verdict& verdict) {
  ABSL_ASSIGN_OR_RETURN(const Party party, ClaimedParty(claims_));
  const bool is_message = content_ == Content::kMessage;
  SecretBytes sent;
  if (is_message) {
    ABSL_ASSIGN_OR_RETURN(sent, ReadEncryptedMessage(verdict.file));
    ABSL_RETURN_IF_ERROR(CheckEncryptedLength(*party.suite, sent.size()));
  } else {
    ABSL_ASSIGN_OR_RETURN(const KeyFile file, ReadKeyFile(verdict.file));
    ABSL_ASSIGN_OR_RETURN(sent, file.Bare(party.Ciphertext()));
  }
  // A message starts with the KEM's ciphertext, and ends in a tag over the
  // rest.
  const ByteView start = ByteView(sent).first(party.suite->ciphertext_bytes);
  verdict.identity += AsString(
      is_message ? ByteView(sent).last(EncryptionOverhead(*party.suite))
                 : start);
  return VerifyCiphertext(*party.suite, start);
}

}  // namespace isokex::cli
