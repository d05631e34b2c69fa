// isokex suites: lists the suites of this program or of a server, with their
// security and sizes.

#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "base/suite_names.h"
#include "cli/commands/commands.h"
#include "cli/output/output.h"
#include "cli/service/service.h"

namespace isokex::cli {

Outcome Suites(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(auto service, OpenService(arguments));
  ABSL_ASSIGN_OR_RETURN(auto offer, service->ListSuites());
  Json suites = Json::array();
  Table table = {{"SUITE", "KIND", "SECURITY", "PRIVATE KEY", "PUBLIC KEY",
                  "CIPHERTEXT", "SECRET"}};
  for (const v1::SuiteInfo& info : offer.suites()) {
    const SuiteInfo* known = FindSuite(static_cast<Suite>(info.suite()));
    // A newer server may offer suites that this program cannot name.
    if (known == nullptr) continue;
    const std::string name(known->name);
    const std::string kind = absl::AsciiStrToLower(
        absl::StripPrefix(v1::Kind_Name(info.kind()), "KIND_"));
    const std::string security(
        SecurityName(static_cast<Security>(info.security())));
    Json keys = Json::array();
    std::vector<uint32_t> private_bytes;
    std::vector<uint32_t> public_bytes;
    for (const v1::KeySizes& sizes : info.key_sizes()) {
      keys.push_back({{"role", RoleSpelling(static_cast<Role>(sizes.role()))},
                      {"private_key_bytes", sizes.private_key_bytes()},
                      {"public_key_bytes", sizes.public_key_bytes()}});
      private_bytes.push_back(sizes.private_key_bytes());
      public_bytes.push_back(sizes.public_key_bytes());
    }
    suites.push_back({{"suite", name},
                      {"kind", kind},
                      {"security", security},
                      {"key_sizes", keys},
                      {"ciphertext_bytes", info.ciphertext_bytes()},
                      {"shared_secret_bytes", info.shared_secret_bytes()},
                      {"security_note", info.security_note()},
                      {"operations", std::vector(info.operations().begin(),
                                                 info.operations().end())}});
    table.push_back({name, kind, security, absl::StrJoin(private_bytes, "/"),
                     absl::StrJoin(public_bytes, "/"),
                     info.ciphertext_bytes() != 0
                         ? absl::StrCat(info.ciphertext_bytes())
                         : "-",
                     absl::StrCat(info.shared_secret_bytes())});
  }
  if (arguments.Has("json")) {
    PrintJson({{"suites", suites}});
  } else {
    PrintTable(table);
  }
  return Exit::kOk;
}

}  // namespace isokex::cli
