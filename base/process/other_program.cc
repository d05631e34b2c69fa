#include "base/process/other_program.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status_macros.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/errors.h"

namespace isokex {
namespace {

// Takes the rest of a quotation from `rest`, and appends what it means.
absl::Status TakeQuoted(char quote, std::string_view& rest, std::string& word) {
  for (; !rest.empty() && rest.front() != quote; rest.remove_prefix(1)) {
    if (quote == '"' && rest.size() > 1 && rest[0] == '\\' &&
        absl::StrContains("\"\\$`", rest[1])) {
      rest.remove_prefix(1);
    }
    word += rest.front();
  }
  if (rest.empty()) return BadInput("a quotation is not closed");
  rest.remove_prefix(1);
  return absl::OkStatus();
}

absl::StatusOr<std::string> TakeWord(std::string_view& rest) {
  std::string word;
  while (!rest.empty() && !absl::ascii_isspace(rest.front())) {
    const char next = rest.front();
    rest.remove_prefix(1);
    if (next == '\'' || next == '"') {
      ABSL_RETURN_IF_ERROR(TakeQuoted(next, rest, word));
    } else if (next == '\\' && !rest.empty()) {
      word += rest.front();
      rest.remove_prefix(1);
    } else if (absl::StrContains("|&;<>$`", next)) {
      return BadInput("it runs without a shell, so '", std::string(1, next),
                      "' would mean nothing; quote that, or write sh -c '...'");
    } else {
      word += next;
    }
  }
  return word;
}

absl::Status ProgramFailure(std::string_view what, int error) {
  return BadInput(what, ": ", std::generic_category().message(error));
}

// The child leads a process group, so that its own children can be killed too.
absl::StatusOr<pid_t> Spawn(std::vector<std::string> words,
                            const std::string& folder, int output) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  const absl::Cleanup release = [&] {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  };
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null",
                                   O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null",
                                   O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  // A service may run in a folder that it has no right to enter by name.
  if (access(folder.c_str(), X_OK) == 0)
    posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  // The server blocks some signals and ignores others, which a child inherits.
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP |
                                            POSIX_SPAWN_SETSIGMASK |
                                            POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, &attributes,
                                 arguments.data(), environ);
  if (error != 0) return ProgramFailure("cannot run the program", error);
  return child;
}

// Appends what the pipe holds now, and returns whether more can come.
bool Drain(int pipe, size_t max_bytes, SecretBytes& output) {
  constexpr size_t kChunk = size_t{16} << 10;
  for (ssize_t count = 1; count > 0 && output.size() <= max_bytes;) {
    const size_t size = output.size();
    output.resize(size + kChunk);
    count = read(pipe, &output[size], kChunk);
    output.resize(count > 0 ? size + count : size);
    if (count == 0) return false;
  }
  return true;
}

absl::Status CheckExit(int status) {
  if (WIFSIGNALED(status))
    return BadInput("the program was ended by signal ", WTERMSIG(status));
  if (WEXITSTATUS(status) == 0) return absl::OkStatus();
  return BadInput("the program exited with ", WEXITSTATUS(status),
                  "; run it by hand to see why");
}

}  // namespace

absl::StatusOr<OtherProgram> OtherProgram::Parse(std::string_view command) {
  OtherProgram program;
  while (!(command = absl::StripLeadingAsciiWhitespace(command)).empty()) {
    ABSL_ASSIGN_OR_RETURN(program.words_.emplace_back(), TakeWord(command));
  }
  if (program.words_.empty()) return BadInput("it names no program");
  std::error_code error;
  program.folder_ = std::filesystem::current_path(error);
  return program;
}

absl::StatusOr<SecretBytes> OtherProgram::Output(
    size_t max_bytes, std::chrono::milliseconds time_limit,
    const std::atomic<bool>& cancelled) const {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return ProgramFailure("cannot make a pipe", errno);
  const absl::Cleanup close_pipe = [&] { close(ends[0]); };
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  const absl::StatusOr<pid_t> child = Spawn(words_, folder_, ends[1]);
  close(ends[1]);
  ABSL_RETURN_IF_ERROR(child.status());

  const auto stop = [&](absl::Status why) {
    kill(-*child, SIGKILL);
    kill(*child, SIGKILL);  // It may have left its group.
    TEMP_FAILURE_RETRY(waitpid(*child, nullptr, 0));
    return why;
  };
  const auto deadline = std::chrono::steady_clock::now() + time_limit;
  SecretBytes output;
  // The exit ends the wait, and not the pipe, which an agent that the program
  // has left running may keep open.
  for (pollfd readable = {ends[0], POLLIN};;) {
    poll(&readable, 1, /*timeout=*/readable.fd < 0 ? 1 : 10);
    int status = 0;
    const pid_t ended = waitpid(*child, &status, WNOHANG);
    if (ended < 0) return ProgramFailure("cannot learn how it ended", errno);
    if (!Drain(ends[0], max_bytes, output)) readable.fd = -1;
    if (output.size() > max_bytes) {
      absl::Status too_much = BadInput(
          "the program wrote more than the limit of ", max_bytes >> 10, " KiB");
      return ended > 0 ? too_much : stop(std::move(too_much));
    }
    if (ended > 0) {
      ABSL_RETURN_IF_ERROR(CheckExit(status));
      return output;
    }
    if (cancelled) return stop(absl::CancelledError("the run was cancelled"));
    if (std::chrono::steady_clock::now() >= deadline) {
      return stop(BadInput("the program did not finish within ",
                           std::chrono::duration<double>(time_limit).count(),
                           " seconds"));
    }
  }
}

}  // namespace isokex
