#include "keys/sealed_key.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "core/primitives/aead.h"

namespace isokex {
namespace {

constexpr uint8_t kFormatVersion = 1;
constexpr Cipher kCipher = Cipher::kAes256GcmSiv;
constexpr std::string_view kLabel = "isokex sealed key";
constexpr size_t kIdOffset = 2;  // After the version and the id's length.
constexpr size_t kExpiryBytes = 8;
constexpr size_t kNonceBytes = 12;
constexpr size_t kTagBytes = 16;
// Far above any real one; bounds the work done for a forgery.
constexpr size_t kMaxSealedBytes = 4096;

size_t HeaderBytes(size_t id_bytes) {
  return kIdOffset + id_bytes + kExpiryBytes + kNonceBytes;
}

void Append(Bytes& out, ByteView bytes) {
  out.insert(out.end(), bytes.begin(), bytes.end());
}

void AppendBigEndian(Bytes& out, uint64_t value, size_t width) {
  while (width-- > 0) out.push_back(static_cast<uint8_t>(value >> (8 * width)));
}

uint64_t ReadBigEndian(ByteView bytes) {
  uint64_t value = 0;
  for (const uint8_t byte : bytes) value = (value << 8) | byte;
  return value;
}

// The header states its own length and the caller comes last, so no two
// contexts give the same bytes.
Bytes AssociatedData(ByteView header, const SealingContext& context) {
  Bytes data;
  Append(data, AsBytes(kLabel));
  Append(data, header);
  AppendBigEndian(data, static_cast<uint32_t>(context.suite), 4);
  AppendBigEndian(data, static_cast<uint32_t>(context.role), 4);
  Append(data, AsBytes(context.caller));
  return data;
}

}  // namespace

absl::StatusOr<Bytes> SealKey(const SealingKey& sealing_key,
                              const SealingContext& context,
                              ByteView private_key, absl::Time expiry) {
  Bytes sealed = {kFormatVersion, static_cast<uint8_t>(sealing_key.id.size())};
  Append(sealed, AsBytes(sealing_key.id));
  const int64_t expiry_seconds =
      expiry == absl::InfiniteFuture()
          ? 0
          : absl::ToInt64Seconds(
                absl::Ceil(expiry - absl::UnixEpoch(), absl::Seconds(1)));
  AppendBigEndian(sealed, expiry_seconds, kExpiryBytes);
  sealed.resize(HeaderBytes(sealing_key.id.size()));
  const MutableByteView nonce = MutableByteView(sealed).last(kNonceBytes);
  ABSL_RETURN_IF_ERROR(SystemRandom().Fill(nonce));

  ABSL_ASSIGN_OR_RETURN(const Bytes encrypted,
                        AeadSeal(kCipher, sealing_key.secret, nonce,
                                 AssociatedData(sealed, context), private_key));
  Append(sealed, encrypted);
  return sealed;
}

size_t SealedKeyBytes(const SealingKey& sealing_key, size_t private_key_bytes) {
  return HeaderBytes(sealing_key.id.size()) + private_key_bytes + kTagBytes;
}

std::string_view SealingKeyIdOf(ByteView sealed) {
  if (sealed.size() < kIdOffset || sealed.size() > kMaxSealedBytes ||
      sealed[0] != kFormatVersion ||
      sealed.size() <= HeaderBytes(sealed[1]) + kTagBytes) {
    return "";
  }
  const std::string_view id = AsString(sealed.subspan(kIdOffset, sealed[1]));
  return IsSealingKeyId(id) ? id : "";
}

absl::Time StatedExpiryOf(ByteView sealed) {
  const auto seconds = static_cast<int64_t>(
      ReadBigEndian(sealed.subspan(kIdOffset + sealed[1], kExpiryBytes)));
  return seconds == 0 ? absl::InfiniteFuture() : absl::FromUnixSeconds(seconds);
}

absl::Status CheckNotExpired(absl::Time expiry, absl::Time now) {
  if (now < expiry) return absl::OkStatus();
  return Refusal(Reason::kSealedKeyExpired,
                 absl::StrCat("private_key.sealed expired at ",
                              absl::FormatTime(expiry, absl::UTCTimeZone())));
}

absl::StatusOr<OpenedKey> OpenSealedKey(const Keyring& keyring,
                                        const SealingContext& context,
                                        ByteView sealed, absl::Time now) {
  const std::string_view id = SealingKeyIdOf(sealed);
  if (id.empty()) {
    return Refusal(Reason::kBadSealedKey,
                   absl::StrCat("private_key.sealed (", sealed.size(),
                                " bytes) is not a sealed key of version ",
                                kFormatVersion));
  }

  const SealingKey* const key = keyring.Find(id);
  if (key == nullptr) {
    return Refusal(Reason::kSealingKeyUnavailable,
                   absl::StrCat("private_key.sealed needs the sealing key '",
                                id, "', which the keyring lacks"));
  }

  const ByteView header = sealed.first(HeaderBytes(id.size()));
  std::optional<SecretBytes> private_key =
      AeadOpen(kCipher, key->secret, header.last(kNonceBytes),
               AssociatedData(header, context), sealed.subspan(header.size()));
  if (!private_key) {
    return Refusal(Reason::kBadSealedKey,
                   "private_key.sealed was altered, or sealed for another "
                   "suite, role or caller");
  }

  OpenedKey opened = {*std::move(private_key), StatedExpiryOf(sealed), key->id};
  ABSL_RETURN_IF_ERROR(CheckNotExpired(opened.expiry, now));
  return opened;
}

}  // namespace isokex
