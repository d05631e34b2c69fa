#include "client/call_headers.h"

#include <algorithm>
#include <filesystem>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/errors.h"
#include "base/files/text_file.h"

namespace isokex {
namespace {

// gRPC starts to refuse calls whose headers have more than this in all.
constexpr size_t kMaxTokenBytes = size_t{8} << 10;
// A server logs no more of an id than this.
constexpr size_t kMaxRequestIdBytes = 128;

// These are the characters of RFC 6750.
bool BelongsInToken(char character) {
  return absl::ascii_isalnum(character) ||
         absl::StrContains("-._~+/=", character);
}

// Returns the value of the header.
absl::StatusOr<std::string> ReadBearerToken(const std::string& path,
                                            FileTypes types) {
  ABSL_ASSIGN_OR_RETURN(const SecretBytes content,
                        ReadFile(path, kMaxFileBytes, types));
  ABSL_ASSIGN_OR_RETURN(const Text text, Text::Decode(content));
  const std::string_view token = absl::StripAsciiWhitespace(text.utf8());
  if (token.empty() || token.size() > kMaxTokenBytes ||
      !std::ranges::all_of(token, BelongsInToken)) {
    return BadInput("the file must hold one token of at most ", kMaxTokenBytes,
                    " characters, without 'Bearer', quotes or line breaks");
  }
  return absl::StrCat("Bearer ", token);
}

// This is version 00 of W3C's Trace Context, in which no id is zero.
bool IsTraceparent(std::string_view value) {
  const auto is_hex = [](std::string_view part, size_t digits) {
    return part.size() == digits &&
           part.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  };
  const auto is_id = [&](std::string_view part, size_t digits) {
    return is_hex(part, digits) &&
           part.find_first_not_of('0') != std::string_view::npos;
  };
  const std::vector<std::string_view> parts = absl::StrSplit(value, '-');
  return parts.size() == 4 && parts[0] == "00" && is_id(parts[1], 32) &&
         is_id(parts[2], 16) && is_hex(parts[3], 2);
}

bool IsRequestId(std::string_view value) {
  return value.size() <= kMaxRequestIdBytes &&
         std::ranges::all_of(value, absl::ascii_isprint) &&
         absl::StripAsciiWhitespace(value) == value;
}

}  // namespace

absl::StatusOr<std::unique_ptr<CallHeaders>> CallHeaders::Create(
    const ClientOptions& given) {
  std::unique_ptr<CallHeaders> headers(new CallHeaders);
  if (!given.traceparent.empty()) {
    if (!IsTraceparent(given.traceparent)) {
      return BadInput(
          "--traceparent must be 00-TRACE-PARENT-FLAGS, with 32, 16 and 2 "
          "lower-case hex digits, and neither id all zeros");
    }
    headers->values_["traceparent"] = given.traceparent;
  }
  if (!given.request_id.empty()) {
    if (!IsRequestId(given.request_id)) {
      return BadInput("--request-id must be 1 to ", kMaxRequestIdBytes,
                      " printable ASCII characters, with no space at either "
                      "end");
    }
    headers->values_["x-request-id"] = given.request_id;
  }
  if (!given.token_file.empty()) {
    auto token = ReadBearerToken(given.token_file, FileTypes::kAny);
    ABSL_RETURN_IF_ERROR(About("--token-file", token.status()));
    headers->values_["authorization"] = *std::move(token);
    std::error_code error;
    if (given.token_file != "-" &&
        std::filesystem::is_regular_file(given.token_file, error)) {
      headers->token_file_ = given.token_file;
    }
  }
  return headers;
}

CallHeaders::Values CallHeaders::Current() {
  const std::scoped_lock lock(mutex_);
  if (!token_file_.empty()) {
    auto token = ReadBearerToken(token_file_, FileTypes::kRegularOnly);
    if (token.ok()) values_["authorization"] = *std::move(token);
  }
  return values_;
}

}  // namespace isokex
