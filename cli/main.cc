// isokex, the command: finds the subcommand, parses its flags, runs it, and
// turns its outcome into a message and an exit code.

#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <algorithm>
#include <iostream>
#include <span>
#include <string_view>
#include <thread>
#include <vector>

#include "absl/status/status_macros.h"
#include "base/errors.h"
#include "base/process/openssl_setup.h"
#include "base/version.h"
#include "cli/commands/catalog.h"
#include "cli/output/output.h"

namespace isokex::cli {
namespace {

using Words = std::span<const std::string_view>;

// For the flags that count even when the command line cannot be parsed.
bool HasFlag(Words words, std::string_view flag) {
  return std::ranges::find(words, flag) < std::ranges::find(words, "--");
}

Outcome RunCommand(Words words) {
  if (words.empty()) {
    std::cerr << Overview();
    return Exit::kUsage;
  }
  if (words[0] == "--version") {
    std::cout << "isokex " << kVersion << '\n';
    return Exit::kOk;
  }
  const bool wants_help =
      words[0] == "help" || HasFlag(words, "--help") || HasFlag(words, "-h");
  const Command* command =
      FindCommand(words[0] == "help" ? words.back() : words[0]);
  if (wants_help) {
    std::cout << (command != nullptr ? command->Help() : Overview());
    return Exit::kOk;
  }
  if (command == nullptr) {
    return BadInput("the first word must be a command; see 'isokex --help'");
  }
  ABSL_ASSIGN_OR_RETURN(auto arguments,
                        Arguments::Parse(words.subspan(1), command->Flags()));
  const size_t operands = arguments.operands().size();
  if (operands < command->min_operands || operands > command->max_operands) {
    return BadInput(
        command->name, " takes ",
        command->operands.empty() ? "only flags" : command->operands,
        "; see --help");
  }
  return command->run != nullptr ? command->run(arguments)
                                 : Call(command->rpc, arguments);
}

void PrintError(const absl::Status& failure, bool as_json) {
  Json error = {{"code", absl::StatusCodeToString(failure.code())},
                {"message", failure.message()}};
  std::cerr << "isokex: ";
  if (const Reason reason = ReasonOf(failure); reason != Reason::kUnspecified) {
    error["reason"] = ReasonName(reason);
    std::cerr << ReasonName(reason) << ": ";
  }
  std::cerr << Printable(failure.message()) << '\n';
  if (as_json) PrintJson({{"error", error}});
}

Exit Main(Words words) {
  const Outcome outcome = RunCommand(words);
  if (!outcome.ok()) {
    PrintError(outcome.status(), HasFlag(words, "--json"));
    return ExitFor(outcome.status());
  }
  if (!std::cout.flush()) {
    std::cerr << "isokex: cannot write to standard output\n";
    return Exit::kUsage;
  }
  return *outcome;
}

// A core dump would hold keys. The limit alone does not stop one that the
// kernel pipes to a program.
void ForbidCoreDumps() {
  const rlimit none = {0, 0};
  setrlimit(RLIMIT_CORE, &none);
  prctl(PR_SET_DUMPABLE, 0);
}

// The first thread's stack, and by default every other's, is as small as
// "ulimit -s" says, which may be less than the core needs.
Exit MainOnALargeStack(Words words) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 8 * kEngineStackBytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
  Exit code = Exit::kOk;
  std::thread([&] { code = Main(words); }).join();
  return code;
}

}  // namespace
}  // namespace isokex::cli

int main(int argc, char** argv) {
  isokex::cli::ForbidCoreDumps();
  isokex::SetUpOpenSsl();
  const std::vector<std::string_view> words(argv + 1, argv + argc);
  return static_cast<int>(isokex::cli::MainOnALargeStack(words));
}
