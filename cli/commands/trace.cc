// isokex trace: prints each curve that a private key's isogeny passes through,
// from the starting curve or from that of a peer's public key.

#include <iostream>
#include <optional>
#include <string>

#include "absl/status/status_macros.h"
#include "base/errors.h"
#include "cli/commands/commands.h"
#include "cli/keys/party.h"
#include "cli/output/output.h"
#include "operations/study/study.h"

namespace isokex::cli {
namespace {

Table TableOfSteps(const Json& steps) {
  Table table = {{"STEP", "DEGREE", "CURVE A", "J-INVARIANT", "KERNEL X"}};
  for (const Json& step : steps) {
    table.push_back(
        {absl::StrCat(table.size() - 1),
         absl::StrCat(step.at("degree").get<int>(),
                      step.value("on_twist", false) ? " (twist)" : ""),
         step.value("curve_a", ""), step.value("j_invariant", ""),
         step.value("kernel_x", "")});
  }
  return table;
}

}  // namespace

Outcome Trace(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(auto path, arguments.Require("private-key"));
  const absl::StatusOr<KeyFile> file = ReadKeyFile(path);
  ABSL_RETURN_IF_ERROR(About("--private-key FILE", file.status()));
  ABSL_ASSIGN_OR_RETURN(auto party, ChosenParty(arguments, &*file));
  ABSL_ASSIGN_OR_RETURN(auto key, PrivateKeyIn(*file, party));
  std::optional<SecretBytes> peers_key;
  if (!arguments.operands().empty()) {
    const absl::StatusOr<KeyFile> peers = ReadKeyFile(arguments.operands()[0]);
    const absl::StatusOr<SecretBytes> read =
        peers.ok() ? PublicKeyIn(*peers, party.Peer()) : peers.status();
    ABSL_RETURN_IF_ERROR(About("PEER_KEY_FILE", read.status()));
    peers_key = *read;
  }
  ABSL_ASSIGN_OR_RETURN(
      const Json walk,
      DescribeWalkVartime(party.suite->suite, party.role(), key, peers_key));
  std::cerr << "isokex: warning: a trace reveals the private key.\n";
  if (arguments.Has("json")) {
    PrintJson(walk);
  } else {
    PrintTable(TableOfSteps(walk.at("steps")));
  }
  return Exit::kOk;
}

}  // namespace isokex::cli
