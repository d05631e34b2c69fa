// Fails to compile unless the core's enums and tables mirror the contract,
// key_exchange.proto, in both directions. The mapping converts between the two
// with plain casts, which these checks make safe.

#include <algorithm>
#include <span>
#include <string_view>

#include "base/assert_no_name.h"
#include "core/base/reason_table.h"
#include "core/engine/operations.h"
#include "core/engine/suites.h"
#include "core/suite.h"
#include "isokex/v1/outline.h"

namespace isokex {
namespace {

// Each switch has a case for each value of the contract. So a value that the
// core lacks does not compile, and one that only the core has is not handled.
#pragma GCC diagnostic error "-Wswitch"
#define ISOKEX_SAME_NUMBER(enumerator, number) \
  case enumerator:                             \
    static_assert(static_cast<int>(enumerator) == (number));
// The names of suites follow no rule, and are checked through their table.
#define ISOKEX_SUITE_NUMBER(enumerator, number) case Suite{number}:

[[maybe_unused]] void CheckEnums(Suite suite, Kind kind, Security security,
                                 Role role, Encoding encoding, Aead aead,
                                 Kdf kdf, Reason reason) {
  // clang-format off
  switch (suite) {
    case Suite::kUnspecified:
    ISOKEX_EACH_SUITE_VALUE(ISOKEX_SUITE_NUMBER)
    break;
  }
  switch (kind) {
    using enum Kind;
    ISOKEX_EACH_KIND_VALUE(ISOKEX_SAME_NUMBER)
  }
  switch (security) {
    using enum Security;
    ISOKEX_EACH_SECURITY_VALUE(ISOKEX_SAME_NUMBER)
  }
  switch (role) {
    using enum Role;
    ISOKEX_SAME_NUMBER(kUnspecified, 0)
    ISOKEX_EACH_ROLE_VALUE(ISOKEX_SAME_NUMBER)
  }
  switch (encoding) {
    using enum Encoding;
    ISOKEX_SAME_NUMBER(kUnspecified, 0)
    ISOKEX_EACH_ENCODING_VALUE(ISOKEX_SAME_NUMBER)
  }
  switch (aead) {
    using enum Aead;
    ISOKEX_SAME_NUMBER(kUnspecified, 0)
    ISOKEX_EACH_AEAD_VALUE(ISOKEX_SAME_NUMBER)
  }
  switch (kdf) {
    using enum Kdf;
    ISOKEX_SAME_NUMBER(kUnspecified, 0)
    ISOKEX_EACH_KDF_VALUE(ISOKEX_SAME_NUMBER)
  }
  switch (reason) {
    using enum Reason;
    ISOKEX_SAME_NUMBER(kUnspecified, 0)
    ISOKEX_EACH_REASON_VALUE(ISOKEX_SAME_NUMBER)
  }
  // clang-format on
}

// The first name that is on one side only, or has two different numbers.
template <class Rows, class Key>
constexpr std::string_view FirstMismatch(
    std::span<const outline::EnumValue> values, const Rows& rows, Key key) {
  const auto same = [&](const outline::EnumValue& value, const auto& row) {
    return value.name == row.name && value.number == static_cast<int>(row.*key);
  };
  for (const outline::EnumValue& value : values) {
    const auto matches = [&](const auto& row) { return same(value, row); };
    if (std::ranges::count_if(rows, matches) != 1) return value.name;
  }
  for (const auto& row : rows) {
    if (static_cast<int>(row.*key) == 0) continue;
    const auto matches = [&](const auto& value) { return same(value, row); };
    if (std::ranges::none_of(values, matches)) return row.name;
  }
  return "";
}
ISOKEX_ASSERT_NO_NAME(FirstMismatch(outline::kSuiteValues, kSuites,
                                    &SuiteSpec::suite),
                      "this suite differs between the contract and kSuites");
ISOKEX_ASSERT_NO_NAME(FirstMismatch(outline::kReasonValues, kReasons,
                                    &ReasonSpec::reason),
                      "this reason differs between the contract and kReasons");

constexpr std::string_view FirstRpcWithoutRow() {
  for (const outline::Rpc& rpc : outline::kRpcs) {
    if (rpc.name == "ListSuites" || rpc.name == "Batch") continue;
    const OperationSpec* row = FindOperation(Operation{rpc.number});
    if (row == nullptr || row->name != rpc.name) return rpc.name;
  }
  return "";
}
ISOKEX_ASSERT_NO_NAME(
    FirstRpcWithoutRow(),
    "this RPC needs a row in kOperations, and a field of the row's number in "
    "both the contract's Operation and its Result");

// The core ignores a field that the row does not list, so a mismatch would
// otherwise pass in silence.
constexpr bool HasTheFieldsOf(const outline::Rpc& rpc,
                              const OperationSpec& row) {
  const OperationInputs& inputs = row.inputs;
  const OperationOutputs& outputs = row.outputs;
  const auto returns = [&](std::string_view path) {
    return std::ranges::count(rpc.response, path, &outline::Field::path) == 1;
  };
  const auto has = [&](std::string_view path) {
    return std::ranges::count(rpc.request, path, &outline::Field::path) == 1;
  };
  return has("suite") && has("role") == inputs.role &&
         has("encoding") == inputs.encoding &&
         has("skip_validation") == inputs.skip_validation &&
         has("private_key") == inputs.private_key &&
         has("public_key") == (inputs.public_key == PublicKeyInput::kOwn) &&
         has("peer_public_key") ==
             (inputs.public_key == PublicKeyInput::kPeers) &&
         has("ciphertext") == inputs.ciphertext &&
         has("plaintext") == inputs.plaintext &&
         has("info") == inputs.message_context &&
         has("aad") == inputs.message_context &&
         has("aead") == inputs.message_context &&
         has("kdf") == inputs.message_context &&
         has("implicit_rejection") == inputs.implicit_rejection &&
         has("ttl_seconds") == outputs.private_key &&
         has("new_public_key") == inputs.recipient &&
         has("derive") == row.takes_derive() &&
         returns("private_key") == outputs.private_key &&
         returns("public_key") == outputs.public_key &&
         returns("ciphertext") == outputs.ciphertext &&
         returns("shared_secret") == outputs.shared_secret &&
         returns("plaintext") == outputs.plaintext &&
         returns("valid") == outputs.verdict;
}

constexpr std::string_view FirstRowWithoutRpc() {
  for (const OperationSpec& row : kOperations) {
    const auto matches = [&](const outline::Rpc& rpc) {
      return rpc.name == row.name && HasTheFieldsOf(rpc, row);
    };
    if (std::ranges::none_of(outline::kRpcs, matches)) return row.name;
  }
  return "";
}
ISOKEX_ASSERT_NO_NAME(FirstRowWithoutRpc(),
                      "this row of kOperations needs an RPC with exactly the "
                      "row's inputs and outputs");

}  // namespace
}  // namespace isokex
