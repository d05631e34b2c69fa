// age-plugin-isokex, which is the command under another name. It opens the file
// keys of age's X-Wing recipients with a sealed key, by calling Decrypt.

#ifndef ISOKEX_CLI_AGE_PLUGIN_H_
#define ISOKEX_CLI_AGE_PLUGIN_H_

#include <string_view>

#include "cli/output/exit_code.h"

namespace isokex::cli {

// age starts a plugin with this word, followed by the name of a protocol.
inline constexpr std::string_view kAgePluginFlag = "--age-plugin=";

// Speaks the protocol with age, on standard input and output.
Outcome RunAgePlugin(std::string_view protocol);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_AGE_PLUGIN_H_
