#include "keys/files/pem.h"

#include <openssl/bio.h>
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/pem.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/errors.h"
#include "base/suite_names.h"
#include "keys/files/der.h"
#include "keys/files/key_checks.h"

namespace isokex {
namespace {

constexpr std::string_view kDashes = "-----";
constexpr std::string_view kBegin = "-----BEGIN";
constexpr std::string_view kEnd = "-----END";

// Katzenpost's labels start with these names. A suite is written under its
// first row, unless it has DER.
constexpr struct KatzenpostName {
  std::string_view name;
  Suite suite;
  bool private_key_starts_with_public = false;
} kKatzenpostNames[] = {{"CTIDH511", Suite::kCtidh511},
                        {"CTIDH512", Suite::kCtidh512},
                        {"CTIDH1024", Suite::kCtidh1024},
                        {"CTIDH2048", Suite::kCtidh2048},
                        {"CTIDH512-X25519", Suite::kCtidh512X25519},
                        {"CTIDH1024-X25519", Suite::kCtidh1024X25519},
                        {"X25519-CTIDH1024", Suite::kCtidh1024X25519},
                        {"X25519", Suite::kX25519},
                        {"XWING", Suite::kXWing, true},
                        {"MLKEM768", Suite::kMlKem768, true}};

using Bio = std::unique_ptr<BIO, decltype(&BIO_free)>;

// Returns "PUBLIC KEY" or "PRIVATE KEY", after the name if there is one.
std::string Label(std::string_view name, KeyHalf half) {
  return absl::StrCat(name, name.empty() ? "" : " ",
                      absl::AsciiStrToUpper(HalfName(half)));
}

// Returns a label such as "ISOKEX SIDH_P434 ALICE SEALED PRIVATE KEY". Users
// store these, so they must never change.
std::string OurLabel(const NamedKey& key) {
  return Label(absl::StrCat("ISOKEX ", FindSuite(key.suite)->name,
                            key.role == Role::kUnspecified ? "" : " ",
                            absl::AsciiStrToUpper(RoleSpelling(key.role)),
                            key.is_sealed ? " SEALED" : ""),
               key.half);
}

// Returns a key without bytes, or nothing if OurLabel never gives this label.
std::optional<NamedKey> KeyOfOurLabel(std::string_view label) {
  if (!label.starts_with("ISOKEX ")) return std::nullopt;
  for (const SuiteInfo& suite : AllSuites()) {
    for (const KeySizes& sizes : suite.key_sizes) {
      for (const NamedKey& key :
           {NamedKey{suite.suite, KeyHalf::kPublic, {}, sizes.role},
            NamedKey{suite.suite, KeyHalf::kPrivate, {}, sizes.role},
            NamedKey{suite.suite, KeyHalf::kPrivate, {}, sizes.role, true}}) {
        if (label == OurLabel(key)) return key;
      }
    }
  }
  return std::nullopt;
}

absl::StatusOr<NamedKey> ReadKatzenpostKey(const KatzenpostName& name,
                                           KeyHalf half, ByteView content) {
  NamedKey key = {name.suite, half, {content.begin(), content.end()}};
  const KeySizes& sizes = FindSuite(name.suite)->key_sizes.front();
  if (half == KeyHalf::kPrivate && name.private_key_starts_with_public &&
      content.size() == sizes.public_key + sizes.private_key) {
    key.bytes.erase(key.bytes.begin(), key.bytes.begin() + sizes.public_key);
    ABSL_RETURN_IF_ERROR(VerifyKeyPair(key, content.first(sizes.public_key)));
  }
  return key;
}

// Takes the next block off the text, and lays it out as OpenSSL needs it. It
// may have been indented in YAML, escaped in JSON, or joined into one line by a
// shell.
SecretBytes TakeBlock(std::string_view& text) {
  SecretBytes block;
  const auto take_marker = [&] {
    const size_t closing = text.find(kDashes, kDashes.size());
    const std::string_view marker = text.substr(
        0,
        closing == std::string_view::npos ? closing : closing + kDashes.size());
    block.insert(block.end(), marker.begin(), marker.end());
    block.push_back('\n');
    text.remove_prefix(marker.size());
  };
  text.remove_prefix(text.find(kBegin));
  take_marker();
  constexpr size_t kLineLength = 64;
  size_t count = 0;
  while (!text.empty() && !text.starts_with(kEnd)) {
    if (absl::ConsumePrefix(&text, "\\n") || absl::ConsumePrefix(&text, "\\r"))
      continue;
    if (!absl::ascii_isspace(text.front())) {
      if (count > 0 && count % kLineLength == 0) block.push_back('\n');
      block.push_back(text.front());
      ++count;
    }
    text.remove_prefix(1);
  }
  block.push_back('\n');
  take_marker();
  return block;
}

absl::StatusOr<NamedKey> ReadContent(std::string_view label, ByteView content) {
  if (std::optional<NamedKey> ours = KeyOfOurLabel(label)) {
    ours->bytes.assign(content.begin(), content.end());
    return *std::move(ours);
  }
  for (const KatzenpostName& row : kKatzenpostNames) {
    for (const KeyHalf half : {KeyHalf::kPublic, KeyHalf::kPrivate}) {
      if (absl::EqualsIgnoreCase(label, Label(row.name, half)))
        return ReadKatzenpostKey(row, half, content);
    }
  }
  absl::StatusOr<NamedKey> key = ReadDer(content);
  if (!absl::IsNotFound(key.status())) return key;
  if (label == Label("", KeyHalf::kPublic) ||
      label == Label("", KeyHalf::kPrivate) || label == "CERTIFICATE") {
    return BadInput("found PEM whose DER is damaged; a line may be missing");
  }
  constexpr size_t kLongestLabel = 64;
  return BadInput("found PEM of a \"",
                  absl::CHexEscape(label.substr(0, kLongestLabel)),
                  "\", which isokex has no suite for");
}

absl::StatusOr<NamedKey> ReadBlock(ByteView block) {
  if (absl::StrContains(AsString(block), "Proc-Type:4,ENCRYPTED"))
    return FoundEncryptedKey();
  const Bio source(
      BIO_new_mem_buf(block.data(), static_cast<int>(block.size())), BIO_free);
  char *label = nullptr, *headers = nullptr;
  uint8_t* content = nullptr;
  long size = 0;  // NOLINT(google-runtime-int)
  if (PEM_read_bio_ex(source.get(), &label, &headers, &content, &size,
                      PEM_FLAG_SECURE) != 1) {
    ERR_clear_error();
    return BadInput("found PEM that is cut or damaged");
  }
  const absl::Cleanup release = [&] {
    OPENSSL_secure_free(label);
    OPENSSL_secure_free(headers);
    OPENSSL_secure_clear_free(content, size);
  };
  return ReadContent(label, ByteView(content, size));
}

}  // namespace

absl::StatusOr<std::vector<NamedKey>> ReadPemKeys(std::string_view text) {
  std::vector<NamedKey> keys;
  absl::Status first_fault;
  while (absl::StrContains(text, kBegin)) {
    const SecretBytes block = TakeBlock(text);
    absl::StatusOr<NamedKey> key = ReadBlock(block);
    // To pass over a key that cannot be read might put another in its place.
    const std::string_view marker =
        AsString(block).substr(0, AsString(block).find('\n'));
    if (!key.ok() && absl::StrContainsIgnoreCase(marker, "KEY"))
      return key.status();
    first_fault.Update(key.status());
    if (key.ok()) keys.push_back(*std::move(key));
  }
  if (keys.empty() && !first_fault.ok()) return first_fault;
  return keys;
}

absl::StatusOr<SecretBytes> WritePem(const NamedKey& key) {
  std::string label = OurLabel(key);
  SecretBytes content = key.bytes;
  const auto* katzenpost =
      std::ranges::find(kKatzenpostNames, key.suite, &KatzenpostName::suite);
  if (!key.is_sealed && HasDerForm(key.suite)) {
    label = Label("", key.half);
    ABSL_ASSIGN_OR_RETURN(content, WriteDer(key));
  } else if (!key.is_sealed && katzenpost != std::end(kKatzenpostNames)) {
    label = Label(katzenpost->name, key.half);
  }
  const Bio sink(BIO_new(BIO_s_secmem()), BIO_free);
  if (PEM_write_bio(sink.get(), label.c_str(), "", content.data(),
                    std::ssize(content)) <= 0) {
    return absl::InternalError("OpenSSL failed to write PEM");
  }
  char* text = nullptr;
  const auto size = BIO_get_mem_data(sink.get(), &text);
  return SecretBytes(text, text + size);
}

}  // namespace isokex
