// isokex kat: checks a KEM against one of NIST's known-answer files, by making
// each record's keys, ciphertext and secret again from its seed.

#include <algorithm>
#include <iostream>
#include <map>

#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/errors.h"
#include "base/files/text_file.h"
#include "base/spelling.h"
#include "base/suite_names.h"
#include "cli/commands/commands.h"
#include "cli/output/output.h"
#include "core/engine/catalog.h"
#include "core/kat/nist_drbg.h"

namespace isokex::cli {
namespace {

// The "name = HEX" lines that follow one "count = N", decoded.
struct KatRecord {
  int line;
  std::map<std::string_view, std::string> fields;

  ByteView operator[](std::string_view name) const {
    return AsBytes(fields.at(name));
  }
};

absl::StatusOr<std::vector<KatRecord>> ParseRecords(const Text& text) {
  std::vector<KatRecord> records;
  for (const Line& line : text.SignificantLines()) {
    const std::pair<std::string_view, std::string_view> sides =
        absl::StrSplit(line.text, absl::MaxSplits('=', 1));
    const std::string_view name = absl::StripAsciiWhitespace(sides.first);
    if (name == "count") {
      records.push_back({line.number});
    } else if (records.empty() || records.back().fields.contains(name) ||
               !absl::HexStringToBytes(absl::StripAsciiWhitespace(sides.second),
                                       &records.back().fields[name])) {
      return BadInput("line ", line.number,
                      ": expected 'count = N', or a new 'name = HEX' after it");
    }
  }
  if (records.empty()) return BadInput("the file holds no records");
  for (const KatRecord& record : records) {
    for (const char* name : {"seed", "pk", "sk", "ct", "ss"}) {
      if (!record.fields.contains(name)) {
        return BadInput("line ", record.line, ": the record lacks ", name);
      }
    }
    if (record["seed"].size() != NistDrbg::kSeedBytes) {
      return BadInput("line ", record.line, ": a seed has ",
                      NistDrbg::kSeedBytes, " bytes");
    }
  }
  return records;
}

absl::StatusOr<Suite> ChosenSuite(const Arguments& arguments,
                                  const Text& text) {
  if (arguments.Has("suite")) return ParseSuite(arguments.Get("suite"));
  for (const std::string_view line : text.Lines()) {
    const std::string title = Simplified(
        absl::StrReplaceAll(line, {{"#", ""}, {" ", ""}, {"\t", ""}}));
    // Libraries put the round in the name, as in "SIKEp434r3".
    const auto titled = ParseSuite(absl::StrReplaceAll(title, {{"round1", ""},
                                                               {"round2", ""},
                                                               {"round3", ""},
                                                               {"r1", ""},
                                                               {"r2", ""},
                                                               {"r3", ""}}));
    if (titled.ok()) return *titled;
    if (title.starts_with("count")) break;
  }
  return BadInput(
      "no title names the suite, as '# SIKEp434' does; give --suite");
}

// Both rounds of SIKE have the same titles, but secrets of other lengths.
const SuiteInfo& RoundOf(const SuiteInfo& suite, const KatRecord& record) {
  constexpr std::string_view kSuffix = "_ROUND1";
  for (const SuiteInfo& round : AllSuites()) {
    if (absl::StripSuffix(round.name, kSuffix) ==
            absl::StripSuffix(suite.name, kSuffix) &&
        round.shared_secret_bytes == record["ss"].size()) {
      return round;
    }
  }
  return *FindSuite(suite.suite);
}

bool Same(ByteView a, ByteView b) { return std::ranges::equal(a, b); }

// A compressed SIKE ciphertext starts with four scalars whose sign each
// implementation chooses for itself. This compares the rest, and the caller
// then checks that both ciphertexts decapsulate.
bool DifferOnlyInScalars(const SuiteInfo& suite, ByteView ours,
                         ByteView theirs) {
  if (!suite.name.ends_with("_COMPRESSED") || ours.size() != theirs.size()) {
    return false;
  }
  // The scalars are followed by A, two hints and the masked message. A is as
  // long as a secret of the SIDH suite with the same parameters.
  const auto sidh = ParseSuite(absl::StrCat("SIDH", suite.name.substr(4)));
  const size_t rest =
      FindSuite(*sidh)->shared_secret_bytes + 2 + suite.shared_secret_bytes;
  return Same(ours.last(rest), theirs.last(rest));
}

// The first field of the record that differs from ours; empty if none does.
// Counts in `other_sign` a record that passes with other scalars than ours.
std::string_view FirstWrongField(Engine& engine, const SuiteInfo& suite,
                                 const KatRecord& record, int& other_sign) {
  NistDrbg random(record["seed"]);
  const Response pair = engine.Run(
      {.operation = Operation::kGenerateKeyPair, .suite = suite.suite}, random);
  if (!Same(pair.public_key, record["pk"])) return "pk";
  // ML-KEM's files hold the expanded key.
  const auto expanded =
      FindScheme(suite.suite)->CanonicalPrivateKey(pair.private_key);
  if (!Same(pair.private_key, record["sk"]) &&
      !(expanded.ok() && Same(*expanded, record["sk"]))) {
    return "sk";
  }
  const Response sent = engine.Run({.operation = Operation::kEncapsulate,
                                    .suite = suite.suite,
                                    .public_key = record["pk"]},
                                   random);
  const bool identical = Same(sent.ciphertext, record["ct"]);
  if (!identical &&
      !DifferOnlyInScalars(suite, sent.ciphertext, record["ct"])) {
    return "ct";
  }
  const auto opens = [&](ByteView ciphertext, ByteView secret) {
    const Response opened = engine.Run({.operation = Operation::kDecapsulate,
                                        .suite = suite.suite,
                                        .private_key = record["sk"],
                                        .ciphertext = ciphertext,
                                        .implicit_rejection = true});
    return opened.status.ok() && Same(opened.shared_secret, secret);
  };
  if (!opens(record["ct"], record["ss"])) return "ss";
  if (identical) return Same(sent.shared_secret, record["ss"]) ? "" : "ss";
  if (!opens(sent.ciphertext, sent.shared_secret)) return "ct";
  ++other_sign;
  return "";
}

}  // namespace

Outcome Kat(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(
      auto content, ReadFile(arguments.operands().front(), kMaxDocumentBytes));
  ABSL_ASSIGN_OR_RETURN(const Text text, Text::Decode(content));
  ABSL_ASSIGN_OR_RETURN(auto suite, ChosenSuite(arguments, text));
  const SuiteInfo& named = *FindSuite(suite);
  if (named.kind != Kind::kKem) return BadInput(named.name, " is not a KEM");
  ABSL_ASSIGN_OR_RETURN(auto records, ParseRecords(text));
  const SuiteInfo& info = RoundOf(named, records.front());
  if (arguments.Has("suite") && &info != &named) {
    return BadInput("--suite says ", named.name,
                    ", but the file's secrets have the length of ", info.name,
                    "'s");
  }
  ABSL_ASSIGN_OR_RETURN(auto engine, Engine::Create());
  Json failures = Json::array();
  int other_sign = 0;
  for (size_t i = 0; i < records.size(); ++i) {
    const std::string_view field =
        FirstWrongField(engine, info, records[i], other_sign);
    if (!field.empty()) {
      failures.push_back({{"line", records[i].line}, {"field", field}});
    }
    ShowProgress(i + 1, records.size());
  }
  Json report = {{"suite", info.name},
                 {"passed", records.size() - failures.size()},
                 {"passed_with_other_sign", other_sign},
                 {"failed", failures.size()}};
  if (arguments.Has("json")) {
    report["failures"] = failures;
    PrintJson(report);
  } else {
    for (const Json& failure : failures) {
      std::cout << "the record at line " << failure["line"] << " differs in "
                << failure["field"] << '\n';
    }
    PrintFields(report);
  }
  return failures.empty() ? Exit::kOk : Exit::kRefused;
}

}  // namespace isokex::cli
