#pragma once

#include <netinet/in.h>
#include <unistd.h>

#include <stdexcept>
#include <string>

namespace furrow {

// A loopback port that the system gives to nobody else, even while its server is down. It is bound
// and never listened on, so a server that sets SO_REUSEADDR can still take it.
class ReservedPort {
 public:
  ReservedPort() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const int on = 1;
    socklen_t size = sizeof address_;
    auto* address = reinterpret_cast<sockaddr*>(&address_);
    if (setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(socket_, address, size) != 0 || getsockname(socket_, address, &size) != 0) {
      throw std::runtime_error("cannot reserve a port");
    }
  }
  ReservedPort(const ReservedPort&) = delete;
  ReservedPort& operator=(const ReservedPort&) = delete;
  ~ReservedPort() { close(socket_); }

  std::string address() const { return "127.0.0.1:" + std::to_string(ntohs(address_.sin_port)); }

 private:
  int socket_;
  sockaddr_in address_{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
};

}  // namespace furrow
