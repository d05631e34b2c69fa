// isokex inspect: lists the keys and ciphertexts that a file could be. Bare
// bytes do not name their suite, so every suite and role of its length is
// tried.

#include <iostream>

#include "absl/status/status_macros.h"
#include "absl/time/clock.h"
#include "base/suite_names.h"
#include "cli/commands/commands.h"
#include "cli/commands/file_audit.h"
#include "cli/keys/key_checks.h"
#include "cli/keys/party.h"
#include "cli/output/output.h"
#include "cli/service/key_owner.h"
#include "keys/fingerprint.h"

namespace isokex::cli {
namespace {

Json Candidate(std::string_view type, const Party& party, ByteView bytes) {
  Json candidate = {{"could_be", type},
                    {"suite", party.suite->name},
                    {"security", SecurityName(party.suite->security)}};
  if (party.sizes->role != Role::kUnspecified) {
    candidate["role"] = RoleFlagValue(party.sizes->role);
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

void AddCandidates(Engine& engine, const Party& party, const KeyFile& file,
                   Json& candidates) {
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
    if (const auto curve = engine.CurveOf(suite, role, *key); curve.ok()) {
      found["curve_a"] = Hex(curve->a);
      found["j_invariant"] = Hex(curve->j_invariant);
    }
  }
  if (const auto key =
          file.Key(*party.suite, KeyHalf::kPrivate, party.RawPrivateKey());
      key.ok()) {
    Json& found =
        candidates.emplace_back(Candidate("private_key", party, *key));
    AddValidity(VerifyPrivateKey(party, *key), found);
    if (const auto name = KeyFingerprint(suite, role, *key); name.ok())
      found["key"] = *name;
  }
  if (party.suite->ciphertext_bytes == 0) return;
  if (const auto text = file.Bare(party.Ciphertext()); text.ok()) {
    AddValidity(VerifyCiphertext(*party.suite, *text),
                candidates.emplace_back(Candidate("ciphertext", party, *text)));
  }
}

// A sealed key does not state its suite or role, so each is tried.
void AddOpenedKey(const KeyOwner& owner, std::span<const SuiteInfo> suites,
                  ByteView sealed, Json& candidate) {
  absl::Status failure;
  for (const SuiteInfo& suite : suites) {
    for (const KeySizes& sizes : suite.key_sizes) {
      // The audit log names a key that has since expired, too.
      const auto opened =
          owner.caller.Open(*owner.keyrings->Current(), suite.suite, sizes.role,
                            sealed, absl::InfinitePast());
      failure = opened.status();
      if (!opened.ok()) continue;
      candidate.update(
          Candidate("sealed_private_key", {&suite, &sizes}, sealed));
      candidate["key"] =
          KeyFingerprint(suite.suite, sizes.role, opened->private_key)
              .value_or("");
      AddValidity(
          opened->expiry > absl::Now()
              ? absl::OkStatus()
              : Refusal(Reason::kSealedKeyExpired, "the key has expired"),
          candidate);
      return;
    }
  }
  AddValidity(failure, candidate);
}

}  // namespace

Outcome Inspect(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(const KeyFile file,
                        ReadKeyFile(arguments.operands().front()));
  std::span<const SuiteInfo> suites = AllSuites();
  if (file.suite() != nullptr) {
    ABSL_ASSIGN_OR_RETURN(const Party party, ChosenParty(arguments, &file));
    suites = {party.suite, 1};
    // It holds a key of this suite, or this says why not.
    ABSL_RETURN_IF_ERROR(
        file.half() == KeyHalf::kPublic
            ? PublicKeyIn(file, party).status()
            : file.Key(*party.suite, KeyHalf::kPrivate, party.RawPrivateKey())
                  .status());
  } else if (arguments.Has("suite")) {
    ABSL_ASSIGN_OR_RETURN(auto suite, ParseSuite(arguments.Get("suite")));
    suites = {FindSuite(suite), 1};
  }
  ABSL_ASSIGN_OR_RETURN(const auto owner, ReadKeyOwner(arguments));
  ABSL_ASSIGN_OR_RETURN(auto engine, Engine::Create());
  Json candidates = Json::array();
  for (const SuiteInfo& suite : suites) {
    for (const KeySizes& sizes : suite.key_sizes) {
      AddCandidates(engine, {&suite, &sizes}, file, candidates);
    }
  }
  // A sealed key may by chance be as long as another suite's bare key.
  const auto sealed =
      file.Bare({SealedKey().fits,
                 "the length of a key or ciphertext (see 'isokex suites')"});
  if (sealed.ok()) {
    Json candidate = {{"could_be", "sealed_private_key"},
                      {"bytes", sealed->size()}};
    candidate.update(DescribeSealedKey(*sealed));
    if (owner) AddOpenedKey(*owner, suites, *sealed, candidate);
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
