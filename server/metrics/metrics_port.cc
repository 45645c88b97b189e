#include "server/metrics/metrics_port.h"

#include <civetweb.h>

#include <array>

#include "engine/data/text.h"

namespace furrow {
namespace {

constexpr int kOk = 200;

int Reply(mg_connection* connection, int status, const std::string& body) {
  mg_printf(connection,
            "HTTP/1.1 %d %s\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\n"
            "Content-Length: %zu\r\nConnection: close\r\n\r\n",
            status, mg_get_response_code_text(connection, status), body.size());
  if (std::string_view(mg_get_request_info(connection)->request_method) != "HEAD") {
    mg_write(connection, body.data(), body.size());
  }
  return status;
}

}  // namespace

absl::StatusOr<std::unique_ptr<MetricsPort>> MetricsPort::Open(const std::string& address,
                                                               Sources sources) {
  // Each connection holds a thread, so one that says nothing is dropped soon. With "+", [::] takes
  // IPv4 too, as it does for gRPC.
  const std::string ports = address.starts_with("[::]:") ? "+" + address.substr(5) : address;
  std::array<const char*, 7> options = {"listening_ports",    ports.c_str(), "num_threads", "8",
                                        "request_timeout_ms", "2000",        nullptr};
  mg_callbacks callbacks{};
  callbacks.begin_request = Answer;
  std::unique_ptr<MetricsPort> port(new MetricsPort(std::move(sources)));
  port->context_ = mg_start(&callbacks, port.get(), options.data());
  if (port->context_ != nullptr) return port;
  return absl::UnavailableError(
      Format("cannot serve metrics on %s; is the port in use? --metrics chooses another", address));
}

MetricsPort::~MetricsPort() { mg_stop(context_); }

int MetricsPort::port() const {
  mg_server_port first{};
  mg_get_server_ports(context_, 1, &first);
  return first.port;
}

int MetricsPort::Answer(mg_connection* connection) {
  const mg_request_info& request = *mg_get_request_info(connection);
  const Sources& sources = static_cast<MetricsPort*>(request.user_data)->sources_;
  const std::string_view path = request.local_uri == nullptr ? "" : request.local_uri;
  if (path == "/metrics") return Reply(connection, kOk, sources.scrape());
  if (path == "/healthz") return Reply(connection, kOk, "alive\n");
  if (path != "/readyz") return Reply(connection, 404, "try /metrics, /healthz or /readyz\n");
  return sources.ready() ? Reply(connection, kOk, "ready\n")
                         : Reply(connection, 503, "starting or stopping\n");
}

absl::Status AskIfReady(const std::string& host, int port) {
  constexpr int kPatienceMs = 3000;
  std::array<char, 256> error{};
  mg_init_library(0);
  const std::unique_ptr<mg_connection, void (*)(mg_connection*)> connection(
      mg_connect_client(host.c_str(), port, /*use_ssl=*/0, error.data(), error.size()),
      mg_close_connection);
  if (connection) mg_printf(connection.get(), "GET /readyz HTTP/1.0\r\n\r\n");
  if (!connection ||
      mg_get_response(connection.get(), error.data(), error.size(), kPatienceMs) < 0) {
    return absl::UnavailableError(Format("no service answers on port %d: %s", port, error.data()));
  }
  if (mg_get_response_info(connection.get())->status_code == kOk) return absl::OkStatus();
  return absl::UnavailableError("the service is not ready");
}

}  // namespace furrow
