// Says how the command takes each field of a request, and where it writes each
// field of a response. A field of the contract without a row here fails the
// build.

#ifndef ISOKEX_CLI_FLAGS_FIELD_FLAGS_H_
#define ISOKEX_CLI_FLAGS_FIELD_FLAGS_H_

#include <cstdint>
#include <span>
#include <string_view>

namespace isokex::cli {

// This says how the command takes a field of a request.
struct CommandInput {
  enum class Source : uint8_t {
    kNone,
    // These come from --suite and --role, or from a key file that names them.
    kSuite,
    kRole,
    // These come from a flag.
    kSwitch,
    kNumber,
    kChoice,  // The flag names one of the enum's values.
    kHex,
    kText,
    kPrivateKeyFile,
    // These are the key that a message is moved to, and that key's suite.
    kNewKeyFile,
    kNewSuite,
    // An operand names their file, and the suite gives their length.
    kPublicKeyOperand,
    kPeerKeyOperand,
    kCiphertextOperand,
    // An operand names its file, whose bytes are taken as they are.
    kMessageOperand,
  };

  Source source = Source::kNone;
  std::string_view flag;         // An operand has none.
  std::string_view placeholder;  // The help shows it. A switch has none.
  std::string_view help;
};

// This flag sends a field of a response to a file, not to the screen.
struct CommandOutput {
  std::string_view flag;
  std::string_view help;
  bool required = false;  // The field is never printed.
};

struct FieldFlags {
  std::string_view path;  // Examples are "public_key" and "derive.salt".
  CommandInput input;
  CommandOutput output;
};

// The rows come in the order in which the help lists their flags.
std::span<const FieldFlags> AllFieldFlags();

// The path must be that of a field of the contract.
const FieldFlags& FlagsOfField(std::string_view path);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_FLAGS_FIELD_FLAGS_H_
