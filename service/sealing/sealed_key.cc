#include "service/sealing/sealed_key.h"

#include <openssl/err.h>
#include <openssl/evp.h>

#include <cstddef>
#include <cstdint>
#include <memory>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace isokex {
namespace {

constexpr uint8_t kFormatVersion = 1;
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

enum class Direction : int { kOpen = 0, kSeal = 1 };

// AES-256-GCM-SIV. Sealing writes `tag`, and opening checks it.
bool Crypt(Direction direction, const SealingKey& key, ByteView header,
           const SealingContext& context, ByteView in, MutableByteView out,
           MutableByteView tag) {
  static const EVP_CIPHER* const cipher =
      EVP_CIPHER_fetch(nullptr, "AES-256-GCM-SIV", nullptr);
  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> owner(
      EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  EVP_CIPHER_CTX* const state = owner.get();
  const Bytes associated = AssociatedData(header, context);
  const auto update = [state](uint8_t* to, ByteView from) {
    int written = 0;
    return EVP_CipherUpdate(state, to, &written, from.data(),
                            static_cast<int>(from.size())) == 1;
  };
  const auto pass_tag = [&](int command) {
    return EVP_CIPHER_CTX_ctrl(state, command, kTagBytes, tag.data()) == 1;
  };
  const bool sealing = direction == Direction::kSeal;
  int written = 0;
  const bool ok =
      cipher != nullptr && state != nullptr &&
      EVP_CipherInit_ex2(state, cipher, key.secret.data(),
                         header.last(kNonceBytes).data(),
                         static_cast<int>(direction), nullptr) == 1 &&
      (sealing || pass_tag(EVP_CTRL_AEAD_SET_TAG)) &&
      update(nullptr, associated) && update(out.data(), in) &&
      EVP_CipherFinal_ex(state, out.data(), &written) == 1 &&
      (!sealing || pass_tag(EVP_CTRL_AEAD_GET_TAG));
  // gRPC's TLS shares this thread's error queue.
  if (!ok) ERR_clear_error();
  return ok;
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
  const size_t header_size = HeaderBytes(sealing_key.id.size());
  sealed.resize(header_size + private_key.size() + kTagBytes);

  const MutableByteView all(sealed);
  const MutableByteView header = all.first(header_size);
  if (absl::Status drawn = SystemRandom().Fill(header.last(kNonceBytes));
      !drawn.ok()) {
    return drawn;
  }
  if (!Crypt(Direction::kSeal, sealing_key, header, context, private_key,
             all.subspan(header_size, private_key.size()),
             all.last(kTagBytes))) {
    return absl::InternalError("OpenSSL could not run AES-256-GCM-SIV");
  }
  return sealed;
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
  const size_t header_size = HeaderBytes(id.size());

  const SealingKey* const key = keyring.Find(id);
  if (key == nullptr) {
    return Refusal(Reason::kSealingKeyUnavailable,
                   absl::StrCat("private_key.sealed needs the sealing key '",
                                id, "', which this server's keyring lacks"));
  }

  const ByteView ciphertext =
      sealed.subspan(header_size, sealed.size() - header_size - kTagBytes);
  Bytes tag;
  Append(tag, sealed.last(kTagBytes));
  OpenedKey opened = {SecretBytes(ciphertext.size()), absl::InfiniteFuture(),
                      key->id};
  if (!Crypt(Direction::kOpen, *key, sealed.first(header_size), context,
             ciphertext, opened.private_key, tag)) {
    return Refusal(Reason::kBadSealedKey,
                   "private_key.sealed was altered, or sealed for another "
                   "suite, role or caller");
  }

  const auto expiry_seconds = static_cast<int64_t>(
      ReadBigEndian(sealed.subspan(kIdOffset + id.size(), kExpiryBytes)));
  if (expiry_seconds != 0)
    opened.expiry = absl::FromUnixSeconds(expiry_seconds);
  if (now >= opened.expiry) {
    return Refusal(
        Reason::kSealedKeyExpired,
        absl::StrCat("private_key.sealed expired at ",
                     absl::FormatTime(opened.expiry, absl::UTCTimeZone())));
  }
  return opened;
}

}  // namespace isokex
