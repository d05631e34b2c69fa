#include "service/config/listen_address.h"

#include <netdb.h>
#include <netinet/in.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstring>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace isokex {
namespace {

// Returns the address that takes every connection. A kernel may lack IPv6.
const char* EveryAddress() {
  const int ipv6 = socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (ipv6 < 0) return "0.0.0.0";
  close(ipv6);
  return "::";
}

}  // namespace

absl::StatusOr<ListenAddress> ListenAddress::ParseUnix(std::string_view path) {
  if (path.starts_with("///")) path.remove_prefix(2);
  sockaddr_un local = {.sun_family = AF_UNIX};
  // gRPC reads the address as a URI, where these mean something else.
  if (path.empty() || path.size() >= sizeof(local.sun_path) ||
      path.starts_with("//") ||
      path.find_first_of("?#%") != std::string_view::npos) {
    return absl::InvalidArgumentError(absl::StrCat(
        "unix:PATH takes a path of 1 to ", sizeof(local.sun_path) - 1,
        " bytes without '?', '#' or '%'"));
  }
  path.copy(local.sun_path, path.size());
  ListenAddress parsed;
  parsed.size_ = sizeof(local);
  std::memcpy(&parsed.address_, &local, sizeof(local));
  parsed.host_ = path;
  return parsed;
}

absl::StatusOr<ListenAddress> ListenAddress::Parse(std::string_view text) {
  if (absl::ConsumePrefix(&text, "unix:")) return ParseUnix(text);

  ListenAddress parsed;
  const size_t colon = text.rfind(':');
  std::string_view host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (colon == std::string_view::npos ||
      (!bracketed && absl::StrContains(host, ':')) ||
      !absl::SimpleAtoi(text.substr(colon + 1), &parsed.port_) ||
      parsed.port_ < 0 || parsed.port_ > 65535) {
    return absl::InvalidArgumentError(
        "the value is not HOST:PORT with a port up to 65535, or unix:PATH");
  }
  if (bracketed) host = host.substr(1, host.size() - 2);

  const addrinfo hints = {.ai_flags = AI_NUMERICSERV,
                          .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error =
          getaddrinfo(host.empty() ? EveryAddress() : std::string(host).c_str(),
                      absl::StrCat(parsed.port_).c_str(), &hints, &found)) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot resolve the host: ", gai_strerror(error)));
  }
  const absl::Cleanup release = [found] { freeaddrinfo(found); };
  const addrinfo* chosen = found;
  while (chosen->ai_family != AF_INET && chosen->ai_next != nullptr) {
    chosen = chosen->ai_next;
  }
  parsed.size_ = chosen->ai_addrlen;
  std::memcpy(&parsed.address_, chosen->ai_addr, chosen->ai_addrlen);
  char numeric[NI_MAXHOST] = {};
  getnameinfo(chosen->ai_addr, chosen->ai_addrlen, numeric, sizeof(numeric),
              nullptr, 0, NI_NUMERICHOST);
  parsed.host_ = numeric;
  return parsed;
}

std::string ListenAddress::ToString(int port) const {
  if (is_unix()) return absl::StrCat("unix:", host_);
  return address_.ss_family == AF_INET6 ? absl::StrCat("[", host_, "]:", port)
                                        : absl::StrCat(host_, ":", port);
}

absl::Status ListenAddress::CheckFree() const {
  const auto failure = [this](int error) {
    return absl::ErrnoToStatus(error,
                               absl::StrCat("cannot listen on ", ToString()));
  };
  const int probe =
      socket(address_.ss_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (probe < 0) return failure(errno);
  const absl::Cleanup close_probe = [probe] { close(probe); };
  const auto* address = socket_address();

  struct stat file = {};
  if (is_unix() && stat(host_.c_str(), &file) == 0 && S_ISSOCK(file.st_mode)) {
    // A socket that nobody answers on was left behind by a crash.
    const bool stale =
        connect(probe, address, size_) != 0 && errno == ECONNREFUSED;
    return stale ? absl::OkStatus() : failure(EADDRINUSE);
  }
  const int on = 1;
  setsockopt(probe, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  if (bind(probe, address, size_) != 0) return failure(errno);
  if (is_unix()) unlink(host_.c_str());
  return absl::OkStatus();
}

}  // namespace isokex
