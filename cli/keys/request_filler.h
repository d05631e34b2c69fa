// Fills the request of an RPC from a command's flags and files, as the table of
// fields (cli/flags/field_flags.cc) says.

#ifndef ISOKEX_CLI_KEYS_REQUEST_FILLER_H_
#define ISOKEX_CLI_KEYS_REQUEST_FILLER_H_

#include "absl/status/statusor.h"
#include "cli/flags/arguments.h"
#include "cli/keys/party.h"
#include "isokex/v1/key_exchange.pb.h"
#include "proto/mapping/methods.h"

namespace isokex::cli {

// This flag names the public key where a message is the operand.
inline constexpr std::string_view kPublicKeyFlag = "public-key";

// Returns the party that --suite, --role and the key files have named.
absl::StatusOr<Party> FillRequest(const Method& method,
                                  const Arguments& arguments,
                                  v1::Operation& operation);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_KEYS_REQUEST_FILLER_H_
