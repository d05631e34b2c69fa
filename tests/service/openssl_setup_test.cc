#include "base/process/openssl_setup.h"

#include <gtest/gtest.h>
#include <openssl/rand.h>

#include <cstdlib>

namespace isokex {
namespace {

bool OpenSslWorks() {
  unsigned char byte = 0;
  return OPENSSL_init_crypto(0, nullptr) == 1 && RAND_bytes(&byte, 1) == 1;
}

// Exits with 0 if a thread that outlived main could still have used OpenSSL.
// Handlers run in reverse, so ours comes after any of OpenSSL's.
void UseOpenSslAndExit(void (*prepare)()) {
  std::atexit([] { std::_Exit(OpenSslWorks() ? 0 : 1); });
  prepare();
  if (!OpenSslWorks()) std::_Exit(2);
  std::exit(3);
}

TEST(OpenSslSetupDeathTest, OpenSslOutlivesMain) {
  EXPECT_EXIT(UseOpenSslAndExit([] {}), testing::ExitedWithCode(1), "");
  EXPECT_EXIT(UseOpenSslAndExit(SetUpOpenSsl), testing::ExitedWithCode(0), "");
  setenv("OPENSSL_CONF", "/dev/null", 1);
  EXPECT_EXIT(UseOpenSslAndExit(SetUpOpenSsl), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace isokex
