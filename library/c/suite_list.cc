// The C interface's suites and names.

#include <string>
#include <vector>

#include "base/suite_names.h"
#include "base/version.h"
#include "core/suite.h"
#include "library/c/isokex.h"
#include "library/c/library_call.h"

namespace isokex {
namespace {

// The core's names and notes are whole string literals, and so end in a NUL.
const char* Terminated(std::string_view literal) {
  return literal.data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
}

isokex_suite_info DescribeInC(const SuiteInfo& suite) {
  isokex_suite_info info = {
      .name = Terminated(suite.name),
      .security_note = Terminated(suite.security_note),
      .suite = static_cast<int32_t>(suite.suite),
      .kind = static_cast<int32_t>(suite.kind),
      .security = static_cast<int32_t>(suite.security),
      .shared_secret_bytes = static_cast<uint32_t>(suite.shared_secret_bytes),
      .ciphertext_bytes = static_cast<uint32_t>(suite.ciphertext_bytes)};
  for (const Operation operation : suite.operations)
    info.operations |= uint32_t{1} << static_cast<int>(operation);
  for (const KeySizes& sizes : suite.key_sizes) {
    info.key_sizes[info.key_sizes_count++] = {
        static_cast<int32_t>(sizes.role),
        static_cast<uint32_t>(sizes.private_key),
        static_cast<uint32_t>(sizes.public_key),
        static_cast<uint32_t>(sizes.plain_public_key),
        static_cast<uint32_t>(sizes.compressed_public_key)};
  }
  return info;
}

}  // namespace
}  // namespace isokex

const isokex_suite_info* isokex_suite_at(size_t index) {
  const isokex::ForkBarrier barrier;
  static const auto* const suites = [] {
    auto* const all = new std::vector<isokex_suite_info>;
    for (const isokex::SuiteInfo& suite : isokex::AllSuites())
      all->push_back(isokex::DescribeInC(suite));
    return all;
  }();
  return index < suites->size() ? &(*suites)[index] : nullptr;
}

int32_t isokex_find_suite(const char* name) {
  if (name == nullptr) return 0;
  const isokex::ForkBarrier barrier;
  return static_cast<int32_t>(
      isokex::ParseSuite(name).value_or(isokex::Suite::kUnspecified));
}

const char* isokex_reason_name(int32_t reason) {
  return isokex::Terminated(
      isokex::ReasonName(static_cast<isokex::Reason>(reason)));
}

const char* isokex_version() { return isokex::Terminated(isokex::kVersion); }
