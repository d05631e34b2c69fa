// Writes the identities that the tests of the command need, each as .crt and
// .key, into the current folder.

#include <fstream>
#include <string>

#include "tests/service/support/certificates.h"

int main() {
  using namespace isokex::test;  // NOLINT(google-build-using-namespace)
  const auto write = [](const std::string& name, const Identity& identity) {
    std::ofstream(name + ".crt") << identity.certificate;
    std::ofstream(name + ".key") << identity.key;
  };
  const Identity authority = MakeAuthority({"authority"});
  write("ca", authority);
  write("server", Issue(authority, {"server", "DNS:server.test"}));
  const Identity client = Issue(authority, {"client", "DNS:client.test"});
  write("client", client);
  write("encrypted", {client.certificate, Encrypted(client.key)});
  write("stranger", MakeAuthority({"stranger"}));
}
