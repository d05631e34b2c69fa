// The headers that a client sends with each call: its bearer token, and the ids
// by which the call can be followed. Only client.cc uses it.

#ifndef ISOKEX_CLIENT_CALL_HEADERS_H_
#define ISOKEX_CLIENT_CALL_HEADERS_H_

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "client/client.h"

namespace isokex {

// Any thread may use it.
class CallHeaders {
 public:
  using Values = std::map<std::string, std::string>;

  // Checks the values, and reads the token. No error shows the token or its
  // path, which may be a token that was given in place of one.
  static absl::StatusOr<std::unique_ptr<CallHeaders>> Create(
      const ClientOptions& given);

  // Reads the token again, unless it came from a pipe. A file that is missing
  // or empty may be in the middle of a rotation, so the last token then stays.
  Values Current();

 private:
  CallHeaders() = default;

  std::string token_file_;  // This is empty unless it can be read again.
  std::mutex mutex_;
  Values values_;  // The mutex guards this.
};

}  // namespace isokex

#endif  // ISOKEX_CLIENT_CALL_HEADERS_H_
