#include "cli/output/output.h"

#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"

namespace isokex::cli {

std::string Hex(ByteView bytes) {
  return absl::BytesToHexString(AsString(bytes));
}

std::string_view PrintedForm(ByteView content) {
  const std::string_view text = AsString(content);
  return text.find('\n') == text.size() - 1 ? text.substr(0, text.size() - 1)
                                            : text;
}

std::string Printable(std::string_view text) {
  std::string printable;
  uint8_t previous = 0;
  for (const uint8_t c : AsBytes(text)) {
    const bool is_c1_control = previous == 0xC2 && c >= 0x80 && c < 0xA0;
    if (is_c1_control) printable.pop_back();
    if (is_c1_control || absl::ascii_iscntrl(c)) {
      absl::StrAppendFormat(&printable, "\\x%02x", c);
    } else {
      printable.push_back(static_cast<char>(c));
    }
    previous = c;
  }
  return printable;
}

void PrintJson(const Json& value) {
  std::cout << value.dump(-1, ' ', true, Json::error_handler_t::replace)
            << '\n';
}

void PrintFields(const Json& object) {
  for (const auto& [name, value] : object.items()) {
    std::cout << name << ": "
              << (value.is_string() ? Printable(value.get<std::string>())
                                    : value.dump())
              << '\n';
  }
}

void PrintTable(const Table& rows) {
  std::vector<int> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max<int>(widths[i], row[i].size());
    }
  }
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      absl::StrAppendFormat(&line, "%-*s  ", widths[i], row[i]);
    }
    std::cout << absl::StripTrailingAsciiWhitespace(line) << '\n';
  }
}

void WarnIfWeak(const SuiteInfo& suite) {
  if (suite.security == Security::kPostQuantum) return;
  std::cerr << "isokex: warning: " << suite.name;
  if (suite.name.starts_with("CTIDH")) {
    std::cerr << " has a disputed strength against quantum computers. Use "
                 "x-wing wherever a ciphertext can be sent.\n";
    return;
  }
  std::cerr << (suite.security == Security::kBroken
                    ? " is broken: its private keys can be computed from its "
                      "public keys"
                    : " is safe from classical computers only")
            << (suite.suite == Suite::kBigMontP751Of2016
                    ? ": its SIDH half is broken"
                    : "")
            << ". Use x-wing to protect anything.\n";
}

void ShowProgress(size_t done, size_t total) {
  if (isatty(STDERR_FILENO) == 0) return;
  constexpr size_t kWidth = 40;
  std::cerr << "\r\x1b[K";
  if (done >= total) return;
  std::cerr << absl::StrFormat("[%-*s] %d/%d", kWidth,
                               std::string(kWidth * done / total, '#'), done,
                               total);
}

}  // namespace isokex::cli
