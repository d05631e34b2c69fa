// isokex batch: runs a BatchRequest from a JSON file, and writes the
// BatchResponse as JSON.

#include <algorithm>
#include <iostream>
#include <set>

#include "absl/status/status_macros.h"
#include "cli/commands/commands.h"
#include "cli/files.h"
#include "cli/output.h"
#include "cli/service.h"
#include "google/protobuf/json/json.h"
#include "service/base/errors.h"
#include "service/handler/methods.h"

namespace isokex::cli {

Outcome Batch(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(
      auto text, ReadFile(arguments.operands().front(), kMaxDocumentBytes));
  v1::BatchRequest batch;
  ABSL_ASSIGN_OR_RETURN(const auto request, Utf8Text(AsString(text)));
  const absl::Status parsed =
      google::protobuf::json::JsonStringToMessage(request, &batch);
  if (!parsed.ok()) {
    // Protobuf's message gives the fault's position, and may then quote the
    // file, which could reveal a key. Only the first part is shown.
    const size_t place_ends = parsed.message().find("(offset");
    return BadInput("the file is not a BatchRequest in JSON: ",
                    place_ends == std::string_view::npos
                        ? "see docs/api.md"
                        : parsed.message().substr(0, place_ends));
  }
  const bool returns_private_keys =
      std::ranges::any_of(batch.operations(), [](const v1::Operation& each) {
        const Method* method = FindMethod(each.request_case());
        return method != nullptr && method->returns_private_key;
      });
  if (returns_private_keys && !arguments.Has("out")) {
    return BadInput("the results hold private keys, so --out is required");
  }

  ABSL_ASSIGN_OR_RETURN(auto service, OpenService(arguments));
  ABSL_ASSIGN_OR_RETURN(auto response, service->RunBatch(batch));
  std::set<const SuiteInfo*> suites;
  for (const v1::Operation& operation : batch.operations())
    suites.insert(FindSuite(ReadRequest(operation).suite));
  suites.erase(nullptr);
  for (const SuiteInfo* suite : suites) WarnIfWeak(*suite);
  std::string json;
  ABSL_RETURN_IF_ERROR(google::protobuf::json::MessageToJsonString(
      response, &json,
      {.add_whitespace = true, .preserve_proto_field_names = true}));
  if (arguments.Has("out")) {
    ABSL_RETURN_IF_ERROR(About(
        "--out", CreateFile(arguments.Get("out"), AsBytes(json), kSecretMode)));
  } else {
    std::cout << json;
  }
  return std::ranges::any_of(response.results(), &v1::Result::has_failure)
             ? Exit::kRefused
             : Exit::kOk;
}

}  // namespace isokex::cli
