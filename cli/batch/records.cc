#include "cli/batch/records.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/errors.h"
#include "cli/output/output.h"
#include "google/protobuf/json/json.h"
#include "proto/mapping/methods.h"
#include "proto/mapping/result.h"
#include "proto/mapping/wire.h"

namespace isokex::cli {
namespace {

absl::Status ParseLine(const NumberedLine& line, v1::Operation& operation) {
  if (line.is_too_long)
    return BadInput("is longer than ", kMaxLineBytes, " bytes");
  return ParseOperations(line.text, operation);
}

// Parsing stops at a line's first fault, which may come before its id.
std::string IdOfBadLine(const NumberedLine& line) {
  std::string id;
  bool is_id = false;
  const auto note = [&](int depth, Json::parse_event_t event,
                        const Json& value) {
    if (depth == 1 && event == Json::parse_event_t::key) is_id = value == "id";
    if (depth == 1 && event == Json::parse_event_t::value && is_id &&
        (value.is_string() || value.is_number_unsigned()))
      id = value.is_string() ? value.get<std::string>() : value.dump();
    // Nothing is kept but the outer object.
    return depth == 0 || event == Json::parse_event_t::key;
  };
  std::ignore = Json::parse(line.text, note, /*allow_exceptions=*/false);
  return id.size() <= kMaxOperationIdBytes ? id : "";
}

// Appends a result for each operation.
absl::Status RunPatiently(Service& service, const v1::BatchRequest& batch,
                          absl::Duration patience, v1::BatchResponse& results) {
  absl::Time give_up = absl::Now() + patience;
  for (absl::Duration pause = absl::Milliseconds(50);;
       pause = std::min(2 * pause, absl::Seconds(1))) {
    const absl::StatusOr<v1::BatchResponse> response = service.RunBatch(batch);
    if (response.ok()) {
      results.MergeFrom(*response);
      return absl::OkStatus();
    }
    const absl::Status& failure = response.status();
    if (absl::IsDeadlineExceeded(failure) && batch.operations_size() > 1) break;
    if (absl::IsResourceExhausted(failure)) {
      give_up = absl::Now() + patience;
    } else if (!absl::IsUnavailable(failure) || absl::Now() >= give_up) {
      return failure;
    }
    absl::SleepFor(pause);
  }
  // The server is too slow for so many at once.
  v1::BatchRequest halves[2];
  for (int i = 0; i < batch.operations_size(); ++i)
    *halves[2 * i / batch.operations_size()].add_operations() =
        batch.operations(i);
  ABSL_RETURN_IF_ERROR(RunPatiently(service, halves[0], patience, results));
  return RunPatiently(service, halves[1], patience, results);
}

}  // namespace

void Counts::Add(const v1::Result& result) {
  ++records;
  const absl::Status status = StatusOf(result);
  const auto reason =
      status.ok() ? static_cast<Reason>(result.validate_public_key().reason())
                  : ReasonOf(status);
  if (reason != Reason::kUnspecified) {
    ++reasons[std::string(ReasonName(reason))];
  } else if (!status.ok()) {
    ++reasons[absl::StatusCodeToString(status.code())];
  }
}

void Counts::Add(const Counts& other) {
  records += other.records;
  for (const auto& [reason, count] : other.reasons) reasons[reason] += count;
}

std::string IdOf(const NumberedLine& line) {
  v1::Operation operation;
  if (!ParseLine(line, operation).ok()) return IdOfBadLine(line);
  return operation.id().size() <= kMaxOperationIdBytes ? operation.id() : "";
}

absl::StatusOr<Answers> AnswerLines(std::span<const NumberedLine> lines,
                                    const OperationDefaults& defaults,
                                    Service& service, absl::Duration patience) {
  Answers answers;
  v1::BatchRequest batch;
  std::vector<absl::Status> faults;
  faults.reserve(lines.size());
  for (const NumberedLine& line : lines) {
    v1::Operation& operation = *batch.add_operations();
    if (faults.emplace_back(ParseLine(line, operation)).ok()) {
      defaults.Apply(operation);
      answers.suites.insert(FindSuite(ReadRequest(operation).suite));
    } else {
      batch.mutable_operations()->RemoveLast();
    }
  }
  answers.suites.erase(nullptr);
  v1::BatchResponse response;
  if (batch.operations_size() > 0)
    ABSL_RETURN_IF_ERROR(RunPatiently(service, batch, patience, response));

  for (int i = 0, sent = 0; i < std::ssize(lines); ++i) {
    v1::Result unread;
    if (!faults[i].ok())
      unread = FailedResult(Refusal(Reason::kBadField, faults[i].message()));
    v1::Result& result =
        faults[i].ok() ? *response.mutable_results(sent) : unread;
    // An older server does not repeat the id.
    const std::string id =
        faults[i].ok() ? batch.operations(sent++).id() : IdOfBadLine(lines[i]);
    if (id.size() <= kMaxOperationIdBytes) result.set_id(id);
    if (result.has_failure()) {
      result.mutable_failure()->set_message(absl::StrCat(
          "line ", lines[i].number, ": ", result.failure().message()));
    }
    answers.counts.Add(result);
    std::string json;
    ABSL_RETURN_IF_ERROR(google::protobuf::json::MessageToJsonString(
        result, &json, {.preserve_proto_field_names = true}));
    absl::StrAppend(&answers.text, json, "\n");
  }
  WipeSecrets(batch);
  WipeSecrets(response);
  return answers;
}

}  // namespace isokex::cli
