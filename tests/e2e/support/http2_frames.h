// The bytes of HTTP/2, for tests that must choose what goes into one write.

#ifndef ISOKEX_TESTS_E2E_SUPPORT_HTTP2_FRAMES_H_
#define ISOKEX_TESTS_E2E_SUPPORT_HTTP2_FRAMES_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"

namespace isokex::test {

using std::string_view_literals::operator""sv;

// HTTP/2's preface, empty settings, and the acknowledgement of the server's.
inline constexpr std::string_view kHttp2Greeting =
    "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0\0\0\0\4\1\0\0\0\0"sv;
inline constexpr std::string_view kHttp2Ping = "\0\0\10\6\0\0\0\0\0our ping"sv;

// Returns a whole unary call. The path, the request and the stream's number
// must be small, since one byte is written for each length and number.
inline std::string Http2Call(int stream, std::string_view path,
                             std::string_view request) {
  const auto byte = [](size_t value) {
    return std::string(1, static_cast<char>(value));
  };
  const auto frame = [&](std::string_view type_and_flags,
                         std::string_view payload) {
    return absl::StrCat("\0\0"sv, byte(payload.size()), type_and_flags,
                        "\0\0\0"sv, byte(stream), payload);
  };
  const auto header = [&](std::string_view name, std::string_view value) {
    return absl::StrCat(byte(0), byte(name.size()), name, byte(value.size()),
                        value);
  };
  constexpr std::string_view kAllHeaders = "\1\4";
  constexpr std::string_view kLastData = "\0\1"sv;
  return frame(
             kAllHeaders,
             absl::StrCat(header(":method", "POST"), header(":scheme", "http"),
                          header(":path", path), header(":authority", "test"),
                          header("content-type", "application/grpc"),
                          header("te", "trailers"))) +
         frame(kLastData,
               absl::StrCat("\0\0\0\0"sv, byte(request.size()), request));
}

}  // namespace isokex::test

#endif  // ISOKEX_TESTS_E2E_SUPPORT_HTTP2_FRAMES_H_
