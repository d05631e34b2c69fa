#include "tests/e2e/support/tcp_connection.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace isokex::test {

TcpConnection::TcpConnection(std::string_view address)
    : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  int port = 0;
  const bool has_port =
      absl::SimpleAtoi(address.substr(address.rfind(':') + 1), &port);
  const sockaddr_in peer = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  const timeval timeout = {.tv_sec = 30};
  if (!has_port || socket_ < 0 ||
      setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof(timeout)) !=
          0 ||
      connect(socket_, reinterpret_cast<const sockaddr*>(&peer),
              sizeof(peer)) != 0) {
    throw std::runtime_error(absl::StrCat("cannot connect to ", address));
  }
}

TcpConnection::~TcpConnection() { close(socket_); }

void TcpConnection::Send(std::string_view bytes) const {
  send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

std::string TcpConnection::ReadSome() const {
  char buffer[16384];
  const ssize_t count = read(socket_, buffer, sizeof(buffer));
  if (count < 0 && errno == EAGAIN)
    throw std::runtime_error("a read timed out");
  return count > 0 ? std::string(buffer, count) : "";
}

std::string TcpConnection::ReadToEnd() const {
  std::string all;
  for (std::string part = ReadSome(); !part.empty(); part = ReadSome())
    all += part;
  return all;
}

}  // namespace isokex::test
