// A fixture whose servers know their callers by a policy.

#ifndef ISOKEX_TESTS_E2E_SUPPORT_KNOWN_CALLERS_H_
#define ISOKEX_TESTS_E2E_SUPPORT_KNOWN_CALLERS_H_

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "tests/e2e/support/client.h"
#include "tests/service/support/certificates.h"
#include "tests/service/support/operations.h"
#include "tests/service/support/scratch_folder.h"

namespace isokex::test {

class KnownCallersTest : public ::testing::Test {
 protected:
  // `callers` are the entries of the policy's list.
  std::string WritePolicy(std::string_view callers) const {
    return folder_.Write("policy.json",
                         absl::StrCat(R"({"callers": [)", callers, "]}"));
  }

  std::vector<std::string> Flags(std::string_view callers,
                                 std::vector<std::string> flags = {}) const {
    const Identity server = Issue(authority_, {"server", "IP:127.0.0.1"});
    flags.insert(
        flags.end(),
        {"--policy=" + WritePolicy(callers),
         "--keyring=" + folder_.Write("keyring", KeyringLine("first")),
         "--tls_cert=" + folder_.Write("tls.crt", server.certificate),
         "--tls_key=" + folder_.Write("tls.key", server.key),
         "--tls_client_ca=" + folder_.Write("ca.crt", authority_.certificate)});
    return flags;
  }

  ClientOptions As(const std::string& dns_name) const {
    const Identity identity = Issue(authority_, {"client", "DNS:" + dns_name});
    return {authority_.certificate, identity.certificate, identity.key};
  }

  static constexpr std::string_view kTwoCallers =
      R"({"name": "a", "certificates": ["a.test"]},
      {"name": "b", "certificates": ["b.test"], "operations": ["GenerateKeyPair"], "suites": ["x-wing"]})";

  const Identity authority_ = MakeAuthority({"authority"});
  ScratchFolder folder_;
};

}  // namespace isokex::test

#endif  // ISOKEX_TESTS_E2E_SUPPORT_KNOWN_CALLERS_H_
