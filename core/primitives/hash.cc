#include "core/primitives/hash.h"

#include <array>
#include <cstdint>
#include <initializer_list>

#include "absl/status/status.h"
#include "core/base/bytes.h"
#include "core/primitives/openssl.h"

namespace isokex {
namespace {

absl::Status Digest(const EVP_MD* digest, std::initializer_list<ByteView> parts,
                    MutableByteView out, ByteView prefix = {}) {
  const openssl::Owned<EVP_MD_CTX> context(EVP_MD_CTX_new());
  bool ok = context != nullptr &&
            EVP_DigestInit_ex(context.get(), digest, nullptr) == 1 &&
            EVP_DigestUpdate(context.get(), prefix.data(), prefix.size()) == 1;
  for (const ByteView part : parts) {
    ok = ok && EVP_DigestUpdate(context.get(), part.data(), part.size()) == 1;
  }
  ok =
      ok && ((EVP_MD_get_flags(digest) & EVP_MD_FLAG_XOF) != 0
                 ? EVP_DigestFinalXOF(context.get(), out.data(), out.size())
                 : EVP_DigestFinal_ex(context.get(), out.data(), nullptr)) == 1;
  return openssl::Require(ok, "hash");
}

}  // namespace

absl::Status Shake256(std::initializer_list<ByteView> parts,
                      MutableByteView out) {
  static const EVP_MD* const digest =
      EVP_MD_fetch(nullptr, "SHAKE256", nullptr);
  return Digest(digest, parts, out);
}

absl::Status CShake256(uint8_t domain, std::initializer_list<ByteView> parts,
                       MutableByteView out) {
  // OpenSSL has no cSHAKE by name. This is the bare sponge with its padding.
  static const EVP_MD* const digest =
      EVP_MD_fetch(nullptr, "KECCAK-KMAC-256", nullptr);
  // The rate, the name's bits and the string's bits, each after its own length.
  constexpr uint8_t kRate = 136;
  const std::array<uint8_t, kRate> first_block = {1, kRate, 1,     0,
                                                  1, 16,    domain};
  return Digest(digest, parts, out, first_block);
}

absl::Status Sha3(std::initializer_list<ByteView> parts, MutableByteView out) {
  static const EVP_MD* const digest =
      EVP_MD_fetch(nullptr, "SHA3-256", nullptr);
  return Digest(digest, parts, out);
}

}  // namespace isokex
