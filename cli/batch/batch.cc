// isokex batch: runs a BatchRequest from a JSON file, and writes the
// BatchResponse as JSON.

#include "cli/batch/batch.h"

#include <algorithm>
#include <iostream>
#include <set>
#include <utility>

#include "absl/status/status_macros.h"
#include "base/errors.h"
#include "base/files/text_file.h"
#include "base/files/write_file.h"
#include "cli/batch/operation_json.h"
#include "cli/output/output.h"
#include "cli/service/service.h"
#include "proto/mapping/methods.h"
#include "proto/mapping/wire.h"

namespace isokex::cli {

Outcome Batch(const Arguments& arguments) {
  if (arguments.Has("lines") != arguments.operands().empty())
    return BadInput("batch takes either FILE or --lines FILE; see --help");
  if (arguments.Has("lines")) return BatchLines(arguments);
  if (arguments.Has("resume")) return BadInput("--resume needs --lines");
  ABSL_ASSIGN_OR_RETURN(const auto defaults,
                        OperationDefaults::Create(arguments));
  ABSL_ASSIGN_OR_RETURN(
      auto text, ReadFile(arguments.operands().front(), kMaxDocumentBytes));
  v1::BatchRequest batch;
  ABSL_ASSIGN_OR_RETURN(const Text decoded, Text::Decode(text));
  const std::string_view request = decoded.utf8();
  // Parsing takes a hundred times the memory of "{},", so these are counted
  // first. Bytes are in base64, which has no braces.
  if (std::cmp_greater(std::ranges::count(request, '{'), kMaxMessageFields)) {
    return Refusal(
        Reason::kBatchTooLarge,
        absl::StrCat("the file holds far more than ", kMaxBatchOperations,
                     " operations; use --lines"));
  }
  ABSL_RETURN_IF_ERROR(
      About("the file is not a BatchRequest", ParseOperations(request, batch)));
  for (v1::Operation& operation : *batch.mutable_operations())
    defaults.Apply(operation);
  if (arguments.Has("server") && batch.ByteSizeLong() > kMaxMessageBytes) {
    return Refusal(Reason::kBatchTooLarge,
                   absl::StrCat("the batch has ", batch.ByteSizeLong(),
                                " bytes, and a server takes ", kMaxMessageBytes,
                                "; use --lines"));
  }
  const bool returns_private_keys =
      std::ranges::any_of(batch.operations(), [](const v1::Operation& each) {
        const Method* method = FindMethod(each.request_case());
        return method != nullptr && method->spec->outputs.private_key;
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
  Json results = Json::array();
  for (const v1::Result& result : response.results()) {
    ABSL_ASSIGN_OR_RETURN(const std::string line, ResultAsJson(result));
    results.push_back(Json::parse(line));
  }
  const std::string json = Json{{"results", results}}.dump(1) + "\n";
  if (arguments.Has("out") && arguments.Get("out") != "-") {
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
