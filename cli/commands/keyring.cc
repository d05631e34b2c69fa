// isokex keyring: lists, adds, promotes and retires the keys that seal private
// keys, and revokes private keys. A keyring has one key a line, and the first
// is the one that seals.

#include "keys/keyring.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>
#include <iostream>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status_macros.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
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

// Returns a word of a line that is not a comment, or nothing if it has fewer.
std::string_view WordOf(const Line& line, size_t index) {
  const std::vector<std::string_view> words =
      absl::StrSplit(line.text, absl::ByAnyChar(" \t#"), absl::SkipEmpty());
  return index < words.size() ? words[index] : "";
}

// The edits work on lines and not on a parsed Keyring, so that comments
// survive.
class KeyringLines {
 public:
  explicit KeyringLines(const Text& text) : lines_(text.Lines()) {
    for (const Line& line : text.SignificantLines())
      (WordOf(line, 0) == kRevokedMark ? revoked_ : keys_).push_back(line);
  }

  bool has_keys() const { return !keys_.empty(); }

  absl::Status EditKey(std::string_view action, const std::string& id) {
    if (!IsSealingKeyId(id)) {
      return BadInput("an id is 1 to ", kMaxSealingKeyIdBytes,
                      " letters, digits, '.', '_', ':' or '-'");
    }
    const auto key = std::ranges::find_if(
        keys_, [&](const Line& line) { return WordOf(line, 0) == id; });
    if (action == "add") {
      if (key != keys_.end()) return BadInput("the keyring already has ", id);
      ABSL_ASSIGN_OR_RETURN(added_, NewKeyLine(id));
      lines_.push_back(AsString(added_));
    } else if (key == keys_.end()) {
      return BadInput("the keyring has no key ", id);
    } else if (action == "promote") {
      std::rotate(At(keys_.front()), At(*key), At(*key) + 1);
    } else if (key == keys_.begin()) {
      return BadInput(id, " seals new keys; promote another first");
    } else {
      lines_.erase(At(*key));
    }
    return absl::OkStatus();
  }

  // To revoke a key twice changes nothing, so that a script can be run again.
  absl::Status EditRevocation(std::string_view action, std::string_view name) {
    ABSL_ASSIGN_OR_RETURN(const std::string fingerprint,
                          ParseFingerprint(name));
    std::erase_if(revoked_, [&](const Line& line) {
      return !absl::EqualsIgnoreCase(WordOf(line, 1), fingerprint);
    });
    if (action == "restore") {
      if (revoked_.empty()) return BadInput("that key is not revoked");
      for (; !revoked_.empty(); revoked_.pop_back())
        lines_.erase(At(revoked_.back()));
    } else if (revoked_.empty()) {
      const std::string line = absl::StrCat(kRevokedMark, " ", fingerprint);
      added_.assign(line.begin(), line.end());
      lines_.push_back(AsString(added_));
    }
    return absl::OkStatus();
  }

  SecretBytes Joined() const {
    SecretBytes joined;
    for (const std::string_view line : lines_) {
      joined.insert(joined.end(), line.begin(), line.end());
      joined.push_back('\n');
    }
    return joined;
  }

 private:
  std::vector<std::string_view>::iterator At(const Line& line) {
    return lines_.begin() + line.number - 1;
  }

  std::vector<std::string_view> lines_;
  std::vector<Line> keys_;
  std::vector<Line> revoked_;
  SecretBytes added_;
};

bool IsAboutRevocation(std::string_view action) {
  return action == "revoke" || action == "restore";
}

absl::StatusOr<SecretBytes> EditedText(ByteView content,
                                       std::string_view action,
                                       const std::string& name) {
  ABSL_ASSIGN_OR_RETURN(const Text text, Text::Decode(content));
  KeyringLines lines(text);
  // A file that holds no key yet, such as a new one, can be added to.
  if (lines.has_keys())
    ABSL_RETURN_IF_ERROR(Keyring::Parse(text.utf8()).status());
  ABSL_RETURN_IF_ERROR(IsAboutRevocation(action)
                           ? lines.EditRevocation(action, name)
                           : lines.EditKey(action, name));
  SecretBytes edited = lines.Joined();
  if (edited.size() <= kMaxFileBytes) return edited;
  return BadInput("the keyring would grow beyond its limit of ",
                  kMaxFileBytes >> 10, " KiB; restore a revoked key first");
}

absl::StatusOr<Keyring> EditFile(const std::string& file,
                                 std::string_view action,
                                 const std::string& name) {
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
  ABSL_ASSIGN_OR_RETURN(const SecretBytes text, EditedText(old, action, name));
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
  if (words.size() == 3 && (action == "add" || action == "promote" ||
                            action == "retire" || IsAboutRevocation(action))) {
    return EditFile(words[1], action, words[2]);
  }
  return BadInput(
      "expected 'add FILE [ID]', 'promote FILE ID', 'retire FILE ID', "
      "'revoke FILE FINGERPRINT', 'restore FILE FINGERPRINT' or 'list FILE'");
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
    PrintJson({{"keys", keys}, {"revoked", keyring.revoked()}});
    return Exit::kOk;
  }
  PrintTable(table);
  if (arguments.operands().front() == "list") {
    for (const std::string& fingerprint : keyring.revoked())
      std::cout << fingerprint << "  revoked\n";
  } else if (keyring.revoked_count() > 0) {
    std::cout << "revoked private keys: " << keyring.revoked_count() << '\n';
  }
  return Exit::kOk;
}

}  // namespace isokex::cli
