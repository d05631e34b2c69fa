// isokex convert: puts a key into another container, or takes it out of one.

#include <unistd.h>

#include <iostream>

#include "absl/status/status_macros.h"
#include "base/errors.h"
#include "base/files/write_file.h"
#include "cli/age/identity.h"
#include "cli/commands/commands.h"
#include "cli/keys/party.h"
#include "cli/output/output.h"
#include "cli/service/service.h"

namespace isokex::cli {
namespace {

struct Converted {
  KeyHalf half;
  SecretBytes content;
};

absl::StatusOr<Converted> ConvertKey(const KeyFile& file, KeyFormat format,
                                     const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(KeyClaims claims, ChosenClaims(arguments));
  // From one bare format to another, a sealed key needs no suite.
  if (claims.suite == Suite::kUnspecified && !IsContainer(format)) {
    if (const auto sealed = file.Bare(SealedKey()); sealed.ok())
      return Converted{KeyHalf::kPrivate, FormatBytes(*sealed, format)};
  }
  ABSL_ASSIGN_OR_RETURN(
      const int kind, arguments.Choice("kind", {"public-key", "private-key"}));
  if (kind != 0) claims.half = kind == 1 ? KeyHalf::kPublic : KeyHalf::kPrivate;
  ABSL_ASSIGN_OR_RETURN(const NamedKey key, file.Load(claims));
  if (format == KeyFormat::kAge && key.is_sealed &&
      key.suite == Suite::kXWing) {
    ABSL_ASSIGN_OR_RETURN(SecretBytes identity,
                          WriteAgeIdentity(key.bytes, arguments));
    return Converted{key.half, std::move(identity)};
  }
  ABSL_ASSIGN_OR_RETURN(SecretBytes content, FormatKey(key, format));
  // Whoever gives one of these expects a file that holds no secret.
  if (NamesKeyOpener(arguments)) {
    return BadInput(
        "--server and a keyring go only into the age identity of a sealed key; "
        "for a raw private key, seal it first");
  }
  WarnIfWeak(*FindSuite(key.suite));
  return Converted{key.half, std::move(content)};
}

}  // namespace

Outcome Convert(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(const auto chosen, ChosenFormat(arguments));
  const KeyFormat format = chosen.value_or(KeyFormat::kPem);
  if (arguments.Get("out") == "-")
    return BadInput("--out takes a file's name, not '-'");
  ABSL_ASSIGN_OR_RETURN(const KeyFile file,
                        ReadKeyFile(arguments.operands().front()));
  ABSL_ASSIGN_OR_RETURN(const Converted key,
                        ConvertKey(file, format, arguments));
  const bool is_private = key.half == KeyHalf::kPrivate;
  const bool as_json = arguments.Has("json");
  if (arguments.Has("out")) {
    ABSL_RETURN_IF_ERROR(
        About("--out", CreateFile(arguments.Get("out"), key.content,
                                  is_private ? kSecretMode : kPublicMode)));
    if (as_json) PrintJson(Json::object());
  } else if (is_private) {
    return BadInput("a private key is never printed, so --out is required");
  } else if (IsBinary(format) && (as_json || isatty(STDOUT_FILENO) != 0)) {
    return BadInput("this format is not text, so --out is required");
  } else if (as_json) {
    PrintJson({{"public_key", PrintedForm(key.content)}});
  } else {
    std::cout << AsString(key.content);
  }
  return Exit::kOk;
}

}  // namespace isokex::cli
