// isokex trace: prints each curve that a private key's isogeny passes through,
// from the starting curve to that of its public key.

#include <openssl/bn.h>

#include <iostream>
#include <memory>
#include <string>

#include "absl/status/status_macros.h"
#include "base/errors.h"
#include "cli/commands/commands.h"
#include "cli/keys/party.h"
#include "cli/output/output.h"
#include "core/engine/catalog.h"

namespace isokex::cli {
namespace {

std::string Decimal(ByteView little_endian) {
  const std::unique_ptr<BIGNUM, decltype(&BN_clear_free)> number(
      BN_lebin2bn(little_endian.data(), static_cast<int>(little_endian.size()),
                  nullptr),
      BN_clear_free);
  char* const digits = BN_bn2dec(number.get());
  std::string text = digits;
  OPENSSL_free(digits);
  return text;
}

// As SageMath writes it, in a field whose generator i has i^2 = -1.
std::string DecimalElement(ByteView element, size_t prime_bytes) {
  if (element.size() == prime_bytes) return Decimal(element);
  return absl::StrCat(Decimal(element.last(prime_bytes)), "*i + ",
                      Decimal(element.first(prime_bytes)));
}

}  // namespace

Outcome Trace(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(auto path, arguments.Require("private-key"));
  const absl::StatusOr<KeyFile> file = ReadKeyFile(path);
  ABSL_RETURN_IF_ERROR(About("--private-key FILE", file.status()));
  ABSL_ASSIGN_OR_RETURN(auto party, ChosenParty(arguments, &*file));
  ABSL_ASSIGN_OR_RETURN(auto key, PrivateKeyIn(*file, party));
  if (party.LooksSealed(key)) {
    return BadInput("the key is sealed, and a trace would reveal it");
  }
  ABSL_ASSIGN_OR_RETURN(auto engine, Engine::Create());
  ABSL_ASSIGN_OR_RETURN(
      auto walk, engine.Trace(party.suite->suite, party.sizes->role, key));
  std::cerr << "isokex: warning: a trace reveals the private key.\n";
  const Bytes prime =
      As<IsogenyStudy>(*FindScheme(party.suite->suite))->Prime();
  Json steps = Json::array();
  Table table = {{"STEP", "DEGREE", "CURVE A", "J-INVARIANT"}};
  for (const WalkStep& step : walk) {
    table.push_back({absl::StrCat(steps.size()),
                     absl::StrCat(step.degree, step.on_twist ? " (twist)" : ""),
                     Hex(step.a), Hex(step.j_invariant)});
    steps.push_back({{"degree", step.degree},
                     {"curve_a", Hex(step.a)},
                     {"j_invariant", Hex(step.j_invariant)},
                     {"curve_a_decimal", DecimalElement(step.a, prime.size())},
                     {"j_invariant_decimal",
                      DecimalElement(step.j_invariant, prime.size())}});
    if (step.a.size() == prime.size()) steps.back()["on_twist"] = step.on_twist;
  }
  if (arguments.Has("json")) {
    PrintJson({{"steps", steps}, {"p_decimal", Decimal(prime)}});
  } else {
    PrintTable(table);
  }
  return Exit::kOk;
}

}  // namespace isokex::cli
