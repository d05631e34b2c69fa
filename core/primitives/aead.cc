#include "core/primitives/aead.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/base/status_macros.h"
#include "core/primitives/openssl.h"

namespace isokex {
namespace {

enum class Direction : int { kOpen = 0, kSeal = 1 };

const EVP_CIPHER* CipherOf(Cipher cipher) {
  // In the order of the enum.
  static const EVP_CIPHER* const ciphers[] = {
      EVP_CIPHER_fetch(nullptr, "AES-256-GCM-SIV", nullptr),
      EVP_CIPHER_fetch(nullptr, "AES-128-GCM", nullptr),
      EVP_CIPHER_fetch(nullptr, "AES-256-GCM", nullptr),
      EVP_CIPHER_fetch(nullptr, "ChaCha20-Poly1305", nullptr)};
  return ciphers[static_cast<size_t>(cipher)];
}

// Sealing writes `tag`, and opening checks it. `out` has the length of `in`.
bool RunCipher(Direction direction, Cipher cipher, ByteView key, ByteView nonce,
               ByteView associated, ByteView in, MutableByteView out,
               MutableByteView tag) {
  const openssl::Owned<EVP_CIPHER_CTX> state(EVP_CIPHER_CTX_new());
  int written = 0;
  const auto update = [&](uint8_t* to, ByteView from) {
    return from.empty() ||
           EVP_CipherUpdate(state.get(), to, &written, from.data(),
                            static_cast<int>(from.size())) == 1;
  };
  const auto pass_tag = [&](int command) {
    return EVP_CIPHER_CTX_ctrl(state.get(), command, kAeadTagBytes,
                               tag.data()) == 1;
  };
  const bool sealing = direction == Direction::kSeal;
  return state && CipherOf(cipher) != nullptr &&
         EVP_CipherInit_ex2(state.get(), CipherOf(cipher), key.data(),
                            nonce.data(), static_cast<int>(direction),
                            nullptr) == 1 &&
         (sealing || pass_tag(EVP_CTRL_AEAD_SET_TAG)) &&
         update(nullptr, associated) && update(out.data(), in) &&
         EVP_CipherFinal_ex(state.get(), out.data(), &written) == 1 &&
         (!sealing || pass_tag(EVP_CTRL_AEAD_GET_TAG));
}

}  // namespace

absl::StatusOr<Bytes> AeadSeal(Cipher cipher, ByteView key, ByteView nonce,
                               ByteView associated, ByteView plaintext) {
  Bytes sealed(plaintext.size() + kAeadTagBytes);
  const MutableByteView out = sealed;
  ISOKEX_TRY(openssl::Require(
      RunCipher(Direction::kSeal, cipher, key, nonce, associated, plaintext,
                out.first(plaintext.size()), out.last(kAeadTagBytes)),
      "encrypt"));
  return sealed;
}

std::optional<SecretBytes> AeadOpen(Cipher cipher, ByteView key, ByteView nonce,
                                    ByteView associated, ByteView sealed) {
  if (sealed.size() < kAeadTagBytes) return std::nullopt;
  SecretBytes plaintext(sealed.size() - kAeadTagBytes);
  std::array<uint8_t, kAeadTagBytes> tag;
  std::ranges::copy(sealed.last(kAeadTagBytes), tag.begin());
  if (RunCipher(Direction::kOpen, cipher, key, nonce, associated,
                sealed.first(plaintext.size()), plaintext, tag)) {
    return plaintext;
  }
  openssl::TakeErrorReason();
  return std::nullopt;
}

}  // namespace isokex
