#include "core/primitives/cshake.h"

#include <openssl/err.h>
#include <openssl/evp.h>

#include <array>
#include <memory>

namespace isokex {

absl::Status CShake256(uint8_t domain, std::initializer_list<ByteView> parts,
                       MutableByteView out) {
  // OpenSSL has no cSHAKE by name. This is the bare sponge with its padding.
  static const EVP_MD* const sponge =
      EVP_MD_fetch(nullptr, "KECCAK-KMAC-256", nullptr);
  // The first block holds the rate, the name's bits and the string's bits, each
  // after its own length.
  constexpr uint8_t kRate = 136;
  const std::array<uint8_t, kRate> first_block = {1, kRate, 1,     0,
                                                  1, 16,    domain};
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(
      EVP_MD_CTX_new(), EVP_MD_CTX_free);
  bool ok = context != nullptr &&
            EVP_DigestInit_ex(context.get(), sponge, nullptr) == 1 &&
            EVP_DigestUpdate(context.get(), first_block.data(), kRate) == 1;
  for (const ByteView part : parts) {
    ok = ok && EVP_DigestUpdate(context.get(), part.data(), part.size()) == 1;
  }
  if (ok && EVP_DigestFinalXOF(context.get(), out.data(), out.size()) == 1)
    return absl::OkStatus();
  // gRPC's TLS reads the same queue of errors.
  ERR_clear_error();
  return absl::InternalError("OpenSSL failed to compute cSHAKE");
}

}  // namespace isokex
