// The server's log has one line on standard error for each event, as text or
// JSON.

#ifndef ISOKEX_SERVICE_TELEMETRY_LOG_H_
#define ISOKEX_SERVICE_TELEMETRY_LOG_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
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

// Returns a JSON string of printable ASCII, so that no caller can end the line,
// forge a field or steer a terminal. The text is cut to kMaxLogValueBytes, and
// bytes that are not UTF-8 become U+FFFD.
std::string QuoteAsJson(std::string_view text);

// The log holds this while it writes a line. Whoever writes to the same file,
// pipe or terminal must hold it too, so that no line lands inside another.
std::mutex& StandardErrorMutex();

// Call once, before any thread logs. gRPC's own messages come here too.
void StartLogging(LogFormat format, LogLevel level);
// Writes what is still queued. Later lines are lost.
void StopLogging();

bool ShouldLog(LogLevel level);
// It never blocks: if standard error stalls, the oldest lines are lost.
void Log(LogLevel level, std::string_view message,
         const std::vector<LogField>& fields = {});

// Counts the lines lost to a LogThrottle or to a stalled standard error.
uint64_t SuppressedLogLines();

// Bounds the rate of lines that callers can cause. It is thread-safe.
class LogThrottle {
 public:
  static constexpr double kLinesPerSecond = 5;
  static constexpr double kBurst = 20;

  // If a line may be written now, this returns a field for it that counts those
  // held back since the last one.
  std::optional<LogField> Admit();

 private:
  TokenBucket lines_{kLinesPerSecond, kBurst};
  std::atomic<uint64_t> suppressed_ = 0;
};

}  // namespace isokex

#endif  // ISOKEX_SERVICE_TELEMETRY_LOG_H_
