// Test data: the repository's own small cases, and the large known-answer files
// in the folder that ISOKEX_VECTORS names, if it is set.

#ifndef ISOKEX_TESTS_CORE_SUPPORT_CASES_H_
#define ISOKEX_TESTS_CORE_SUPPORT_CASES_H_

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "core/suite.h"

namespace isokex {

std::string ToHex(ByteView bytes);
Bytes FromHex(std::string_view hex);

// One object of a JSON file, or one record of a NIST file.
struct Case {
  bool Has(const std::string& field) const { return fields.contains(field); }
  const std::string& Text(const std::string& field) const {
    return fields.at(field);
  }
  // Decodes hexadecimal. The view lasts as long as the case.
  ByteView operator[](const std::string& field) const;

  // From its "parameters".
  Suite SidhSuite() const;
  Suite SikeSuite() const;
  Role Owner() const {
    return Text("owner") == "alice" ? Role::kAlice : Role::kBob;
  }

  std::map<std::string, std::string> fields;
  mutable std::map<std::string, Bytes> decoded;
};

// From tests/core/data.
std::vector<Case> OwnCases(std::string_view file);
// Empty without ISOKEX_VECTORS.
std::vector<Case> SharedCases(std::string_view file);

inline constexpr std::string_view kNoVectors =
    "ISOKEX_VECTORS is not set, so the known-answer files were skipped";

Role Other(Role role);

// "VALID", or the name of the reason.
std::string Verdict(const Response& response);

class SeededRandom final : public RandomSource {
 public:
  explicit SeededRandom(uint64_t seed) : generator_(seed) {}
  absl::Status Fill(MutableByteView out) override;

 private:
  std::mt19937_64 generator_;
};

// Yields the given draws, and fails on any other size or number.
class ScriptedRandom final : public RandomSource {
 public:
  void Add(ByteView draw) { draws_.emplace_back(draw.begin(), draw.end()); }
  void AddFrom(RandomSource& source, size_t size);
  absl::Status Fill(MutableByteView out) override;

 private:
  std::deque<Bytes> draws_;
};

}  // namespace isokex

#endif  // ISOKEX_TESTS_CORE_SUPPORT_CASES_H_
