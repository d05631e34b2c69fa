// isokex validate: checks the keys or ciphertexts in files and folders, counts
// the invalid ones by reason, and finds those that are the same key.

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <map>

#include "absl/status/status_macros.h"
#include "absl/strings/str_join.h"
#include "base/errors.h"
#include "cli/commands/commands.h"
#include "cli/commands/file_audit.h"
#include "cli/output/output.h"

namespace isokex::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t kKeysPerBatch = 128;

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
    key.update(verdict.notes);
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

void PrintText(const std::vector<Verdict>& verdicts, const Summary& summary,
               std::string_view plural) {
  for (const Verdict& verdict : verdicts) {
    const bool valid = verdict.reason.empty();
    if (valid && verdicts.size() > 1 && verdict.notes.empty()) continue;
    std::string line =
        valid ? absl::StrCat(verdict.file, ": valid")
              : absl::StrCat(verdict.file, ": invalid: ", verdict.reason, ": ",
                             verdict.detail);
    for (const auto& [name, value] : verdict.notes.items())
      absl::StrAppend(&line, "; ", name, ": ", value.get<std::string>());
    std::cout << Printable(line) << '\n';
  }
  if (verdicts.size() == 1) return;
  std::cout << verdicts.size() << " " << plural << ": " << summary.valid
            << " valid, " << verdicts.size() - summary.valid << " invalid\n";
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
  ABSL_ASSIGN_OR_RETURN(auto audit, FileAudit::Create(arguments));
  ABSL_ASSIGN_OR_RETURN(auto verdicts, ListFiles(arguments.operands()));
  for (size_t done = 0; done < verdicts.size();) {
    const size_t count = std::min(kKeysPerBatch, verdicts.size() - done);
    ABSL_RETURN_IF_ERROR(audit.Judge(std::span(verdicts).subspan(done, count)));
    done += count;
    ShowProgress(done, verdicts.size());
  }
  const Summary summary = Summarize(verdicts);
  // Only bare bytes were found, of which nothing can be said without a suite.
  if (audit.suites().empty() &&
      std::ranges::all_of(verdicts, [](const Verdict& verdict) {
        return verdict.notes.empty() && verdict.reason == kUnreadable;
      })) {
    return BadInput(verdicts.front().file, ": ", verdicts.front().detail);
  }
  for (const SuiteInfo* suite : audit.suites()) WarnIfWeak(*suite);
  if (arguments.Has("json")) {
    PrintJson(ToJson(verdicts, summary));
  } else {
    PrintText(verdicts, summary, audit.is_of_keys() ? "keys" : "ciphertexts");
  }
  if (!std::ranges::all_of(verdicts, &Verdict::opened)) return Exit::kUsage;
  return summary.reasons.empty() ? Exit::kOk : Exit::kRefused;
}

}  // namespace isokex::cli
