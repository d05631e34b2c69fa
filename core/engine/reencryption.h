// Reencrypt is two operations in a row. It opens a ciphertext with one suite,
// and encrypts what was inside with another, so that no caller sees that.

#ifndef ISOKEX_CORE_ENGINE_REENCRYPTION_H_
#define ISOKEX_CORE_ENGINE_REENCRYPTION_H_

#include "core/engine/implementation.h"
#include "core/scheme/pass.h"
#include "core/scheme/scheme.h"
#include "core/suite.h"

namespace isokex {

// Returns the first half: Decrypt, or Decapsulate for a KEM without messages.
Operation OpeningOperation(const Scheme& scheme);

// Returns the request of the second half, without its plaintext.
Request EncryptingHalf(const Request& request);

void OpenAndEncrypt(const Scheme& scheme, const Pass& pass);

inline constexpr Implementation kOpenAndEncrypt = {
    [](const Scheme& scheme) {
      return As<MessageEncryption>(scheme) != nullptr ||
             As<KeyEncapsulation>(scheme) != nullptr;
    },
    OpenAndEncrypt};

}  // namespace isokex

#endif  // ISOKEX_CORE_ENGINE_REENCRYPTION_H_
