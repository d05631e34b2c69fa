// The server's log: one line on standard error for each event, as text or JSON.

#ifndef ISOKEX_SERVICE_TELEMETRY_LOG_H_
#define ISOKEX_SERVICE_TELEMETRY_LOG_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "service/telemetry/token_bucket.h"

namespace isokex {

enum class LogLevel : uint8_t { kDebug, kInfo, kWarning, kError };
inline constexpr size_t kLogLevels = 4;
enum class LogFormat : uint8_t { kText, kJson };

std::string_view LogLevelName(LogLevel level);

// Values may come from callers: they are cut to kMaxLogValueBytes, and all but
// printable ASCII is escaped. An empty one is left out.
struct LogField {
  std::string_view name;
  std::string value;
};
inline constexpr size_t kMaxLogValueBytes = 512;

// A JSON string of printable ASCII, cut to kMaxLogValueBytes, so that no caller
// can end the line, forge a field or steer a terminal.
std::string QuoteAsJson(std::string_view text);

// Call once, before any thread logs. gRPC's own messages come here too.
void StartLogging(LogFormat format, LogLevel level);
// Writes what is still queued. Later lines are lost.
void StopLogging();

bool ShouldLog(LogLevel level);
// Never blocks: if standard error stalls, the oldest lines are lost.
void Log(LogLevel level, std::string_view message,
         const std::vector<LogField>& fields = {});

// Lines lost to a LogThrottle or to a stalled standard error.
uint64_t SuppressedLogLines();

// Bounds the rate of lines that callers can cause. Thread-safe.
class LogThrottle {
 public:
  static constexpr double kLinesPerSecond = 5;
  static constexpr double kBurst = 20;

  // If a line may be written now, a field for it that counts those held back
  // since the last one.
  std::optional<LogField> Admit();

 private:
  TokenBucket lines_{kLinesPerSecond, kBurst};
  std::atomic<uint64_t> suppressed_ = 0;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TELEMETRY_LOG_H_
