// The flags and operands that the user gave to one command of isokex, such as
// "validate", with checked ways to read them.

#ifndef ISOKEX_CLI_FLAGS_ARGUMENTS_H_
#define ISOKEX_CLI_FLAGS_ARGUMENTS_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/flags/command_line.h"  // IWYU pragma: export

namespace isokex::cli {

class Arguments {
 public:
  // `flags` are those that the command takes. It refuses empty values, and a
  // pipe that two of the files to read would share.
  static absl::StatusOr<Arguments> Create(CommandLine line,
                                          std::span<const Flag> flags);

  bool Has(std::string_view flag) const { return line_.values.contains(flag); }
  // Returns an empty string if the flag was not given.
  std::string Get(std::string_view flag) const;
  absl::StatusOr<std::string> Require(std::string_view flag) const;
  absl::StatusOr<uint32_t> Number(std::string_view flag,
                                  uint32_t fallback) const;
  // Returns the place of the flag's value among the choices, counted from 1, or
  // 0 if the flag was not given.
  absl::StatusOr<int> Choice(
      std::string_view flag,
      const std::vector<std::string_view>& choices) const;

  const std::vector<std::string>& operands() const { return line_.operands; }

 private:
  CommandLine line_;
};

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_FLAGS_ARGUMENTS_H_
