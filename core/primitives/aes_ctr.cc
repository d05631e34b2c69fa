#include "core/primitives/aes_ctr.h"

#include <openssl/cipher.h>

#include <algorithm>

#include "core/primitives/library_status.h"

namespace isokex {

absl::Status Aes256CtrStream(ByteView key, ByteView counter,
                             MutableByteView out) {
  std::ranges::fill(out, 0);
  const bssl::UniquePtr<EVP_CIPHER_CTX> state(EVP_CIPHER_CTX_new());
  int size = static_cast<int>(out.size());
  return aws_lc::Require(
      state &&
          EVP_EncryptInit_ex(state.get(), EVP_aes_256_ctr(), nullptr,
                             key.data(), counter.data()) == 1 &&
          EVP_EncryptUpdate(state.get(), out.data(), &size, out.data(), size) ==
              1,
      "run AES");
}

}  // namespace isokex
