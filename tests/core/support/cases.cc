#include "tests/core/support/cases.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/suite.h"
#include "nlohmann/json.hpp"

namespace isokex {
namespace {

std::vector<Case> Load(const std::string& path) {
  std::ifstream in(path);
  if (!in) throw std::runtime_error("cannot read " + path);
  std::vector<Case> cases;
  if (path.ends_with(".json")) {
    for (const auto& object : nlohmann::json::parse(in)) {
      Case& one = cases.emplace_back();
      for (const auto& [key, value] : object.items()) {
        one.fields[key] =
            value.is_string() ? value.get<std::string>() : value.dump();
      }
    }
    return cases;
  }
  for (std::string line; std::getline(in, line);) {
    const std::vector<std::string> parts =
        absl::StrSplit(absl::StripAsciiWhitespace(line), " = ");
    if (parts[0] == "count") cases.emplace_back();
    if (parts.size() == 2) cases.back().fields[parts[0]] = parts[1];
  }
  return cases;
}

Suite SuiteNamed(const std::string& name) {
  return std::ranges::find(AllSuites(), absl::AsciiStrToUpper(name),
                           &SuiteInfo::name)
      ->suite;
}

}  // namespace

std::string ToHex(ByteView bytes) {
  return absl::BytesToHexString(AsString(bytes));
}

Bytes FromHex(std::string_view hex) {
  std::string bytes;
  if (!absl::HexStringToBytes(hex, &bytes))
    throw std::runtime_error("not hexadecimal");
  return {bytes.begin(), bytes.end()};
}

ByteView Case::operator[](const std::string& field) const {
  return decoded.try_emplace(field, FromHex(Text(field))).first->second;
}

Suite Case::SidhSuite() const {
  return SuiteNamed("sidh_" + Text("parameters"));
}
Suite Case::SikeSuite() const {
  return SuiteNamed("sike_" + Text("parameters"));
}

std::vector<Case> OwnCases(std::string_view file) {
  return Load(absl::StrCat("tests/core/data/", file));
}

std::vector<Case> SharedCases(std::string_view file) {
  const char* folder = std::getenv("ISOKEX_VECTORS");
  if (folder == nullptr || *folder == '\0') return {};
  return Load(absl::StrCat(folder, "/", file));
}

Role Other(Role role) {
  return role == Role::kAlice ? Role::kBob : Role::kAlice;
}

std::string Verdict(const Response& response) {
  return std::string(
      response.status.ok() ? "VALID" : ReasonName(ReasonOf(response.status)));
}

absl::Status SeededRandom::Fill(MutableByteView out) {
  for (uint8_t& byte : out) byte = static_cast<uint8_t>(generator_());
  return absl::OkStatus();
}

void ScriptedRandom::AddFrom(RandomSource& source, size_t size) {
  if (!source.Fill(draws_.emplace_back(size)).ok())
    throw std::runtime_error("the source failed");
}

absl::Status ScriptedRandom::Fill(MutableByteView out) {
  if (draws_.empty() || draws_.front().size() != out.size())
    return absl::InternalError("an unscripted draw");
  std::ranges::copy(draws_.front(), out.begin());
  draws_.pop_front();
  return absl::OkStatus();
}

}  // namespace isokex
