// The flags and operands of one command.

#ifndef ISOKEX_CLI_ARGUMENTS_H_
#define ISOKEX_CLI_ARGUMENTS_H_

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace isokex::cli {

struct Flag {
  std::string_view name;
  std::string_view value;  // Its name in the help; empty for a switch.
  std::string_view help;
};

class Arguments {
 public:
  // Takes "--name value" and "--name=value" anywhere before "--".
  static absl::StatusOr<Arguments> Parse(
      std::span<const std::string_view> words, std::span<const Flag> flags);

  bool Has(std::string_view flag) const { return values_.contains(flag); }
  // Empty if the flag was not given.
  std::string Get(std::string_view flag) const;
  absl::StatusOr<std::string> Require(std::string_view flag) const;
  absl::StatusOr<uint32_t> Number(std::string_view flag,
                                  uint32_t fallback) const;
  // The place of the flag's value among the choices, from 1; 0 if not given.
  absl::StatusOr<int> Choice(
      std::string_view flag,
      const std::vector<std::string_view>& choices) const;

  const std::vector<std::string>& operands() const { return operands_; }

 private:
  std::map<std::string_view, std::string> values_;
  std::vector<std::string> operands_;
};

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_ARGUMENTS_H_
