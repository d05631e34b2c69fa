// Answers the questions of gRPC's reflection protocol, by which tools such as
// grpcurl learn the services and their messages.

#ifndef ISOKEX_SERVICE_TRANSPORT_REFLECTION_H_
#define ISOKEX_SERVICE_TRANSPORT_REFLECTION_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "core/suite.h"

namespace isokex {

// Returns true for both versions of the protocol, whose messages are the same.
bool IsReflectionPath(std::string_view path);

// Answers one message of a stream. An unknown name gets an answer that says so,
// and only a malformed message is an error.
absl::StatusOr<SecretBytes> AnswerReflection(ByteView question);

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TRANSPORT_REFLECTION_H_
