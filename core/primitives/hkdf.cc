#include "core/primitives/hkdf.h"

#include <openssl/digest.h>
#include <openssl/hkdf.h>

#include "core/primitives/library_status.h"

namespace isokex {
namespace {

const EVP_MD* DigestOf(const HkdfHash& hash) {
  if (hash.bytes == kSha256.bytes) return EVP_sha256();
  return hash.bytes == kSha384.bytes ? EVP_sha384() : EVP_sha512();
}

}  // namespace

absl::Status Hkdf(const HkdfHash& hash, ByteView secret, ByteView salt,
                  ByteView info, MutableByteView out) {
  return aws_lc::Require(
      HKDF(out.data(), out.size(), DigestOf(hash), secret.data(), secret.size(),
           salt.data(), salt.size(), info.data(), info.size()) == 1,
      "run HKDF");
}

absl::Status HkdfExtract(const HkdfHash& hash, ByteView secret, ByteView salt,
                         MutableByteView out) {
  size_t written = 0;
  return aws_lc::Require(
      HKDF_extract(out.data(), &written, DigestOf(hash), secret.data(),
                   secret.size(), salt.data(), salt.size()) == 1,
      "run HKDF");
}

}  // namespace isokex
