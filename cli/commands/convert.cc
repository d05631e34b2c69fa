// isokex convert: puts a key into another container, or takes it out of one.

#include <unistd.h>

#include <iostream>

#include "absl/status/status_macros.h"
#include "base/errors.h"
#include "base/files/write_file.h"
#include "cli/commands/commands.h"
#include "cli/keys/formats.h"
#include "cli/keys/key_checks.h"
#include "cli/keys/party.h"
#include "cli/output/output.h"

namespace isokex::cli {
namespace {

struct Converted {
  KeyHalf half;
  SecretBytes content;
};

// Bare bytes tell their half by their length, if the two differ in it.
absl::StatusOr<KeyHalf> HalfOf(const KeyFile& file, const Party& party,
                               const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(
      const int kind, arguments.Choice("kind", {"public-key", "private-key"}));
  if (kind != 0) return kind == 1 ? KeyHalf::kPublic : KeyHalf::kPrivate;
  if (const auto half = file.half()) return *half;
  const absl::Status as_public = file.Bare(party.PublicKey()).status();
  const bool is_private = file.Bare(party.PrivateKey()).ok();
  if (!is_private) {
    if (as_public.ok()) return KeyHalf::kPublic;
    return About("neither half of a key pair; as a public key", as_public);
  }
  if (!as_public.ok()) return KeyHalf::kPrivate;
  return BadInput("both keys of ", party.suite->name,
                  " have this length; give --kind public-key or private-key");
}

absl::StatusOr<Converted> ConvertKey(const KeyFile& file, KeyFormat format,
                                     const Arguments& arguments) {
  const auto as_sealed = [&](ByteView key) -> absl::StatusOr<Converted> {
    ABSL_RETURN_IF_ERROR(CheckSealedHasForm(format));
    return Converted{KeyHalf::kPrivate, FormatBytes(key, format)};
  };
  if (!arguments.Has("suite")) {
    if (const auto key = file.Bare(SealedKey()); key.ok())
      return as_sealed(*key);
  }
  ABSL_ASSIGN_OR_RETURN(const Party party, ChosenParty(arguments, &file));
  NamedKey key = {party.suite->suite};
  ABSL_ASSIGN_OR_RETURN(key.half, HalfOf(file, party, arguments));
  if (key.half == KeyHalf::kPublic) {
    ABSL_ASSIGN_OR_RETURN(key.bytes, PublicKeyIn(file, party));
  } else {
    ABSL_ASSIGN_OR_RETURN(key.bytes, PrivateKeyIn(file, party));
    if (party.LooksSealed(key.bytes)) return as_sealed(key.bytes);
    if (IsContainer(format)) {
      ABSL_ASSIGN_OR_RETURN(key.bytes, WholePrivateKey(party, key.bytes));
    }
  }
  ABSL_ASSIGN_OR_RETURN(SecretBytes content, FormatKey(key, format));
  WarnIfWeak(*party.suite);
  return Converted{key.half, std::move(content)};
}

}  // namespace

Outcome Convert(const Arguments& arguments) {
  ABSL_RETURN_IF_ERROR(arguments.Require("format").status());
  ABSL_ASSIGN_OR_RETURN(const KeyFormat format, ChosenFormat(arguments));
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
