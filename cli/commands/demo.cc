// isokex demo: plays both sides of one exchange, and shows each step's time and
// the size of what it yields.

#include "absl/status/status_macros.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "base/suite_names.h"
#include "cli/commands/commands.h"
#include "cli/output/output.h"
#include "cli/service/service.h"
#include "proto/mapping/wire.h"

namespace isokex::cli {
namespace {

// Runs operations, and records who ran each, its time and its output.
class Transcript {
 public:
  explicit Transcript(Service& service) : service_(service) {}

  absl::StatusOr<v1::Result> Run(std::string_view who,
                                 const v1::Operation& operation) {
    // Only the second run is timed, since the first may also connect to the
    // server or build tables.
    ABSL_RETURN_IF_ERROR(service_.Run(operation).status());
    const absl::Time start = absl::Now();
    ABSL_ASSIGN_OR_RETURN(auto result, service_.Run(operation));
    steps_.push_back(
        {{"who", who},
         {"operation", FindMethod(operation.request_case())->name},
         {"milliseconds", absl::ToDoubleMilliseconds(absl::Now() - start)}});
    return result;
  }

  void NoteOutput(std::string_view what, const std::string& bytes) {
    steps_.back()["yields"] = what;
    steps_.back()["bytes"] = bytes.size();
  }

  const Json& steps() const { return steps_; }

 private:
  Service& service_;
  Json steps_ = Json::array();
};

absl::StatusOr<v1::GenerateKeyPairResponse> Generate(Transcript& transcript,
                                                     v1::Suite suite,
                                                     v1::Role role, bool seal) {
  v1::Operation operation;
  auto& request = *operation.mutable_generate_key_pair();
  request.set_suite(suite);
  request.set_role(role);
  request.set_seal(seal);
  ABSL_ASSIGN_OR_RETURN(auto result, transcript.Run("alice", operation));
  transcript.NoteOutput("public key", result.generate_key_pair().public_key());
  return result.generate_key_pair();
}

// This and RunKem return whether the two sides' secrets agree.
absl::StatusOr<bool> RunKeyExchange(Transcript& transcript, v1::Suite suite,
                                    bool seal) {
  // Both are unspecified for a suite without roles.
  const auto& sides = FindSuite(static_cast<Suite>(suite))->key_sizes;
  const auto alices_role = static_cast<v1::Role>(sides.front().role);
  const auto bobs_role = static_cast<v1::Role>(sides.back().role);
  ABSL_ASSIGN_OR_RETURN(auto alice,
                        Generate(transcript, suite, alices_role, seal));
  v1::Operation operation;
  auto& accept = *operation.mutable_accept_exchange();
  accept.set_suite(suite);
  accept.set_role(bobs_role);
  accept.set_peer_public_key(alice.public_key());
  ABSL_ASSIGN_OR_RETURN(auto bob, transcript.Run("bob", operation));
  transcript.NoteOutput("public key", bob.accept_exchange().public_key());

  auto& compute = *operation.mutable_compute_shared_secret();
  compute.set_suite(suite);
  compute.set_role(alices_role);
  *compute.mutable_private_key() = alice.private_key();
  compute.set_peer_public_key(bob.accept_exchange().public_key());
  ABSL_ASSIGN_OR_RETURN(auto last, transcript.Run("alice", operation));
  const std::string& secret = last.compute_shared_secret().shared_secret();
  transcript.NoteOutput("secret", secret);
  return secret == bob.accept_exchange().shared_secret();
}

absl::StatusOr<bool> RunKem(Transcript& transcript, v1::Suite suite,
                            bool seal) {
  ABSL_ASSIGN_OR_RETURN(
      auto alice, Generate(transcript, suite, v1::ROLE_UNSPECIFIED, seal));
  v1::Operation operation;
  auto& encapsulate = *operation.mutable_encapsulate();
  encapsulate.set_suite(suite);
  encapsulate.set_public_key(alice.public_key());
  ABSL_ASSIGN_OR_RETURN(auto bob, transcript.Run("bob", operation));
  transcript.NoteOutput("ciphertext", bob.encapsulate().ciphertext());

  auto& decapsulate = *operation.mutable_decapsulate();
  decapsulate.set_suite(suite);
  *decapsulate.mutable_private_key() = alice.private_key();
  decapsulate.set_ciphertext(bob.encapsulate().ciphertext());
  ABSL_ASSIGN_OR_RETURN(auto last, transcript.Run("alice", operation));
  transcript.NoteOutput("secret", last.decapsulate().shared_secret());
  return last.decapsulate().shared_secret() ==
         bob.encapsulate().shared_secret();
}

}  // namespace

Outcome Demo(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(
      auto suite,
      ParseSuite(arguments.Has("suite") ? arguments.Get("suite") : "x-wing"));
  const SuiteInfo& info = *FindSuite(suite);
  ABSL_ASSIGN_OR_RETURN(auto service, OpenService(arguments));
  Transcript transcript(*service);
  ABSL_ASSIGN_OR_RETURN(
      auto agree,
      (info.kind == Kind::kKem ? RunKem : RunKeyExchange)(
          transcript, static_cast<v1::Suite>(suite), arguments.Has("seal")));
  WarnIfWeak(info);
  Json report = {{"suite", info.name},
                 {"security", SecurityName(info.security)},
                 {"secrets_agree", agree}};
  if (arguments.Has("json")) {
    report["steps"] = transcript.steps();
    PrintJson(report);
  } else {
    Table table = {{"WHO", "OPERATION", "TIME", "YIELDS"}};
    for (const Json& step : transcript.steps()) {
      table.push_back(
          {step["who"], step["operation"],
           absl::StrFormat("%.2f ms", step["milliseconds"].get<double>()),
           absl::StrCat(step["yields"].get<std::string>(), " of ",
                        step["bytes"].get<size_t>(), " bytes")});
    }
    PrintTable(table);
    PrintFields(report);
  }
  return agree ? Exit::kOk : Exit::kRefused;
}

}  // namespace isokex::cli
