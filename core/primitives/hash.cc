#include "core/primitives/hash.h"

#include <openssl/digest.h>
#include <openssl/sha.h>

#include "core/primitives/library_status.h"

namespace isokex {
namespace {

absl::Status Digest(const EVP_MD* digest, std::initializer_list<ByteView> parts,
                    MutableByteView out) {
  bssl::ScopedEVP_MD_CTX context;
  bool ok = EVP_DigestInit_ex(context.get(), digest, nullptr) == 1;
  for (const ByteView part : parts) {
    ok = ok && EVP_DigestUpdate(context.get(), part.data(), part.size()) == 1;
  }
  ok =
      ok && ((EVP_MD_flags(digest) & EVP_MD_FLAG_XOF) != 0
                 ? EVP_DigestFinalXOF(context.get(), out.data(), out.size())
                 : EVP_DigestFinal_ex(context.get(), out.data(), nullptr)) == 1;
  return aws_lc::Require(ok, "hash");
}

}  // namespace

Sha256Digest Sha256(ByteView input) {
  Sha256Digest digest;
  SHA256(input.data(), input.size(), digest.data());
  return digest;
}

absl::Status Shake256(std::initializer_list<ByteView> parts,
                      MutableByteView out) {
  return Digest(EVP_shake256(), parts, out);
}

absl::Status Sha3(std::initializer_list<ByteView> parts, MutableByteView out) {
  return Digest(EVP_sha3_256(), parts, out);
}

}  // namespace isokex
