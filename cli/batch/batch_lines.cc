// isokex batch --lines: answers any number of operations, one on each line, on
// all cores and in constant memory.

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <cstring>
#include <iostream>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status_macros.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "base/errors.h"
#include "base/process/cpu_count.h"
#include "cli/batch/batch.h"
#include "cli/batch/batch_sizer.h"
#include "cli/batch/records.h"
#include "cli/batch/results_file.h"
#include "cli/output/output.h"
#include "cli/service/service.h"
#include "proto/mapping/wire.h"

namespace isokex::cli {
namespace {

// This is enough to fill the lanes of several suites at once, and few enough
// that every core has work in a short file.
constexpr size_t kChunkLines = 128;
constexpr size_t kChunkBytes = size_t{256} << 10;

// A server refuses a Batch if it or its reply could exceed kMaxMessageBytes.
// Either is at most its lines, and for each line a few keys and ciphertexts.
constexpr size_t kMostAddedBytes = size_t{16} << 10;
static_assert((2 * kChunkBytes) + kMaxLineBytes +
                  (kChunkLines * kMostAddedBytes) <=
              kMaxMessageBytes);

// Threads take chunks of lines in turn, and their results leave in that order.
class LineRunner {
 public:
  struct Setting {
    LineReader& input;
    uint64_t input_bytes;  // This is 0 for a pipe.
    ResultsFile& output;
    const OperationDefaults& defaults;
    Service& service;
    BatchSizer* sizer;  // This is null without a server.
    int threads;
  };

  LineRunner(const Setting& setting, Counts earlier)
      : setting_(setting),
        earlier_records_(earlier.records),
        counts_(std::move(earlier)) {}

  absl::StatusOr<Counts> Run() {
    {
      std::vector<std::jthread> threads(setting_.threads);
      for (std::jthread& thread : threads)
        thread = std::jthread([this] { Work(); });
    }
    EraseProgress();
    ABSL_RETURN_IF_ERROR(failure_);
    return counts_;
  }

 private:
  struct Chunk {
    uint64_t number;
    uint64_t input_position;
    absl::StatusOr<Answers> answers;
  };

  void Work() {
    while (true) {
      Chunk chunk;
      const absl::StatusOr<std::vector<NumberedLine>> lines = Read(chunk);
      if (lines.ok() && lines->empty()) return;
      if (lines.ok()) {
        chunk.answers = AnswerLines(
            *lines, setting_.defaults, [this](v1::BatchRequest& batch) {
              return setting_.sizer != nullptr
                         ? setting_.sizer->Run(batch)
                         : setting_.service.RunBatch(batch);
            });
      } else {
        chunk.answers = About("--lines", lines.status());
      }
      if (!Deliver(std::move(chunk))) return;
    }
  }

  absl::StatusOr<std::vector<NumberedLine>> Read(Chunk& chunk) {
    const std::scoped_lock lock(input_mutex_);
    std::vector<NumberedLine> lines;
    chunk.number = chunks_read_++;
    // Where a chunk is one call, each reply can be written as it comes.
    const size_t most_lines =
        setting_.sizer != nullptr
            ? std::min(kChunkLines, setting_.sizer->OperationsPerBatch())
            : kChunkLines;
    for (size_t bytes = 0;
         lines.size() < most_lines &&
         (bytes < kChunkBytes || lines.size() % kMaxLanes != 0);) {
      ABSL_ASSIGN_OR_RETURN(auto line, setting_.input.Next());
      if (!line) break;
      bytes += lines.emplace_back(*std::move(line)).text.size();
      if (bytes > 2 * kChunkBytes) break;
    }
    chunk.input_position = setting_.input.position();
    return lines;
  }

  // Returns whether to go on. Few chunks may wait for an earlier one, so that
  // memory stays bounded.
  bool Deliver(Chunk chunk) {
    std::unique_lock lock(output_mutex_);
    const uint64_t number = chunk.number;
    waiting_.emplace(number, std::move(chunk));
    for (; failure_.ok() && waiting_.contains(chunks_written_);
         ++chunks_written_)
      failure_ = Write(waiting_.extract(chunks_written_).mapped());
    written_.notify_all();
    written_.wait(lock, [&] {
      return !failure_.ok() ||
             number <
                 chunks_written_ + 2 * static_cast<uint64_t>(setting_.threads);
    });
    return failure_.ok();
  }

  absl::Status Write(const Chunk& chunk) {
    ABSL_RETURN_IF_ERROR(chunk.answers.status());
    ABSL_RETURN_IF_ERROR(
        About("--out", setting_.output.Append(*chunk.answers)));
    counts_.Add(chunk.answers->counts);
    for (const SuiteInfo* suite : chunk.answers->suites) {
      if (!warned_.insert(suite).second) continue;
      EraseProgress();
      WarnIfWeak(*suite);
    }
    ShowRecords(chunk.input_position);
    return absl::OkStatus();
  }

  static void EraseProgress() { ShowProgress(1, 1); }

  void ShowRecords(uint64_t position) {
    const absl::Time now = absl::Now();
    if (isatty(STDERR_FILENO) == 0 || now < next_progress_) return;
    next_progress_ = now + absl::Milliseconds(100);
    EraseProgress();
    if (setting_.input_bytes > 0)
      std::cerr << 100 * position / setting_.input_bytes << "%: ";
    std::cerr << absl::StrFormat(
        "%d records, %.0f a second", counts_.records,
        static_cast<double>(counts_.records - earlier_records_) /
            absl::ToDoubleSeconds(now - started_));
  }

  const Setting setting_;
  const uint64_t earlier_records_;
  const absl::Time started_ = absl::Now();

  std::mutex input_mutex_;  // This guards the input and chunks_read_.
  uint64_t chunks_read_ = 0;

  std::mutex output_mutex_;  // This guards the output and all that follows.
  std::condition_variable written_;
  std::map<uint64_t, Chunk> waiting_;
  uint64_t chunks_written_ = 0;
  absl::Status failure_;
  Counts counts_;
  std::set<const SuiteInfo*> warned_;
  absl::Time next_progress_;
};

// Returns how many records have failed.
uint64_t Summarize(const Counts& counts, const Arguments& arguments) {
  uint64_t failed = 0;
  for (const auto& [reason, count] : counts.reasons) failed += count;
  std::ostream& out = arguments.Get("out") == "-" ? std::cerr : std::cout;
  if (arguments.Has("json")) {
    out << Json{{"records", counts.records},
                {"succeeded", counts.records - failed},
                {"failed", failed},
                {"reasons", counts.reasons}}
        << '\n';
    return failed;
  }
  out << counts.records << " records: " << counts.records - failed
      << " succeeded, " << failed << " failed\n";
  for (const auto& [reason, count] : counts.reasons)
    out << "  " << reason << ": " << count << '\n';
  return failed;
}

}  // namespace

Outcome BatchLines(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(const std::string out, arguments.Require("out"));
  ABSL_ASSIGN_OR_RETURN(const auto defaults,
                        OperationDefaults::Create(arguments));
  ABSL_ASSIGN_OR_RETURN(const absl::Duration timeout, ChosenTimeout(arguments));
  const bool is_remote = arguments.Has("server");
  ABSL_ASSIGN_OR_RETURN(const auto service,
                        is_remote
                            ? OpenRemote(arguments, /*waits_out_overload=*/true)
                            : OpenLocal(arguments));
  // These must be errors, which say how to go on.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // This comes before the input, since opening a pipe waits for its writer.
  ResultsFile output;
  ABSL_RETURN_IF_ERROR(
      About("--out", output.Open(out, arguments.Has("resume"))));

  const std::string path = arguments.Get("lines");
  const int descriptor =
      path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY);
  struct stat file = {};
  if (descriptor < 0 || fstat(descriptor, &file) != 0)
    return BadInput("--lines: cannot open the file: ", std::strerror(errno));
  const absl::Cleanup release = [descriptor] { close(descriptor); };
  LineReader input(descriptor);

  ABSL_ASSIGN_OR_RETURN(const Job job,
                        IdentifyJob(arguments, defaults,
                                    service->LocalKeyring().get(), descriptor));
  const absl::StatusOr<Counts> earlier = output.Start(job, input);
  ABSL_RETURN_IF_ERROR(About("--out", earlier.status()));
  BatchSizer sizer(*service, timeout);
  LineRunner runner(
      {input, S_ISREG(file.st_mode) ? static_cast<uint64_t>(file.st_size) : 0,
       output, defaults, *service, is_remote ? &sizer : nullptr,
       is_remote ? kCallsAtOnce : UsableCpus()},
      *earlier);
  ABSL_ASSIGN_OR_RETURN(const Counts counts, runner.Run());
  ABSL_RETURN_IF_ERROR(About("--out", output.Finish()));
  return Summarize(counts, arguments) == 0 ? Exit::kOk : Exit::kRefused;
}

}  // namespace isokex::cli
