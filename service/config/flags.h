// Reads the server's Options from its command line, from ISOKEX_* variables and
// from a flag file. Where they disagree, the earlier of these wins.

#ifndef ISOKEX_SERVICE_CONFIG_FLAGS_H_
#define ISOKEX_SERVICE_CONFIG_FLAGS_H_

#include <cstdlib>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "service/config/options.h"

namespace isokex {

struct Invocation {
  // If this is not empty, the server prints it and exits, as for --help.
  std::string text;
  Options options;  // Otherwise these have passed CheckOptions.
};

using GetVariable = std::function<const char*(const char* name)>;

// `arguments` leaves out the program's name. An error says where the bad value
// came from.
absl::StatusOr<Invocation> ParseFlags(
    std::span<const std::string_view> arguments,
    const GetVariable& get_variable = std::getenv);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_CONFIG_FLAGS_H_
