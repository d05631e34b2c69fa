#include <iostream>

#include "cli/commands/commands.h"
#include "cli/keys.h"
#include "cli/output.h"

namespace isokex::cli {

Outcome Trace(const Arguments& arguments) {
  ISOKEX_LET(party, ChosenParty(arguments));
  ISOKEX_LET(key, ReadPrivateKey(arguments, party));
  if (party.LooksSealed(key)) {
    return UsageError("the key is sealed, and a trace would reveal it");
  }
  ISOKEX_LET(engine, Engine::Create());
  ISOKEX_LET(walk, engine.Trace(party.suite->suite, party.sizes->role, key));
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
