// isokex, the command: prepares the process, runs a subcommand, and turns its
// outcome into a message and an exit code.

#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <algorithm>
#include <iostream>
#include <span>
#include <string_view>
#include <thread>
#include <vector>

#include "absl/strings/match.h"
#include "base/process/openssl_setup.h"
#include "cli/age/plugin.h"
#include "cli/commands/catalog.h"
#include "cli/output/output.h"

namespace isokex::cli {
namespace {

using Words = std::span<const std::string_view>;

// An error must be JSON even when the command line cannot be parsed.
bool WantsJson(Words words) {
  return std::ranges::any_of(words.begin(), std::ranges::find(words, "--"),
                             [](std::string_view word) {
                               return absl::EqualsIgnoreCase(word, "--json");
                             });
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
  const bool is_plugin =
      words.size() == 1 && words[0].starts_with(kAgePluginFlag);
  const Outcome outcome =
      is_plugin ? RunAgePlugin(words[0].substr(kAgePluginFlag.size()))
                : RunCommand(words);
  if (!outcome.ok()) {
    PrintError(outcome.status(), WantsJson(words));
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
