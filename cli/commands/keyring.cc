// isokex keyring: lists, adds, promotes and retires the keys that seal private
// keys. A keyring has one key a line, and the first is the one that seals.

#include "keys/keyring.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status_macros.h"
#include "absl/strings/escaping.h"
#include "absl/time/clock.h"
#include "base/errors.h"
#include "base/files/text_file.h"
#include "base/files/write_file.h"
#include "cli/commands/commands.h"
#include "cli/output/output.h"

namespace isokex::cli {
namespace {

absl::StatusOr<SecretBytes> NewKeyLine(const std::string& id) {
  SecretBytes secret(kSealingKeyBytes);
  ABSL_RETURN_IF_ERROR(SystemRandom().Fill(secret));
  std::string base64 = absl::Base64Escape(AsString(secret));
  SecretBytes line(id.begin(), id.end());
  line.push_back(' ');
  line.insert(line.end(), base64.begin(), base64.end());
  Wipe(base64.data(), base64.size());
  return line;
}

// Works on lines and not on a parsed Keyring, so that comments survive.
absl::StatusOr<SecretBytes> EditedText(ByteView content,
                                       std::string_view action,
                                       const std::string& id) {
  ABSL_ASSIGN_OR_RETURN(const Text text, Text::Decode(content));
  std::vector<std::string_view> lines = text.Lines();
  const std::vector<Line> keys = text.SignificantLines();
  // A file that holds no key yet, such as a new one, can be added to.
  if (!keys.empty()) ABSL_RETURN_IF_ERROR(Keyring::Parse(text.utf8()).status());
  SecretBytes added;
  const auto key = std::ranges::find_if(keys, [&](const Line& line) {
    return line.text.substr(0, line.text.find_first_of(" \t")) == id;
  });
  if (action == "add") {
    if (key != keys.end()) return BadInput("the keyring already has ", id);
    ABSL_ASSIGN_OR_RETURN(added, NewKeyLine(id));
    lines.push_back(AsString(added));
  } else if (key == keys.end()) {
    return BadInput("the keyring has no key ", id);
  } else if (action == "promote") {
    const auto line = lines.begin() + key->number - 1;
    std::rotate(lines.begin() + keys.front().number - 1, line, line + 1);
  } else if (key == keys.begin()) {
    return BadInput(id, " seals new keys; promote another first");
  } else {
    lines.erase(lines.begin() + key->number - 1);
  }
  SecretBytes edited;
  for (const std::string_view line : lines) {
    edited.insert(edited.end(), line.begin(), line.end());
    edited.push_back('\n');
  }
  return edited;
}

absl::StatusOr<Keyring> EditFile(const std::string& file,
                                 std::string_view action,
                                 const std::string& id) {
  if (!IsSealingKeyId(id)) {
    return BadInput("an id is 1 to ", kMaxSealingKeyIdBytes,
                    " letters, digits, '.', '_', ':' or '-'");
  }
  std::error_code error;
  const auto path = std::filesystem::weakly_canonical(
      std::filesystem::absolute(file, error), error);
  // Two edits at once would lose a key. The lock is on the folder, since one on
  // the file would stay with the old file when it is replaced.
  const int folder = open(path.parent_path().c_str(), O_RDONLY | O_DIRECTORY);
  if (folder < 0) return BadInput("cannot open the keyring's folder");
  const absl::Cleanup unlock = [folder] { close(folder); };
  if (flock(folder, LOCK_EX) != 0)
    return BadInput("cannot lock the keyring's folder");

  const bool is_new = action == "add" && !std::filesystem::exists(path, error);
  ABSL_ASSIGN_OR_RETURN(auto old, is_new ? SecretBytes()
                                         : ReadFile(path, kMaxFileBytes,
                                                    FileTypes::kRegularOnly));
  ABSL_ASSIGN_OR_RETURN(const SecretBytes text, EditedText(old, action, id));
  ABSL_ASSIGN_OR_RETURN(auto keyring, Keyring::Parse(AsString(text)));
  ABSL_RETURN_IF_ERROR(is_new ? CreateFile(path, text, kSecretMode)
                              : ReplaceFile(path, text));
  return std::move(keyring);
}

absl::StatusOr<Keyring> RunAction(const std::vector<std::string>& words) {
  const std::string& action = words[0];
  if (action == "list" && words.size() == 2) {
    ABSL_ASSIGN_OR_RETURN(auto text, ReadFile(words[1], kMaxFileBytes));
    return Keyring::Parse(AsString(text));
  }
  if (action == "add" && words.size() == 2) {
    return EditFile(
        words[1], action,
        absl::FormatTime("%Y%m%dT%H%M%SZ", absl::Now(), absl::UTCTimeZone()));
  }
  if (words.size() == 3 &&
      (action == "add" || action == "promote" || action == "retire")) {
    return EditFile(words[1], action, words[2]);
  }
  return BadInput(
      "expected 'add FILE [ID]', 'promote FILE ID', 'retire FILE ID' or 'list "
      "FILE'");
}

}  // namespace

Outcome EditKeyring(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(auto keyring, RunAction(arguments.operands()));
  Json keys = Json::array();
  Table table;
  for (const SealingKey& key : keyring.keys()) {
    const bool seals = &key == &keyring.current();
    keys.push_back({{"id", key.id}, {"seals", seals}});
    table.push_back({key.id, seals ? "seals and opens" : "opens"});
  }
  if (arguments.Has("json")) {
    PrintJson({{"keys", keys}});
  } else {
    PrintTable(table);
  }
  return Exit::kOk;
}

}  // namespace isokex::cli
