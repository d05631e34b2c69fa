#include "core/engine/length_checks.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/primitives/aead.h"
#include "core/scheme/scheme.h"

namespace isokex {
namespace {

bool Takes(const KeySizes& sizes, size_t size) {
  return size != 0 &&
         (size == sizes.public_key || size == sizes.plain_public_key ||
          size == sizes.compressed_public_key);
}

// A sentence that names the other suites for which `fits` holds, if any.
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

}  // namespace

absl::Status CheckPublicKeyLength(const SuiteInfo& suite, Role owner,
                                  std::string_view field, size_t size) {
  const KeySizes& sizes = SizesOf(suite, owner);
  if (Takes(sizes, size)) return absl::OkStatus();

  std::string message = absl::StrCat(field, " has ", size, " bytes; ",
                                     suite.name, " takes ", sizes.public_key);
  if (sizes.compressed_public_key != 0) {
    const bool plain = sizes.public_key == sizes.plain_public_key;
    absl::StrAppend(
        &message, ", or ",
        plain ? sizes.compressed_public_key : sizes.plain_public_key,
        plain ? " compressed" : " plain");
  }
  if (Takes(SizesOf(suite, OtherRole(owner)), size)) {
    absl::StrAppend(&message, ". That length fits the other role, ",
                    RoleName(OtherRole(owner)));
  } else {
    message += OtherSuitesHint(suite, [&](const SuiteInfo& other) {
      return std::ranges::any_of(
          other.key_sizes, [&](const KeySizes& s) { return Takes(s, size); });
    });
  }
  return Refusal(Reason::kWrongLength, message);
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

absl::Status CheckMessageLengths(const Request& request) {
  const auto check = [](std::string_view field, ByteView value, size_t limit) {
    if (value.size() <= limit) return absl::OkStatus();
    return Refusal(Reason::kBadField,
                   absl::StrCat(field, " has ", value.size(),
                                " bytes; the limit is ", limit));
  };
  ABSL_RETURN_IF_ERROR(
      check("plaintext", request.plaintext, kMaxPlaintextBytes));
  ABSL_RETURN_IF_ERROR(check("info", request.info, kMaxMessageContextBytes));
  return check("aad", request.aad, kMaxMessageContextBytes);
}

size_t EncryptionOverhead(const SuiteInfo& suite) {
  // A key exchange sends a public key where a KEM sends its ciphertext.
  return kAeadTagBytes + (suite.kind == Kind::kKem
                              ? suite.ciphertext_bytes
                              : suite.key_sizes.front().public_key);
}

absl::Status CheckEncryptedLength(const SuiteInfo& suite, size_t size) {
  const size_t least = EncryptionOverhead(suite);
  const size_t most = least + kMaxPlaintextBytes;
  if (size >= least && size <= most) return absl::OkStatus();
  return Refusal(Reason::kDecryptionFailed,
                 absl::StrCat("ciphertext has ", size, " bytes; a message of ",
                              suite.name, " has from ", least, " to ", most));
}

}  // namespace isokex
