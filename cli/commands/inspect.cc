// isokex inspect: lists the keys and ciphertexts that a file could be. A key
// does not name its suite, so every suite and role of its length is tried.

#include <iostream>

#include "absl/status/status_macros.h"
#include "cli/commands/commands.h"
#include "cli/files.h"
#include "cli/keys.h"
#include "cli/output.h"
#include "service/handler/suite_policy.h"
#include "service/sealing/sealed_key.h"

namespace isokex::cli {
namespace {

Json Candidate(std::string_view type, const Party& party, ByteView bytes) {
  Json candidate = {{"could_be", type},
                    {"suite", party.suite->name},
                    {"security", SecurityName(party.suite->security)}};
  if (party.sizes->role != Role::kUnspecified) {
    candidate["role"] = RoleName(party.sizes->role);
  }
  candidate["bytes"] = bytes.size();
  return candidate;
}

void AddValidity(const absl::Status& status, Json& candidate) {
  candidate["valid"] = status.ok();
  if (!status.ok()) candidate["reason"] = ReasonName(ReasonOf(status));
}

void AddCandidates(Engine& engine, const Party& party, ByteView content,
                   Json& candidates) {
  const Suite suite = party.suite->suite;
  const Role role = party.sizes->role;
  if (const auto key = DecodeKeyFile(content, party.PublicKey()); key.ok()) {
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
  if (const auto key = DecodeKeyFile(content, party.RawPrivateKey());
      key.ok()) {
    AddValidity(CheckPrivateKey(suite, role, *key),
                candidates.emplace_back(Candidate("private_key", party, *key)));
  }
  if (party.suite->ciphertext_bytes == 0) return;
  if (const auto text = DecodeKeyFile(content, party.Ciphertext()); text.ok()) {
    candidates.push_back(Candidate("ciphertext", party, *text));
  }
}

}  // namespace

Outcome Inspect(const Arguments& arguments) {
  std::span<const SuiteInfo> suites = AllSuites();
  if (arguments.Has("suite")) {
    ABSL_ASSIGN_OR_RETURN(auto suite, ParseSuite(arguments.Get("suite")));
    suites = {FindSuite(suite), 1};
  }
  ABSL_ASSIGN_OR_RETURN(
      auto content, ReadFile(arguments.operands().front(), kMaxKeyFileBytes));
  ABSL_ASSIGN_OR_RETURN(auto engine, Engine::Create());
  Json candidates = Json::array();
  for (const SuiteInfo& suite : suites) {
    for (const KeySizes& sizes : suite.key_sizes) {
      AddCandidates(engine, {&suite, &sizes}, content, candidates);
    }
  }
  if (candidates.empty()) {
    // A sealed key has the same layout in every suite, so any party will do.
    const Party any = {&suites.front(), &suites.front().key_sizes.front()};
    ABSL_ASSIGN_OR_RETURN(
        auto sealed,
        DecodeKeyFile(
            content,
            {[&](ByteView key) { return any.LooksSealed(key); },
             "the length of a key or ciphertext (see 'isokex suites')"}));
    candidates.push_back({{"could_be", "sealed_private_key"},
                          {"bytes", sealed.size()},
                          {"sealing_key", SealingKeyIdOf(sealed)}});
  }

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
