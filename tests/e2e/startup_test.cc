#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sched.h>

#include <algorithm>
#include <csignal>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/process/cpu_count.h"
#include "tests/e2e/support/client.h"
#include "tests/e2e/support/server_process.h"
#include "tests/service/support/matchers.h"
#include "tests/service/support/operations.h"
#include "tests/service/support/scratch_folder.h"

namespace isokex::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::StartsWith;

void ExpectOneLine(const std::vector<std::string>& flags, int exit_code,
                   const std::string& text, const Launch& launch = {}) {
  ServerProcess server(flags, launch);
  ASSERT_TRUE(server.HasExited()) << text;
  EXPECT_EQ(server.ExitCode(), exit_code);
  const std::string output = server.Output();
  EXPECT_THAT(output, StartsWith("isokexd: "));
  EXPECT_THAT(output, HasSubstr(text));
  EXPECT_EQ(std::ranges::count(output, '\n'), 1) << output;
}

TEST(StartupTest, WarnsOnceThatSidhIsBroken) {
  const ServerProcess server;
  const std::string output = server.Output();
  EXPECT_THAT(
      output,
      ContainsRegex("warning SIDH and SIKE were broken in 2022.*2022/975"));
  EXPECT_EQ(output.find("broken"), output.rfind("broken"));
}

TEST(StartupTest, ABadValueIsOneLine) {
  ExpectOneLine({"--workers=many"}, 2, "--workers: the value is not");
  ExpectOneLine({"--backend=two\nlines"}, 2, "--backend");
  ExpectOneLine({"--wrokers=1"}, 2, "unknown flag --wrokers");
  ExpectOneLine({}, 2, "ISOKEX_DLOG", {.variables = {"ISOKEX_DLOG=guess"}});
}

TEST(StartupTest, ABadFileIsOneLine) {
  const ScratchFolder folder;
  const std::string junk = folder.Write("junk", "# A comment\nid short\n");
  ExpectOneLine({"--keyring=" + junk}, 1, "line 2");
  ExpectOneLine({"--keyring=" + folder.PathOf("none")}, 1, "No such file");
  ExpectOneLine({"--tls_cert=" + junk, "--tls_key=" + junk}, 1, "--tls_cert");
}

TEST(StartupTest, EachBackendServesOrSaysThatTheCpuLacksIt) {
  const std::vector<Backend> available = AvailableBackends();
  for (const Backend backend :
       {Backend::kPortable, Backend::kAdx, Backend::kAvx2, Backend::kAvx512F,
        Backend::kAvx512Ifma}) {
    const std::string name(BackendName(backend));
    if (std::ranges::count(available, backend) == 0) {
      ExpectOneLine({"--backend=" + name}, 1, name);
      continue;
    }
    const ServerProcess server({"--backend=" + name, "--dlog=on_the_fly"});
    EXPECT_EQ(server.Metrics().Sum("isokex_build_info", {"backend=" + name}),
              1);
    EXPECT_EQ(server.Setting("dlog"), "on_the_fly");
  }
}

TEST(StartupTest, APortInUseIsAnError) {
  const ServerProcess first;
  const std::string port = first.address().substr(first.address().rfind(':'));
  for (const std::string& flag :
       {"--listen=" + first.address(), "--listen=localhost" + port,
        "--probe_listen=" + first.address(),
        "--metrics_listen=" + first.Setting("metrics_listen")}) {
    ExpectOneLine({flag}, 1, "Address already in use");
  }
}

TEST(StartupTest, AUnixSocketServesIsNotSharedAndSurvivesACrash) {
  const ScratchFolder folder;
  const std::string address = "unix:" + folder.PathOf("socket");
  const std::string probe = "unix:" + folder.PathOf("probe");
  for (int life = 0; life < 2; ++life) {
    ServerProcess server({"--listen=" + address, "--probe_listen=" + probe});
    EXPECT_EQ(Client(probe).Health(), "SERVING");
    ExpectOneLine({"--listen=" + address}, 1, "Address already in use");
    EXPECT_THAT(Client(address).Run(Generate(v1::SUITE_X_WING)), Succeeds());
    server.Signal(SIGKILL);
    server.ExitCode();
  }
}

TEST(StartupTest, PlaintextBeyondLoopbackIsRefused) {
  for (const char* address : {"0.0.0.0:0", "[::]:0", ":0"}) {
    ExpectOneLine({absl::StrCat("--listen=", address)}, 2, "--allow_plaintext");
  }
}

TEST(StartupTest, AKeyringForStrangersIsRefused) {
  ExpectOneLine({"--listen=:0", "--tls_cert=c", "--tls_key=k", "--keyring=r"},
                2, "--allow_anonymous");
}

TEST(StartupTest, FlagsComeFromAFileAndFromVariables) {
  const ScratchFolder folder;
  const std::string file =
      folder.Write("flags", "--workers=5\n--backend=portable\n");
  const ServerProcess server(
      {}, {.variables = {"ISOKEX_FLAGFILE=" + file, "ISOKEX_WORKERS=3"}});
  EXPECT_EQ(server.Setting("backend"), "portable");
  EXPECT_EQ(server.Metrics().Sum("isokex_workers"), 3);
}

TEST(StartupTest, WithoutOpenSslsCShakeTheSelfTestStopsTheStart) {
  const ScratchFolder folder;
  const std::string configuration =
      folder.Write("openssl.cnf",
                   "openssl_conf = main\n[main]\nproviders = providers\n"
                   "[providers]\nnull = null\n[null]\nactivate = 1\n");
  ExpectOneLine({}, 1, "the self-test failed",
                {.variables = {"OPENSSL_CONF=" + configuration}});
}

TEST(StartupTest, WorkersFollowTheAffinityMask) {
  EXPECT_EQ(ServerProcess().Metrics().Sum("isokex_workers"), UsableCpus());
  const ServerProcess pinned({}, {.cpus = {sched_getcpu()}});
  EXPECT_EQ(pinned.Metrics().Sum("isokex_workers"), 1);
}

TEST(StartupTest, CoreDumpsAreOff) {
  const ServerProcess server;
  EXPECT_THAT(ReadWholeFile(absl::StrCat("/proc/", server.pid(), "/limits")),
              ContainsRegex("Max core file size +0 +0 "));
}

TEST(StartupTest, HelpAndVersionExitCleanly) {
  ServerProcess help({"--help"});
  EXPECT_EQ(help.ExitCode(), 0);
  EXPECT_THAT(help.Output(), HasSubstr("Usage: isokexd"));
  ServerProcess version({"--version"});
  EXPECT_EQ(version.ExitCode(), 0);
  EXPECT_THAT(version.Output(), ::testing::MatchesRegex("isokexd [0-9.]+\n"));
}

}  // namespace
}  // namespace isokex::test
