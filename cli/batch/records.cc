#include "cli/batch/records.h"

#include <tuple>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "base/errors.h"
#include "cli/output/output.h"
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

// A failed Result of an earlier run keeps its cause, so that runs can be piped.
v1::Result ResultOfBadLine(const NumberedLine& line,
                           const absl::Status& fault) {
  v1::Result result;
  if (ParseOperations(line.text, result).ok() && !StatusOf(result).ok() &&
      result.id().size() <= kMaxOperationIdBytes) {
    return result;
  }
  result = FailedResult(Refusal(Reason::kBadField, fault.message()));
  result.set_id(IdOfBadLine(line));
  return result;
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

absl::StatusOr<Answers> AnswerLines(std::span<const NumberedLine> lines,
                                    const OperationDefaults& defaults,
                                    const BatchRunner& run) {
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
  const absl::Cleanup wipe = [&] {
    WipeSecrets(batch);
    WipeSecrets(response);
  };
  ABSL_ASSIGN_OR_RETURN(response, run(batch));

  for (int i = 0, sent = 0; i < std::ssize(lines); ++i) {
    v1::Result unread;
    if (!faults[i].ok()) unread = ResultOfBadLine(lines[i], faults[i]);
    v1::Result& result =
        faults[i].ok() ? *response.mutable_results(sent++) : unread;
    if (result.has_failure() &&
        !result.failure().message().starts_with("line ")) {
      result.mutable_failure()->set_message(absl::StrCat(
          "line ", lines[i].number, ": ", result.failure().message()));
    }
    answers.counts.Add(result);
    ABSL_ASSIGN_OR_RETURN(std::string json, ResultAsJson(result));
    json += '\n';
    answers.text += json;
    RecordMark& mark = answers.marks.emplace_back();
    mark.result_bytes = json.size();
    mark.result = DigestOf(json);
    mark.line = DigestOf(lines[i].text);
  }
  return answers;
}

}  // namespace isokex::cli
