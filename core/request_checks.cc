// The checks of suite.h that take no time.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/base/secret.h"
#include "core/base/status_macros.h"
#include "core/schemes/catalog.h"
#include "core/schemes/operations.h"
#include "core/schemes/scheme.h"
#include "core/suite.h"

namespace isokex {
namespace {

absl::Status BadField(std::string_view message) {
  return Refusal(Reason::kBadField, message);
}

absl::Status CheckSuite(Suite suite) {
  if (FindSpec(suite) != nullptr) return absl::OkStatus();
  return BadField(
      suite == Suite::kUnspecified
          ? "suite is unset; ListSuites shows the choices"
          : absl::StrCat("suite ", static_cast<int>(suite),
                         " is unknown; ListSuites shows the choices"));
}

absl::Status CheckRole(const SuiteInfo& suite, Role role) {
  if (suite.kind == Kind::kKem) {
    if (role == Role::kUnspecified) return absl::OkStatus();
    return BadField(absl::StrCat("role must be unset; ", suite.name,
                                 " is a KEM and has no roles"));
  }
  if (role == Role::kAlice || role == Role::kBob) return absl::OkStatus();
  return BadField(
      absl::StrCat("role ",
                   role == Role::kUnspecified
                       ? "is unset"
                       : absl::StrCat(static_cast<int>(role), " is unknown"),
                   "; ", suite.name, " takes ROLE_ALICE or ROLE_BOB"));
}

absl::Status CheckEncoding(const SuiteInfo& suite, Encoding encoding) {
  if (encoding == Encoding::kUnspecified) return absl::OkStatus();
  if (suite.kind == Kind::kKem) {
    return BadField(absl::StrCat("encoding must be unset; ", suite.name,
                                 " is a KEM and has only its own"));
  }
  if (encoding == Encoding::kPlain || encoding == Encoding::kCompressed)
    return absl::OkStatus();
  return BadField(
      absl::StrCat("encoding ", static_cast<int>(encoding),
                   " is unknown; use ENCODING_PLAIN or ENCODING_COMPRESSED"));
}

bool Takes(const KeySizes& sizes, size_t size) {
  return size != 0 &&
         (size == sizes.public_key || size == sizes.plain_public_key ||
          size == sizes.compressed_public_key);
}

// Names the other suites that `fits`.
template <class Fits>
std::string OtherSuitesHint(const SuiteInfo& suite, Fits fits) {
  std::vector<std::string_view> names;
  for (const SuiteInfo& other : AllSuites()) {
    if (other.suite != suite.suite && fits(other)) names.push_back(other.name);
  }
  return names.empty()
             ? ""
             : absl::StrCat(". That length fits ", absl::StrJoin(names, ", "));
}

absl::Status CheckPublicKeyLength(const SuiteInfo& suite,
                                  const Request& request) {
  const bool bobs =
      suite.kind == Kind::kKeyExchange &&
      (request.role == Role::kBob) != ShapeOf(request.operation)->peer;
  const KeySizes& sizes = suite.key_sizes[bobs ? 1 : 0];
  const size_t size = request.public_key.size();
  if (Takes(sizes, size)) return absl::OkStatus();

  std::string message =
      absl::StrCat(PublicKeyField(request.operation), " has ", size, " bytes; ",
                   suite.name, " takes ", sizes.public_key);
  if (suite.kind == Kind::kKeyExchange) {
    const bool plain = sizes.public_key == sizes.plain_public_key;
    absl::StrAppend(
        &message, ", or ",
        plain ? sizes.compressed_public_key : sizes.plain_public_key,
        plain ? " compressed" : " plain");
    if (Takes(suite.key_sizes[bobs ? 0 : 1], size)) {
      absl::StrAppend(&message, ". That length fits the other role, ",
                      bobs ? "Alice" : "Bob");
      return Refusal(Reason::kWrongLength, message);
    }
  }
  return Refusal(Reason::kWrongLength,
                 message + OtherSuitesHint(suite, [&](const SuiteInfo& other) {
                   return std::ranges::any_of(
                       other.key_sizes,
                       [&](const KeySizes& s) { return Takes(s, size); });
                 }));
}

absl::Status CheckCiphertextLength(const SuiteInfo& suite, size_t size) {
  if (size == suite.ciphertext_bytes) return absl::OkStatus();
  return Refusal(
      Reason::kWrongLength,
      absl::StrCat("ciphertext has ", size, " bytes; ", suite.name, " takes ",
                   suite.ciphertext_bytes,
                   OtherSuitesHint(suite, [&](const SuiteInfo& other) {
                     return size != 0 && size == other.ciphertext_bytes;
                   })));
}

}  // namespace

absl::Status CheckFields(const Request& request) {
  ISOKEX_TRY(CheckSuite(request.suite));
  const SuiteInfo& suite = *FindSuite(request.suite);
  const OperationShape* shape = ShapeOf(request.operation);
  if (shape == nullptr) return BadField("operation is unknown");
  if (shape->kind.has_value() && shape->kind != suite.kind) {
    return Refusal(Reason::kUnsupportedOperation,
                   absl::StrCat(suite.name, " has no ", shape->name, ": it is ",
                                suite.kind == Kind::kKem
                                    ? "a KEM, for Encapsulate and Decapsulate"
                                    : "a key exchange, for ComputeSharedSecret "
                                      "and AcceptExchange"));
  }
  if (shape->kind != Kind::kKem) ISOKEX_TRY(CheckRole(suite, request.role));
  return shape->encoding ? CheckEncoding(suite, request.encoding)
                         : absl::OkStatus();
}

absl::Status CheckPrivateKey(Suite suite, Role role, ByteView private_key) {
  ISOKEX_TRY(CheckSuite(suite));
  const SuiteSpec& spec = *FindSpec(suite);
  ISOKEX_TRY(CheckRole(spec.info, role));
  absl::Status status = spec.scheme->CheckPrivateKey(spec, role, private_key);
  constexpr size_t kStackBytes = size_t{8} * 1024;
  WipeStack(kStackBytes);
  return status;
}

absl::Status CheckRequest(const Request& request) {
  ISOKEX_TRY(CheckFields(request));
  const SuiteInfo& suite = *FindSuite(request.suite);
  const OperationShape& shape = *ShapeOf(request.operation);
  if (shape.private_key) {
    ISOKEX_TRY(CheckPrivateKey(
        request.suite,
        suite.kind == Kind::kKem ? Role::kUnspecified : request.role,
        request.private_key));
  }
  if (shape.public_key) return CheckPublicKeyLength(suite, request);
  if (request.operation == Operation::kDecapsulate)
    return CheckCiphertextLength(suite, request.ciphertext.size());
  return absl::OkStatus();
}

}  // namespace isokex
