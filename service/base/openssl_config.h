// Keeps OpenSSL from reading a configuration file that nobody asked for.

#ifndef ISOKEX_SERVICE_BASE_OPENSSL_CONFIG_H_
#define ISOKEX_SERVICE_BASE_OPENSSL_CONFIG_H_

#include <openssl/crypto.h>

#include <cstdlib>

namespace isokex {

// OpenSSL's default file lies where it was installed on the build machine.
// Whoever can write to that path here could make it load their code. This must
// come before any other use of OpenSSL.
inline void LoadOnlyNamedOpenSslConfig() {
  if (secure_getenv("OPENSSL_CONF") == nullptr) {
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
  }
}

}  // namespace isokex

#endif  // ISOKEX_SERVICE_BASE_OPENSSL_CONFIG_H_
