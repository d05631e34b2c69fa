#include "core/primitives/aead.h"

#include <openssl/aead.h>

#include <cstddef>

#include "absl/status/status_macros.h"
#include "core/primitives/library_status.h"

namespace isokex {
namespace {

// Runs EVP_AEAD_CTX_seal or EVP_AEAD_CTX_open. `out` has its exact length.
bool RunCipher(decltype(EVP_AEAD_CTX_seal)& run, Cipher cipher, ByteView key,
               ByteView nonce, ByteView associated, ByteView in,
               MutableByteView out) {
  // These are in the order of the enum.
  constexpr const EVP_AEAD* (*kCiphers[])() = {
      EVP_aead_aes_256_gcm_siv, EVP_aead_aes_128_gcm, EVP_aead_aes_256_gcm,
      EVP_aead_chacha20_poly1305};
  EVP_AEAD_CTX state;
  if (EVP_AEAD_CTX_init(&state, kCiphers[static_cast<size_t>(cipher)](),
                        key.data(), key.size(), kAeadTagBytes, nullptr) != 1) {
    return false;
  }
  size_t written = 0;
  const bool ok =
      run(&state, out.data(), &written, out.size(), nonce.data(), nonce.size(),
          in.data(), in.size(), associated.data(), associated.size()) == 1;
  EVP_AEAD_CTX_cleanup(&state);
  // The library leaves the key's schedule in it.
  Wipe(&state, sizeof state);
  return ok;
}

}  // namespace

absl::StatusOr<Bytes> AeadSeal(Cipher cipher, ByteView key, ByteView nonce,
                               ByteView associated, ByteView plaintext) {
  Bytes sealed(plaintext.size() + kAeadTagBytes);
  ABSL_RETURN_IF_ERROR(
      aws_lc::Require(RunCipher(EVP_AEAD_CTX_seal, cipher, key, nonce,
                                associated, plaintext, sealed),
                      "encrypt"));
  return sealed;
}

std::optional<SecretBytes> AeadOpen(Cipher cipher, ByteView key, ByteView nonce,
                                    ByteView associated, ByteView sealed) {
  if (sealed.size() < kAeadTagBytes) return std::nullopt;
  SecretBytes plaintext(sealed.size() - kAeadTagBytes);
  if (RunCipher(EVP_AEAD_CTX_open, cipher, key, nonce, associated, sealed,
                plaintext)) {
    return plaintext;
  }
  aws_lc::TakeErrorReason();
  return std::nullopt;
}

}  // namespace isokex
