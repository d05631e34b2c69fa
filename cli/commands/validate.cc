// isokex validate: checks the public keys in files and folders, counts the
// invalid ones by reason, and finds those that are the same key.

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <map>

#include "absl/status/status_macros.h"
#include "absl/strings/str_join.h"
#include "cli/commands/commands.h"
#include "cli/files.h"
#include "cli/keys.h"
#include "cli/output.h"
#include "cli/service.h"
#include "service/base/errors.h"
#include "service/handler/result.h"

namespace isokex::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t kKeysPerBatch = 128;

// What was found out about one file.
struct Verdict {
  std::string file;
  std::string reason;  // Empty for a valid key.
  std::string detail;
  // Equal for duplicates. It is the j-invariant, which all encodings of an
  // isogeny key share, or else the key's own bytes.
  std::string identity;
  bool opened = true;
};

// Adds the files under a folder, to any depth. A folder that cannot be listed
// is added as if it were a file, so that it is reported as unreadable.
void AddFolder(const fs::path& folder, std::vector<std::string>& found) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->path().filename().string().starts_with('.')) continue;
    std::error_code broken_link;
    if (fs::is_directory(entry->symlink_status(broken_link))) {
      AddFolder(entry->path(), found);
    } else if (entry->is_regular_file(broken_link) || broken_link) {
      found.push_back(entry->path());
    }
  }
  if (error) found.push_back(folder);
}

absl::StatusOr<std::vector<Verdict>> ListFiles(
    const std::vector<std::string>& paths) {
  std::vector<Verdict> files;
  for (const std::string& path : paths) {
    std::error_code error;
    if (path != "-" && fs::is_directory(path, error)) {
      std::vector<std::string> found;
      AddFolder(path, found);
      if (found.empty()) return BadInput(path, ": the folder holds no files");
      std::ranges::sort(found);
      for (std::string& file : found) files.push_back({std::move(file)});
    } else if (error) {
      return BadInput(path, ": ", error.message());
    } else {
      files.push_back({path});
    }
  }
  return files;
}

// Fills in the verdicts on these files, with one Batch for all readable keys.
absl::Status ValidateBatch(Service& service, const Party& party,
                           std::span<Verdict> verdicts) {
  v1::BatchRequest batch;
  std::vector<Verdict*> sent;
  for (Verdict& verdict : verdicts) {
    const auto key = ReadKey(verdict.file, party.PublicKey());
    if (!key.ok()) {
      const Reason reason = ReasonOf(key.status());
      verdict.reason = IsKeyFault(reason) ? ReasonName(reason) : "UNREADABLE";
      verdict.detail = key.status().message();
      verdict.opened =
          access(verdict.file.c_str(), R_OK) == 0 || verdict.file == "-";
      continue;
    }
    auto& request = *batch.add_operations()->mutable_validate_public_key();
    request.set_suite(static_cast<v1::Suite>(party.suite->suite));
    request.set_role(static_cast<v1::Role>(party.sizes->role));
    request.set_public_key(AsString(*key));
    sent.push_back(&verdict);
  }
  ABSL_ASSIGN_OR_RETURN(auto response, service.RunBatch(batch));
  for (int i = 0; i < response.results_size(); ++i) {
    ABSL_RETURN_IF_ERROR(StatusOf(response.results(i)));
    const auto& answer = response.results(i).validate_public_key();
    if (!answer.valid()) {
      sent[i]->reason = ReasonName(static_cast<Reason>(answer.reason()));
      sent[i]->detail = answer.detail();
    } else if (answer.j_invariant().empty()) {
      sent[i]->identity =
          batch.operations(i).validate_public_key().public_key();
    } else {
      sent[i]->identity = answer.j_invariant();
    }
  }
  return absl::OkStatus();
}

struct Summary {
  size_t valid = 0;
  std::map<std::string, size_t> reasons;
  std::vector<std::vector<std::string>> duplicates;
};

Summary Summarize(const std::vector<Verdict>& verdicts) {
  Summary summary;
  std::map<std::string_view, std::vector<std::string>> files_by_identity;
  for (const Verdict& verdict : verdicts) {
    if (verdict.reason.empty()) {
      ++summary.valid;
      files_by_identity[verdict.identity].push_back(verdict.file);
    } else {
      ++summary.reasons[verdict.reason];
    }
  }
  for (auto& [identity, files] : files_by_identity) {
    if (files.size() > 1) summary.duplicates.push_back(std::move(files));
  }
  std::ranges::sort(summary.duplicates);
  return summary;
}

Json ToJson(const std::vector<Verdict>& verdicts, const Summary& summary) {
  Json keys = Json::array();
  for (const Verdict& verdict : verdicts) {
    Json& key = keys.emplace_back(
        Json{{"file", verdict.file}, {"valid", verdict.reason.empty()}});
    if (verdict.reason.empty()) continue;
    key["reason"] = verdict.reason;
    key["detail"] = verdict.detail;
  }
  return {{"keys", keys},
          {"valid", summary.valid},
          {"invalid", verdicts.size() - summary.valid},
          {"reasons", summary.reasons},
          {"duplicates", summary.duplicates}};
}

void PrintText(const std::vector<Verdict>& verdicts, const Summary& summary) {
  for (const Verdict& verdict : verdicts) {
    if (!verdict.reason.empty()) {
      std::cout << Printable(absl::StrCat(verdict.file, ": invalid: ",
                                          verdict.reason, ": ", verdict.detail))
                << '\n';
    } else if (verdicts.size() == 1) {
      std::cout << Printable(verdict.file) << ": valid\n";
    }
  }
  if (verdicts.size() == 1) return;
  std::cout << verdicts.size() << " keys: " << summary.valid << " valid, "
            << verdicts.size() - summary.valid << " invalid\n";
  for (const auto& [reason, count] : summary.reasons) {
    std::cout << "  " << reason << ": " << count << '\n';
  }
  std::cout << "sets of duplicates: " << summary.duplicates.size() << '\n';
  for (const auto& files : summary.duplicates) {
    std::cout << "  " << Printable(absl::StrJoin(files, " = ")) << '\n';
  }
}

}  // namespace

Outcome Validate(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(auto party, ChosenParty(arguments));
  ABSL_ASSIGN_OR_RETURN(auto verdicts, ListFiles(arguments.operands()));
  ABSL_ASSIGN_OR_RETURN(auto service, OpenService(arguments));
  for (size_t done = 0; done < verdicts.size();) {
    const size_t count = std::min(kKeysPerBatch, verdicts.size() - done);
    ABSL_RETURN_IF_ERROR(ValidateBatch(
        *service, party, std::span(verdicts).subspan(done, count)));
    done += count;
    ShowProgress(done, verdicts.size());
  }
  const Summary summary = Summarize(verdicts);
  WarnIfWeak(*party.suite);
  if (arguments.Has("json")) {
    PrintJson(ToJson(verdicts, summary));
  } else {
    PrintText(verdicts, summary);
  }
  if (!std::ranges::all_of(verdicts, &Verdict::opened)) return Exit::kUsage;
  return summary.reasons.empty() ? Exit::kOk : Exit::kRefused;
}

}  // namespace isokex::cli
