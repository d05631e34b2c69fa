// The C interface's calls for study, which answer in JSON.

#include "operations/study/study.h"

#include <optional>
#include <string>

#include "absl/status/status_macros.h"
#include "library/c/engine.h"
#include "library/c/isokex.h"
#include "library/c/library_call.h"
#include "library/c/requests.h"

namespace isokex {
namespace {

using Description = absl::StatusOr<nlohmann::ordered_json>;

int32_t AnswerInJson(absl::FunctionRef<Description()> describe,
                     isokex_response* response) {
  const auto answer = [&]() -> Response {
    const Description described = describe();
    if (!described.ok()) return {.status = described.status()};
    const std::string text = described->dump();
    return {.plaintext = {text.begin(), text.end()}};
  };
  return RunOnNewStack(answer, response);
}

absl::StatusOr<OperationRequest> ReadCRequestAs(int32_t operation,
                                                isokex_request given) {
  given.operation = operation;
  return ReadCRequest(given, nullptr);
}

Description InspectGivenKey(const isokex_engine& engine,
                            const isokex_request& given) {
  ABSL_ASSIGN_OR_RETURN(const OperationRequest request,
                        ReadCRequestAs(ISOKEX_VALIDATE_PUBLIC_KEY, given));
  return DescribePublicKey(request.suite, request.role, request.public_key,
                           engine.engine_options);
}

Description TraceGivenKey(const isokex_engine& engine,
                          const isokex_request& given) {
  ABSL_ASSIGN_OR_RETURN(OperationRequest request,
                        ReadCRequestAs(ISOKEX_DERIVE_PUBLIC_KEY, given));
  // A trace opens no sealed key, so all that it asks of the keyring is this.
  request.key_form = KeyForm::kRaw;
  absl::Status usable = engine.pipeline.Prepare(request).response.status;
  if (ReasonOf(usable) == Reason::kKeyRevoked) return usable;
  std::optional<ByteView> peers_key;
  if (given.public_key.data != nullptr) peers_key = request.public_key;
  return DescribeWalkVartime(request.suite, request.role, request.private_key,
                             peers_key, engine.engine_options);
}

}  // namespace
}  // namespace isokex

int32_t isokex_parameters(isokex_engine* engine, const isokex_request* request,
                          isokex_response* response) {
  return isokex::AnswerInJson(
      [&] {
        return isokex::DescribeParameters(
            static_cast<isokex::Suite>(request->suite), engine->engine_options);
      },
      response);
}

int32_t isokex_inspect(isokex_engine* engine, const isokex_request* request,
                       isokex_response* response) {
  return isokex::AnswerInJson(
      [&] { return isokex::InspectGivenKey(*engine, *request); }, response);
}

int32_t isokex_trace(isokex_engine* engine, const isokex_request* request,
                     isokex_response* response) {
  return isokex::AnswerInJson(
      [&] { return isokex::TraceGivenKey(*engine, *request); }, response);
}
