// A program calls this before any other use of OpenSSL.

#ifndef ISOKEX_BASE_PROCESS_OPENSSL_SETUP_H_
#define ISOKEX_BASE_PROCESS_OPENSSL_SETUP_H_

#include <openssl/crypto.h>

#include <cstdint>
#include <cstdlib>

namespace isokex {

inline void SetUpOpenSsl() {
  // gRPC's threads can outlive main. Cleaning up at exit would free their
  // state while they free it too.
  uint64_t options = OPENSSL_INIT_NO_ATEXIT;
  // The default file lies where OpenSSL was installed on the build machine.
  // Whoever can write to that path here could make it load their code.
  if (secure_getenv("OPENSSL_CONF") == nullptr)
    options |= OPENSSL_INIT_NO_LOAD_CONFIG;
  OPENSSL_init_crypto(options, nullptr);
}

}  // namespace isokex

#endif  // ISOKEX_BASE_PROCESS_OPENSSL_SETUP_H_
