// Reads the audit log that a server has written.

#ifndef ISOKEX_TESTS_E2E_SUPPORT_AUDIT_LINES_H_
#define ISOKEX_TESTS_E2E_SUPPORT_AUDIT_LINES_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"
#include "tests/e2e/support/server_process.h"

namespace isokex::test {

inline std::vector<nlohmann::json> ReadAuditLines(const std::string& path) {
  std::vector<nlohmann::json> lines;
  const std::string text = ReadWholeFile(path);
  for (const std::string_view line :
       absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    lines.push_back(nlohmann::json::parse(line));
  }
  return lines;
}

// A line that lacks the field gives an empty string.
inline std::vector<std::string> FieldOfEachLine(const std::string& path,
                                                const char* field) {
  std::vector<std::string> values;
  for (const nlohmann::json& line : ReadAuditLines(path)) {
    values.push_back(line.value(field, ""));
  }
  return values;
}

}  // namespace isokex::test

#endif  // ISOKEX_TESTS_E2E_SUPPORT_AUDIT_LINES_H_
