#include "service/telemetry/log.h"

#include <spdlog/async_logger.h>
#include <spdlog/details/null_mutex.h>
#include <spdlog/details/thread_pool.h>
#include <spdlog/sinks/base_sink.h>

#include <atomic>
#include <cstdio>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <utility>

#include "absl/base/log_severity.h"
#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/log/log_entry.h"
#include "absl/log/log_sink.h"
#include "absl/log/log_sink_registry.h"
#include "absl/strings/str_cat.h"

namespace isokex {
namespace {

constexpr size_t kQueuedLines = 512;

spdlog::level::level_enum ToSpdlog(LogLevel level) {
  constexpr spdlog::level::level_enum kLevels[] = {
      spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
      spdlog::level::err};
  return kLevels[static_cast<size_t>(level)];
}

// Only the log's one writing thread uses it.
class StandardErrorSink final
    : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    const std::scoped_lock lock(StandardErrorMutex());
    std::fwrite(line.data(), 1, line.size(), stderr);
  }
  void flush_() override {}  // Standard error has no buffer.
};

// Receives what gRPC logs through Abseil. It is throttled, because any peer can
// cause a line by failing a handshake.
class LibrarySink : public absl::LogSink {
 public:
  void Send(const absl::LogEntry& entry) override {
    const LogLevel level = entry.log_severity() >= absl::LogSeverity::kWarning
                               ? LogLevel::kWarning
                               : LogLevel::kInfo;
    if (!ShouldLog(level)) return;
    if (const std::optional<LogField> suppressed = throttle_.Admit()) {
      Log(level, "gRPC reports",
          {{"detail", std::string(entry.text_message())}, *suppressed});
    }
  }

 private:
  LogThrottle throttle_;
};

struct Logging {
  LogFormat format;
  LogLevel level;
  std::atomic<uint64_t> throttled = 0;
  LibrarySink library_sink;
  std::mutex mutex;
  // The mutex guards these two, which are null once logging has stopped.
  std::shared_ptr<spdlog::details::thread_pool> writer;
  std::shared_ptr<spdlog::async_logger> logger;
};

// It is never destroyed, since gRPC's threads outlive main.
Logging* logging = nullptr;

}  // namespace

std::string_view LogLevelName(LogLevel level) {
  constexpr std::string_view kNames[] = {"debug", "info", "warning", "error"};
  return kNames[static_cast<size_t>(level)];
}

std::string QuoteAsJson(std::string_view text) {
  std::string cut(text.substr(0, kMaxLogValueBytes));
  if (text.size() > kMaxLogValueBytes) cut += "...";
  return nlohmann::json(std::move(cut))
      .dump(/*indent=*/-1, ' ', /*ensure_ascii=*/true,
            nlohmann::json::error_handler_t::replace);
}

std::mutex& StandardErrorMutex() {
  static auto* const mutex = new std::mutex;
  return *mutex;
}

void StartLogging(LogFormat format, LogLevel level) {
  logging = new Logging{format, level};
  logging->writer =
      std::make_shared<spdlog::details::thread_pool>(kQueuedLines, 1);
  logging->logger = std::make_shared<spdlog::async_logger>(
      "isokexd", std::make_shared<StandardErrorSink>(), logging->writer,
      spdlog::async_overflow_policy::overrun_oldest);
  logging->logger->set_level(ToSpdlog(level));
  logging->logger->set_pattern(
      format == LogFormat::kJson
          ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v})"
          : "%Y-%m-%dT%H:%M:%S.%eZ %l %v",
      spdlog::pattern_time_type::utc);

  absl::InitializeLog();
  // A fatal message must be written before the process ends, not queued.
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  absl::AddLogSink(&logging->library_sink);
}

void StopLogging() {
  // The logger is freed after the writer's thread has ended, which is an order
  // that ThreadSanitizer can see.
  std::shared_ptr<spdlog::async_logger> logger;
  std::shared_ptr<spdlog::details::thread_pool> writer;
  {
    const std::scoped_lock lock(logging->mutex);
    logger = std::move(logging->logger);
    writer = std::move(logging->writer);
  }
  // The writer's destructor, which runs here, writes the queued lines.
}

bool ShouldLog(LogLevel level) {
  return logging != nullptr && level >= logging->level;
}

void Log(LogLevel level, std::string_view message,
         const std::vector<LogField>& fields) {
  if (!ShouldLog(level)) return;
  const bool json = logging->format == LogFormat::kJson;
  std::string line = json ? absl::StrCat("\"message\":", QuoteAsJson(message))
                          : std::string(message);
  for (const LogField& field : fields) {
    if (field.value.empty()) continue;
    absl::StrAppend(&line, json ? ",\"" : " ", field.name, json ? "\":" : "=",
                    QuoteAsJson(field.value));
  }
  const std::scoped_lock lock(logging->mutex);
  if (logging->logger != nullptr) {
    logging->logger->log(ToSpdlog(level), spdlog::string_view_t(line));
  }
}

uint64_t SuppressedLogLines() {
  if (logging == nullptr) return 0;
  const std::scoped_lock lock(logging->mutex);
  return logging->throttled +
         (logging->writer != nullptr ? logging->writer->overrun_counter() : 0);
}

std::optional<LogField> LogThrottle::Admit() {
  if (!lines_.TryTake()) {
    ++suppressed_;
    if (logging != nullptr) ++logging->throttled;
    return std::nullopt;
  }
  const uint64_t count = suppressed_.exchange(0);
  return LogField{"suppressed", count == 0 ? "" : absl::StrCat(count)};
}

}  // namespace isokex
