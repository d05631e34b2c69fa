#ifndef ISOKEX_TESTS_E2E_SUPPORT_TCP_CONNECTION_H_
#define ISOKEX_TESTS_E2E_SUPPORT_TCP_CONNECTION_H_

#include <string>
#include <string_view>

namespace isokex::test {

// A bare connection to a port of 127.0.0.1. A read gives up after 30 seconds.
class TcpConnection {
 public:
  // `address` ends in ":PORT".
  explicit TcpConnection(std::string_view address);
  TcpConnection(const TcpConnection&) = delete;
  TcpConnection& operator=(const TcpConnection&) = delete;
  ~TcpConnection();

  int descriptor() const { return socket_; }
  void Send(std::string_view bytes) const;
  // Empty once the peer has closed.
  std::string ReadSome() const;
  std::string ReadToEnd() const;

 private:
  int socket_;
};

}  // namespace isokex::test

#endif  // ISOKEX_TESTS_E2E_SUPPORT_TCP_CONNECTION_H_
