// isokex inspect: lists the keys and ciphertexts that a file could be. Bare
// bytes do not name their suite, so every suite and role of its length is
// tried.

#include <iostream>

#include "absl/status/status_macros.h"
#include "absl/time/clock.h"
#include "base/suite_names.h"
#include "cli/commands/commands.h"
#include "cli/commands/file_audit.h"
#include "cli/keys/messages.h"
#include "cli/keys/party.h"
#include "cli/output/output.h"
#include "cli/service/local_sealing.h"
#include "core/engine/study.h"
#include "keys/files/key_checks.h"
#include "keys/fingerprint.h"

namespace isokex::cli {
namespace {

Json Candidate(std::string_view type, const Party& party, ByteView bytes) {
  Json candidate = {{"could_be", type},
                    {"suite", party.suite->name},
                    {"security", SecurityName(party.suite->security)}};
  if (party.sizes->role != Role::kUnspecified) {
    candidate["role"] = RoleSpelling(party.sizes->role);
  }
  candidate["bytes"] = bytes.size();
  return candidate;
}

void AddValidity(const absl::Status& status, Json& candidate) {
  candidate["valid"] = status.ok();
  if (status.ok()) return;
  candidate["reason"] = ReasonName(ReasonOf(status));
  candidate["detail"] = status.message();
}

// The keyring may be null.
void AddCandidates(Engine& engine, const Party& party, const KeyFile& file,
                   const Keyring* keyring, Json& candidates) {
  const Suite suite = party.suite->suite;
  const Role role = party.sizes->role;
  if (const auto key = PublicKeyIn(file, party); key.ok()) {
    Json& found = candidates.emplace_back(Candidate("public_key", party, *key));
    AddValidity(engine
                    .Run({.operation = Operation::kValidatePublicKey,
                          .suite = suite,
                          .role = role,
                          .public_key = *key})
                    .status,
                found);
    found["sha256"] = PublicKeyDigest(*key);
    if (const auto shown = InspectKey(suite, role, *key); shown.ok()) {
      found["curve_a"] = Hex(shown->curve.a);
      found["j_invariant"] = Hex(shown->curve.j_invariant);
    }
  }
  if (const auto key = file.UncheckedKey(party, KeyHalf::kPrivate);
      key.ok() && !party.LooksSealed(*key)) {
    Json& found =
        candidates.emplace_back(Candidate("private_key", party, *key));
    absl::Status status = VerifyPrivateKey(party, *key);
    if (keyring != nullptr)
      status.Update(keyring->CheckNotRevoked(suite, role, *key));
    AddValidity(status, found);
    if (const auto name = KeyFingerprint(suite, role, *key); name.ok())
      found["key"] = *name;
  }
  if (party.suite->ciphertext_bytes == 0) return;
  if (const auto text = file.Bare(party.Ciphertext()); text.ok()) {
    AddValidity(VerifyCiphertext(*party.suite, *text),
                candidates.emplace_back(Candidate("ciphertext", party, *text)));
  }
}

// A bare sealed key does not state its suite or role, so each party is tried.
void AddOpenedKey(const LocalSealing& owner, std::span<const Party> parties,
                  ByteView sealed, Json& candidate) {
  absl::Status failure;
  const std::shared_ptr<const Keyring> keyring = owner.keyrings->Current();
  for (const Party& party : parties) {
    // The audit log names a key that has since expired, too.
    const auto opened =
        owner.caller.Open(*keyring, party.suite->suite, party.role(), sealed,
                          absl::InfinitePast());
    failure = opened.status();
    if (!opened.ok()) continue;
    candidate.update(Candidate("sealed_private_key", party, sealed));
    candidate["key"] =
        KeyFingerprint(party.suite->suite, party.role(), opened->private_key)
            .value_or("");
    absl::Status status = CheckNotExpired(opened->expiry, absl::Now());
    status.Update(keyring->CheckNotRevoked(party.suite->suite, party.role(),
                                           opened->private_key));
    AddValidity(status, candidate);
    return;
  }
  AddValidity(failure, candidate);
}

// Returns the parties whose key or ciphertext the file could hold.
absl::StatusOr<std::vector<Party>> PossibleParties(const KeyFile& file,
                                                   const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(const KeyClaims claims, ChosenClaims(arguments));
  std::vector<Party> parties;
  if (file.named() != nullptr) {
    ABSL_ASSIGN_OR_RETURN(parties.emplace_back(), file.Owner(claims));
    ABSL_RETURN_IF_ERROR(CheckLength(*file.named()));
    return parties;
  }
  for (const SuiteInfo& suite : AllSuites()) {
    if (claims.suite != Suite::kUnspecified && claims.suite != suite.suite)
      continue;
    for (const KeySizes& sizes : suite.key_sizes)
      parties.push_back({&suite, &sizes});
  }
  return parties;
}

}  // namespace

Outcome Inspect(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(const KeyFile file,
                        ReadKeyFile(arguments.operands().front()));
  ABSL_ASSIGN_OR_RETURN(const auto parties, PossibleParties(file, arguments));
  ABSL_ASSIGN_OR_RETURN(const auto owner, ReadLocalSealing(arguments));
  ABSL_ASSIGN_OR_RETURN(auto engine, Engine::Create());
  Json candidates = Json::array();
  const auto keyring = owner ? owner->keyrings->Current() : nullptr;
  for (const Party& party : parties)
    AddCandidates(engine, party, file, keyring.get(), candidates);
  // A sealed key may by chance be as long as another suite's bare key.
  const NamedKey* named = file.named();
  const absl::StatusOr<SecretBytes> sealed =
      named != nullptr && named->is_sealed
          ? named->bytes
          : file.Bare(
                {SealedKey().fits,
                 "the length of a key or ciphertext (see 'isokex suites')"});
  if (sealed.ok()) {
    Json candidate = named != nullptr ? Candidate("sealed_private_key",
                                                  parties.front(), *sealed)
                                      : Json{{"could_be", "sealed_private_key"},
                                             {"bytes", sealed->size()}};
    candidate.update(DescribeSealedKey(*sealed));
    if (owner) AddOpenedKey(*owner, parties, *sealed, candidate);
    candidates.insert(candidates.begin(), candidate);
  }
  if (candidates.empty()) return sealed.status();

  const auto plausible = [](const Json& each) {
    return each.value("valid", true);
  };
  std::stable_partition(candidates.begin(), candidates.end(), plausible);
  if (arguments.Has("json")) {
    PrintJson({{"candidates", candidates}});
  } else {
    for (const Json& candidate : candidates) {
      if (&candidate != &candidates.front()) std::cout << '\n';
      PrintFields(candidate);
    }
  }
  return plausible(candidates.front()) ? Exit::kOk : Exit::kRefused;
}

}  // namespace isokex::cli
