// isokex trace: prints each curve that a private key's isogeny passes through,
// from the starting curve to that of its public key.

#include <iostream>

#include "absl/status/status_macros.h"
#include "cli/commands/commands.h"
#include "cli/keys.h"
#include "cli/output.h"
#include "service/base/errors.h"

namespace isokex::cli {

Outcome Trace(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(auto path, arguments.Require("private-key"));
  const absl::StatusOr<KeyFile> file = ReadKeyFile(path);
  ABSL_RETURN_IF_ERROR(About("--private-key FILE", file.status()));
  ABSL_ASSIGN_OR_RETURN(auto party, ChosenParty(arguments, file->suite()));
  ABSL_ASSIGN_OR_RETURN(auto key, PrivateKeyIn(*file, party));
  if (party.LooksSealed(key)) {
    return BadInput("the key is sealed, and a trace would reveal it");
  }
  ABSL_ASSIGN_OR_RETURN(auto engine, Engine::Create());
  ABSL_ASSIGN_OR_RETURN(
      auto walk, engine.Trace(party.suite->suite, party.sizes->role, key));
  std::cerr << "isokex: warning: a trace reveals the private key.\n";
  Json steps = Json::array();
  Table table = {{"STEP", "DEGREE", "CURVE A", "J-INVARIANT"}};
  for (const WalkStep& step : walk) {
    table.push_back({absl::StrCat(steps.size()), absl::StrCat(step.degree),
                     Hex(step.a), Hex(step.j_invariant)});
    steps.push_back({{"degree", step.degree},
                     {"curve_a", Hex(step.a)},
                     {"j_invariant", Hex(step.j_invariant)}});
  }
  if (arguments.Has("json")) {
    PrintJson({{"steps", steps}});
  } else {
    PrintTable(table);
  }
  return Exit::kOk;
}

}  // namespace isokex::cli
