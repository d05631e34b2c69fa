#include "service/policy/policy_file.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/errors.h"
#include "base/files/text_file.h"
#include "base/spelling.h"
#include "base/suite_names.h"
#include "google/protobuf/json/json.h"
#include "google/protobuf/struct.pb.h"
#include "isokex/v1/policy.pb.h"
#include "proto/mapping/methods.h"

namespace isokex {
namespace {

namespace protobuf = google::protobuf;

constexpr size_t kMaxNameBytes = 256;
// A sealed key that does not open is tried under each.
constexpr int kMaxFormerNames = 64;
// This bounds the names that keys_of adds to those, former ones included.
constexpr size_t kMaxOwnerNames = 256;
constexpr size_t kRecipientDigits = 64;
constexpr uint32_t kMaxWeight = 1000;

absl::Status ParseJson(std::string_view text, protobuf::Message& message) {
  const absl::Status parsed = protobuf::json::JsonStringToMessage(
      text, &message, {.allow_legacy_nonconformant_behavior = false});
  if (parsed.ok()) return absl::OkStatus();
  // Protobuf puts extra spaces into its messages, at random.
  std::string why(parsed.message());
  absl::RemoveExtraAsciiWhitespace(&why);
  return BadInput(why);
}

// In the parsed message, a list that is empty or null looks like one that is
// left out. So the file is also read as it was written. Protobuf reads it
// again, since it takes more than strict JSON, such as a last comma. The
// Struct's own accessors are avoided, because ThreadSanitizer changes the
// layout they expect.
absl::StatusOr<nlohmann::json> AsWritten(std::string_view text) {
  protobuf::Struct file;
  ABSL_RETURN_IF_ERROR(ParseJson(text, file));
  std::string strict;
  ABSL_RETURN_IF_ERROR(protobuf::json::MessageToJsonString(file, &strict));
  return nlohmann::json::parse(strict);
}

absl::StatusOr<std::string> ParseOperation(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Method& method : AllMethods()) {
    const bool is_operation = method.shape == Method::Shape::kSingle;
    if (is_operation) names.push_back(method.name);
    if (Simplified(method.name) != Simplified(name)) continue;
    if (is_operation) return std::string(method.name);
    return BadInput(method.name,
                    " needs no entry: every caller may call it, within the "
                    "operations and suites that it has");
  }
  return BadInput("'", name, "' is no operation; the operations are ",
                  absl::StrJoin(names, ", "));
}

absl::StatusOr<std::string> ParseRecipient(std::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  if (text.size() != kRecipientDigits ||
      !std::ranges::all_of(text, absl::ascii_isxdigit)) {
    // The entry is not quoted, since it could be a misplaced key.
    return BadInput("a recipient is the SHA-256 of a raw public key, in ",
                    kRecipientDigits,
                    " hex digits, as 'isokex inspect' prints it");
  }
  return absl::AsciiStrToLower(text);
}

// Appends parse(entry) for each entry of the list at `place`.
template <class T, class Parser>
absl::Status ParseEach(const protobuf::RepeatedPtrField<std::string>& entries,
                       std::string_view place, Parser parse,
                       std::vector<T>& out) {
  for (int i = 0; i < entries.size(); ++i) {
    absl::StatusOr<T> parsed = parse(entries[i]);
    if (!parsed.ok()) {
      return About(absl::StrCat(place, "[", i, "]"), parsed.status());
    }
    out.push_back(*std::move(parsed));
  }
  return absl::OkStatus();
}

// Reads the callers in their order, and lets no two have one name.
class PolicyReader {
 public:
  // The file must outlive it.
  explicit PolicyReader(const v1::Policy& file) : file_(file) {}

  // An error starts with the field at fault.
  absl::Status Add(const v1::Caller& entry, bool suspended) {
    Caller caller = {.name = entry.name(), .suspended = suspended};
    if (entry.name().empty()) return BadInput("name: is required");
    ABSL_RETURN_IF_ERROR(About("name", ClaimName(entry.name()).status()));
    std::vector<std::string> certificates;
    ABSL_RETURN_IF_ERROR(ParseEach(
        entry.certificates(), "certificates",
        [&](std::string_view name) { return ClaimCertificate(name); },
        certificates));
    std::vector<std::string> subjects;
    ABSL_RETURN_IF_ERROR(ParseEach(
        entry.subjects(), "subjects",
        [&](std::string_view subject) { return ClaimSubject(subject); },
        subjects));
    if (entry.former_names_size() > kMaxFormerNames) {
      return BadInput("former_names: has more than ", kMaxFormerNames);
    }
    ABSL_RETURN_IF_ERROR(ParseEach(
        entry.former_names(), "former_names",
        [&](const std::string& name) { return ClaimName(name); },
        caller.former_names));
    ABSL_RETURN_IF_ERROR(ParseEach(entry.operations(), "operations",
                                   ParseOperation, caller.operations));
    ABSL_RETURN_IF_ERROR(
        ParseEach(entry.suites(), "suites", ParseSuite, caller.suites));
    ABSL_RETURN_IF_ERROR(ParseEach(entry.recipients(), "recipients",
                                   ParseRecipient, caller.recipients));
    ABSL_RETURN_IF_ERROR(ReadOwners(entry, caller.keys_of));
    if (entry.has_weight()) caller.weight = entry.weight();
    if (caller.weight < 1 || caller.weight > kMaxWeight) {
      return BadInput("weight: ", caller.weight, " is not from 1 to ",
                      kMaxWeight);
    }
    directory_.Add(std::move(caller), certificates, subjects);
    return absl::OkStatus();
  }

  CallerDirectory Take() && { return std::move(directory_); }

 private:
  using Owners = std::map<std::string, size_t>;  // By the caller's place.

  absl::StatusOr<std::string> Claim(const std::string& name, Owners& owners) {
    const size_t place = directory_.callers().size();
    const size_t owner = owners.emplace(name, place).first->second;
    if (owner == place) return name;
    return BadInput("'", name, "' is already under callers[", owner, "] ('",
                    directory_.callers()[owner]->name, "')");
  }

  absl::StatusOr<std::string> ClaimName(const std::string& name) {
    // Keys are bound to these very bytes, so none may be invisible.
    if (name.size() > kMaxNameBytes ||
        !std::ranges::all_of(name, absl::ascii_isprint) ||
        absl::StripAsciiWhitespace(name) != name) {
      return BadInput("a name is at most ", kMaxNameBytes,
                      " printable ASCII characters, with no space at its ends");
    }
    return Claim(name, names_);
  }

  absl::StatusOr<std::string> ClaimCertificate(std::string_view text) {
    ABSL_ASSIGN_OR_RETURN(const std::string name, ParseCertificateName(text));
    // As --allowed_clients and OpenSSL write them. Neither would ever match.
    if (absl::StrContains(name, ',') || name.starts_with("DNS:") ||
        name.starts_with("URI:")) {
      return BadInput("'", name,
                      "' must be one name, without a comma, 'DNS:' or 'URI:'");
    }
    return Claim(name, certificates_);
  }

  absl::StatusOr<std::string> ClaimSubject(std::string_view subject) {
    subject = absl::StripAsciiWhitespace(subject);
    if (subject.empty() || absl::StrContains(subject, '*') ||
        std::ranges::any_of(subject, absl::ascii_iscntrl)) {
      return BadInput("an entry is not one token's subject, without wildcards");
    }
    return Claim(std::string(subject), subjects_);
  }

  absl::StatusOr<KeyOwner> FindOwner(const std::string& name) const {
    const auto owner =
        std::ranges::find(file_.callers(), name, &v1::Caller::name);
    if (owner == file_.callers().end()) {
      return BadInput("'", name, "' is the name of no caller in this file");
    }
    return KeyOwner{
        name, {owner->former_names().begin(), owner->former_names().end()}};
  }

  absl::Status ReadOwners(const v1::Caller& entry,
                          std::vector<KeyOwner>& owners) const {
    size_t names = 0;
    const auto read = [&](const std::string& name) -> absl::StatusOr<KeyOwner> {
      if (name == entry.name()) {
        return BadInput("a caller needs no entry for its own keys");
      }
      ABSL_ASSIGN_OR_RETURN(KeyOwner owner, FindOwner(name));
      names += 1 + owner.former_names.size();
      if (names <= kMaxOwnerNames) return owner;
      return BadInput("the callers up to here have more than ", kMaxOwnerNames,
                      " names, former ones included");
    };
    return ParseEach(entry.keys_of(), "keys_of", read, owners);
  }

  const v1::Policy& file_;
  CallerDirectory directory_;
  Owners names_;  // Present and former ones, which open the same keys.
  Owners certificates_;
  Owners subjects_;
};

}  // namespace

absl::StatusOr<CallerDirectory> ParsePolicyFile(std::string_view content) {
  ABSL_ASSIGN_OR_RETURN(const Text decoded, Text::Decode(AsBytes(content)));
  const std::string_view text = decoded.utf8();
  v1::Policy file;
  // A file is blank while it is being rewritten, which must lock nobody out.
  if (absl::StripAsciiWhitespace(text).empty()) {
    return BadInput(R"(is blank; to let nobody call, write {"callers": []})");
  }
  ABSL_RETURN_IF_ERROR(ParseJson(text, file));
  ABSL_ASSIGN_OR_RETURN(const nlohmann::json as_written, AsWritten(text));

  PolicyReader reader(file);
  for (int i = 0; i < file.callers_size(); ++i) {
    const v1::Caller& entry = file.callers(i);
    const nlohmann::json& written = as_written.at("callers").at(i);
    const bool suspended =
        (entry.operations().empty() && written.contains("operations")) ||
        (entry.suites().empty() && written.contains("suites"));
    if (const absl::Status added = reader.Add(entry, suspended); !added.ok()) {
      return BadInput("callers[", i, "].", added.message());
    }
  }
  return std::move(reader).Take();
}

}  // namespace isokex
