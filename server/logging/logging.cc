#include "server/logging/logging.h"

#include <google/protobuf/stubs/common.h>
#include <google/protobuf/util/json_util.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <cmath>

#include "absl/time/time.h"
#include "engine/data/text.h"
#include "furrow/server/log_line.pb.h"

namespace furrow {
namespace {

thread_local const LoggedCall* current_call = nullptr;

// Protobuf would log its complaint about other bytes, from inside the logger.
std::string AsUtf8(std::string_view text) {
  std::string copy(text);
  google::protobuf::internal::UTF8CoerceToStructurallyValid(copy, copy.data(), '?');
  return copy;
}

logging::Line ToLine(const spdlog::details::log_msg& event) {
  logging::Line line;
  line.set_time(
      absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::FromChrono(event.time), absl::UTCTimeZone()));
  line.set_level(spdlog::level::to_string_view(event.level).data());
  line.set_message(AsUtf8({event.payload.data(), event.payload.size()}));
  if (current_call == nullptr) return line;
  line.set_request_id(std::string(current_call->request_id));
  line.set_trace_id(std::string(current_call->trace_id));
  line.set_method(std::string(current_call->method));
  line.set_caller(AsUtf8(current_call->caller));
  line.set_token_name(std::string(current_call->token_name));
  line.set_code(current_call->code);
  line.set_model(current_call->model);
  line.set_rows(current_call->rows);
  line.set_duration_ms(std::round(current_call->seconds * 1e6) / 1e3);
  return line;
}

std::string AsJson(const logging::Line& line) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  std::string json;
  (void)google::protobuf::util::MessageToJsonString(line, &json, options);
  return json;
}

std::string AsText(logging::Line line) {
  const std::string start = Format("%s %s %s", line.time(), line.level(), line.message());
  line.clear_time();
  line.clear_level();
  line.clear_message();
  line.clear_method();
  line.clear_code();
  return current_call == nullptr ? start : Format("%s (%s)", start, line.ShortDebugString());
}

class Formatter final : public spdlog::formatter {
 public:
  explicit Formatter(LogFormat format) : format_(format) {}

  void format(const spdlog::details::log_msg& event, spdlog::memory_buf_t& out) override {
    out.append((format_ == LogFormat::kJson ? AsJson(ToLine(event)) : AsText(ToLine(event))) +
               "\n");
  }

  std::unique_ptr<formatter> clone() const override { return std::make_unique<Formatter>(format_); }

 private:
  LogFormat format_;
};

}  // namespace

void StartLogging(LogFormat format, const std::string& level) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("furrow"));
  spdlog::set_formatter(std::make_unique<Formatter>(format));
  spdlog::set_level(spdlog::level::from_str(level));
}

LoggedCall::LoggedCall() { current_call = this; }

LoggedCall::~LoggedCall() { current_call = nullptr; }

}  // namespace furrow
