#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/files/text_file.h"
#include "base/net/loopback.h"
#include "base/process/cgroup.h"
#include "base/process/cpu_count.h"
#include "base/suite_names.h"
#include "service/config/flags.h"
#include "tests/service/support/matchers.h"
#include "tests/service/support/scratch_folder.h"

namespace isokex::test {
namespace {

absl::StatusOr<Options> Parse(
    const std::vector<std::string>& arguments,
    const std::map<std::string, std::string>& variables = {}) {
  const absl::StatusOr<Invocation> invocation = ParseFlags(
      std::vector<std::string_view>(arguments.begin(), arguments.end()),
      [&](const char* name) {
        const auto found = variables.find(name);
        return found == variables.end() ? nullptr : found->second.c_str();
      });
  if (!invocation.ok()) return invocation.status();
  return invocation->options;
}

std::string Text(const std::optional<ListenAddress>& address) {
  return address ? address->ToString() : "off";
}

TEST(FlagsTest, TheDefaultsStayOnLoopback) {
  const Options options = Parse({}).value();
  EXPECT_EQ(Text(options.listen), "127.0.0.1:50051");
  EXPECT_EQ(Text(options.metrics_listen), "127.0.0.1:9464");
  EXPECT_EQ(Text(options.probe_listen), "off");
  EXPECT_EQ(options.engine.backend, Backend::kAuto);
  EXPECT_EQ(options.engine.dlog, EngineOptions().dlog);
  EXPECT_EQ(options.suites.Offered().size(), AllSuites().size());
  EXPECT_EQ(options.drain_seconds, 0);
}

TEST(FlagsTest, TheCommandLineWinsOverVariablesAndTheyOverTheFile) {
  const ScratchFolder folder;
  const std::string file =
      folder.Write("flags",
                   "\xEF\xBB\xBF# "
                   "Ours\r\n--workers=1\r\n\r\n--max_streams=1\r\n--max_"
                   "connections=1\r\n--allow_plaintext\r\n");
  const Options options = Parse({"--workers", "3", "--flagfile=" + file,
                                 "--noallow_plaintext", "--metrics-listen="},
                                {{"ISOKEX_WORKERS", "2"},
                                 {"ISOKEX_MAX_STREAMS", "2"},
                                 {"ISOKEX_PORT", "tcp://x"}})
                              .value();
  EXPECT_EQ(options.workers, 3);
  EXPECT_EQ(options.max_streams, 2);
  EXPECT_EQ(options.max_connections, 1);
  EXPECT_FALSE(options.allow_plaintext);
  EXPECT_EQ(Text(options.metrics_listen), "off");
}

TEST(FlagsTest, AFaultSaysWhatAndWhere) {
  const ScratchFolder folder;
  const std::pair<std::vector<std::string>, std::string> cases[] = {
      {{"serve"}, "expected a flag"},
      {{"--workers"}, "--workers needs a value"},
      {{"--keyring", "--require_sealed_keys"}, "--keyring needs a value"},
      {{"--workers=-1"}, "from 0 to 1024"},
      {{"--noworkers"}, "unknown flag"},
      {{"--noallow_plaintext=true"}, "--noallow_plaintext takes no value"},
      {{"--allow_plaintext="}, "not true or false"},
      {{"--allow_plaintext={}"}, "not true or false"},
      {{"--allow_plaintext", "false"}, "expected a flag"},
      {{"--keyring", "--unknown"}, "--keyring needs a value"},
      {{"--allow_plaintext=perhaps"}, "not true or false"},
      {{"--log_format=xml"}, "not text or json"},
      {{"--log_level=loud"}, "--log_level: the value is not debug"},
      {{"--min_security=high"}, "--min_security: "},
      {{"--suites=X_WING,RSA"}, "the suites are"},
      {{"--suites=SIKE_P434", "--min_security=post_quantum"},
       "no suite to serve"},
      {{"--listen="}, "--listen needs an address"},
      {{"--listen=50051"}, "HOST:PORT"},
      {{"--listen=::1:50051"}, "HOST:PORT"},
      {{"--listen=127.0.0.1:65536"}, "HOST:PORT"},
      {{"--listen=no..name:1"}, "cannot resolve the host"},
      {{"--listen=unix:" + std::string(200, 'x')}, "1 to 107 bytes"},
      {{"--metrics_listen=unix:m"}, "not a unix: address"},
      {{"--tls_cert=c"}, "go together"},
      {{"--tls_key=k"}, "go together"},
      {{"--tls_client_ca=c"}, "needs --tls_cert"},
      {{"--allowed_clients=a"}, "needs --tls_client_ca"},
      {{"--allowed_clients=a,,b"}, "is not a DNS name"},
      {{"--allowed_clients=*.a"}, "without wildcards"},
      {{"--require_sealed_keys"}, "needs --keyring"},
      {{"--keyring=k", "--keyring_command=c"}, "give only one"},
      {{"--listen=:1", "--allow_plaintext", "--keyring_command=c"},
       "--allow_anonymous"},
      {{"--policy=p"}, "needs --tls_client_ca or --token_keys"},
      {{"--flagfile=" + folder.Write("bad", "\n--workers=x")},
       "bad line 2: --workers: the value"},
      {{"--flagfile=" + folder.Write("loop", "--flagfile=loop")},
       "cannot name another"},
      {{"--flagfile=" + folder.path()}, "not a regular file"},
  };
  for (const auto& [arguments, message] : cases) {
    EXPECT_THAT(Parse(arguments), FailsSaying(message));
  }
}

TEST(FlagsTest, AnEmptyValueDoesNotTakeTheNextWord) {
  const Options options =
      Parse({"--keyring=k", "--probe_listen=", "--require_sealed_keys"})
          .value();
  EXPECT_EQ(Text(options.probe_listen), "off");
  EXPECT_TRUE(options.require_sealed_keys);
}

TEST(FlagFileTest, ACommentEndsAtEveryKindOfLineBreak) {
  const ScratchFolder folder;
  for (const char* end :
       {"\n", "\r\n", "\r", "\v", "\f", "\u0085", "\u2028", "\u2029"}) {
    const std::string text = absl::StrCat("\uFEFF# Caf\xE9", end, "--keyring=k",
                                          end, end, "--require_sealed_keys");
    const Options options =
        Parse({"--flagfile=" + folder.Write("good", text)}).value();
    EXPECT_EQ(options.keyring, "k");
    EXPECT_TRUE(options.require_sealed_keys);
    EXPECT_THAT(Parse({"--flagfile=" + folder.Write("bad", text + end + "x")}),
                FailsSaying("bad line 5: expected a flag"));
  }
}

TEST(FlagFileTest, ReadsUtf16WithAMark) {
  std::string little = "\xFF\xFE", big = "\xFE\xFF";
  for (const char c : std::string_view("# Ours\r\n--workers=7\r\n")) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  const ScratchFolder folder;
  for (const std::string& text : {little, big})
    EXPECT_EQ(
        Parse({"--flagfile=" + folder.Write("flags", text)}).value().workers,
        7);
}

TEST(FlagFileTest, RefusesWhatItWouldMisread) {
  using std::string_literals::operator""s;
  const ScratchFolder folder;
  const std::pair<std::string, std::string> cases[] = {
      {"#\0\r\0-\0-\0"s, "NUL bytes"},
      {"# Ours\0--workers=1"s, "NUL bytes"},
      {"--keyring=k\0ey"s, "NUL bytes"},
      {"--listen=unix:s --keyring=k", "line 1: each flag and each comment"},
      {"--listen=unix:s\t# Ours", "line 1: each flag and each comment"},
      {"--workers 2", "line 1: expected a flag of the form --name=value"},
      {"--workers\n2", "line 1: --workers needs a value"},
      {"workers=2", "line 1: expected a flag"},
      {"[server]\n--workers=2", "line 1: expected a flag"},
      {"--help", "line 1: this flag is no setting"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(Parse({"--flagfile=" + folder.Write("flags", text)}),
                FailsSaying(message));
  }
}

TEST(FlagFileTest, NoErrorQuotesAKeyThatWasGivenByMistake) {
  const ScratchFolder folder;
  const std::string key(43, 'K');
  for (const std::string& word : {key, "id " + key, "-" + key, "--" + key,
                                  "--unknown=" + key, "--noworkers=" + key}) {
    for (const std::string& argument :
         {word, "--flagfile=" + folder.Write("flags", word)}) {
      const absl::Status status = Parse({argument}).status();
      EXPECT_THAT(status, FailsSaying("see --help"));
      EXPECT_THAT(status, ::testing::Not(FailsSaying("KKKK")));
    }
  }
}

TEST(FlagsTest, NoErrorQuotesAValue) {
  const std::string key(43, 'K');
  for (const char* flag :
       {"listen", "workers", "backend", "dlog", "min_security", "suites",
        "allow_plaintext", "log_format", "log_level", "flagfile"}) {
    const absl::Status status =
        Parse({absl::StrCat("--", flag, "=", key)}).status();
    EXPECT_THAT(status, FailsSaying(flag));
    EXPECT_THAT(status, ::testing::Not(FailsSaying("KKKK")));
  }
}

TEST(FlagsTest, CaseDashesAndUnderscoresDoNotMatterInAName) {
  for (const char* name : {"--max_queue_ms", "--max-queue-ms", "--MaxQueueMs",
                           "--max-queue_MS", "--maxqueue-ms"}) {
    EXPECT_EQ(Parse({name, "0100"}).value().max_queue_ms, 100) << name;
  }
}

TEST(FlagsTest, TheLastUseOfAFlagWins) {
  EXPECT_EQ(Parse({"--workers=bad", "--workers", "2"}).value().workers, 2);
  const std::string on = "--allow_plaintext";
  for (const char* off : {"--noallow_plaintext", "--no-allow-plaintext",
                          "--allow_plaintext=false"}) {
    EXPECT_FALSE(Parse({on, off}).value().allow_plaintext) << off;
    EXPECT_TRUE(Parse({on, off, on}).value().allow_plaintext) << off;
  }
}

TEST(FlagsTest, AnEmptyVariableTurnsAListenerOff) {
  EXPECT_EQ(Text(Parse({}, {{"ISOKEX_METRICS_LISTEN", ""}})->metrics_listen),
            "off");
}

TEST(FlagsTest, AnEmptyListOfCallersDoesNotAdmitEverybody) {
  const std::map<std::string, std::string> tls = {
      {"ISOKEX_TLS_CERT", "c"},
      {"ISOKEX_TLS_KEY", "k"},
      {"ISOKEX_TLS_CLIENT_CA", "a"}};
  EXPECT_THAT(Parse({"--allowed_clients="}, tls),
              FailsSaying("--allowed_clients is empty"));
  EXPECT_THAT(Parse({"--policy="}, tls), FailsSaying("--policy is empty"));
  EXPECT_THAT(Parse({"--allowed_clients=", "--policy=p"}, tls), Succeeds());
}

TEST(FlagsTest, PlaintextIsForThisMachineUnlessAllowed) {
  for (const std::string address : {"localhost:1", "127.9.9.9:1", "[::1]:1",
                                    "unix:/run/x", "unix:///run/x"}) {
    EXPECT_THAT(Parse({"--listen=" + address}), Succeeds());
  }
  for (const std::string address :
       {":1", "0.0.0.0:1", "[::]:1", "192.0.2.1:1", "[::ffff:192.0.2.1]:1"}) {
    const std::string listen = "--listen=" + address;
    EXPECT_THAT(Parse({listen}), FailsSaying("--allow_plaintext"));
    EXPECT_THAT(Parse({listen, "--allow_plaintext"}), Succeeds());
    EXPECT_THAT(Parse({listen, "--tls_cert=c", "--tls_key=k"}), Succeeds());
  }
}

TEST(FlagsTest, AKeyringBeyondLoopbackNeedsKnownCallers) {
  const auto with = [](std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"--listen=0.0.0.0:1", "--keyring=k"});
    return Parse(flags);
  };
  const std::string cert = "--tls_cert=c", key = "--tls_key=k";
  for (const auto& refused :
       {with({cert, key}), with({"--allow_plaintext"}),
        with({cert, key, "--tls_client_ca=", "--require_sealed_keys"})}) {
    EXPECT_THAT(refused, FailsSaying("--tls_client_ca"));
    EXPECT_THAT(refused, FailsSaying("--allow_anonymous"));
  }
  EXPECT_THAT(with({"--allow_anonymous"}), FailsSaying("--allow_plaintext"));
  for (const auto& taken :
       {with({cert, key, "--tls_client_ca=a"}),
        with({cert, key, "--allow_anonymous"}), with({cert, key, "--keyring="}),
        with({"--allow_plaintext", "--allow_anonymous"}),
        with({"--listen=[::1]:1"}), with({"--listen=unix:s"})}) {
    EXPECT_THAT(taken, Succeeds());
  }
}

TEST(FlagsTest, TokensNeedAllTheirFlagsAPolicyAndBeyondLoopbackTls) {
  const auto with = [](std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"--token_keys=k", "--token_issuer=i",
                                 "--token_audience=a", "--policy=p"});
    return Parse(flags);
  };
  EXPECT_THAT(with({}), Succeeds());
  for (const char* emptied :
       {"--token_keys=", "--token_issuer=", "--token_audience="}) {
    EXPECT_THAT(with({emptied}), FailsSaying("go together"));
  }
  EXPECT_THAT(with({"--policy="}), FailsSaying("needs a --policy"));
  EXPECT_THAT(with({"--listen=:1", "--allow_plaintext"}),
              FailsSaying("--token_keys needs --tls_cert"));
  EXPECT_THAT(
      with({"--listen=:1", "--tls_cert=c", "--tls_key=k", "--keyring=k"}),
      Succeeds());
}

TEST(FlagFileTest, ACommandKeepsItsOwnFlags) {
  const ScratchFolder folder;
  const std::string line = "--keyring-command=sops --decrypt 'our keyring'";
  EXPECT_EQ(Parse({"--flagfile=" + folder.Write("flags", line)})
                .value()
                .keyring_command,
            "sops --decrypt 'our keyring'");
  EXPECT_THAT(Parse({"--flagfile=" + folder.Write("flags", line + " # Ours")}),
              FailsSaying("each comment"));
}

TEST(LoopbackTest, EveryAddressOfATargetMustBeLoopback) {
  std::ifstream table("tests/front_ends/addresses.txt");
  std::string comment;
  ASSERT_TRUE(std::getline(table, comment));
  for (std::string verdict, address; table >> verdict >> address;)
    EXPECT_EQ(IsLoopback(address), verdict == "loopback") << address;
  EXPECT_FALSE(IsLoopback(""));
}

TEST(FlagsTest, SuiteNamesIgnoreCaseDashesAndUnderscores) {
  for (const char* name : {"SIKEp434_compressed", "sike-p434-compressed",
                           "SUITE_SIKE_P434_COMPRESSED"}) {
    EXPECT_EQ(ParseSuite(name).value(), Suite::kSikeP434Compressed);
  }
}

TEST(SmallFileTest, RefusesWhatWouldBlockOrFillMemory) {
  const ScratchFolder folder;
  ASSERT_EQ(mkfifo(folder.PathOf("pipe").c_str(), 0600), 0);
  EXPECT_THAT(ReadSmallFile(folder.PathOf("pipe")),
              FailsSaying("not a regular file"));
  const std::string most(kMaxFileBytes, 'x');
  EXPECT_EQ(ReadSmallFile(folder.Write("most", most)).value().size(),
            most.size());
  EXPECT_THAT(ReadSmallFile(folder.Write("more", most + "x")),
              FailsSaying("larger than"));
}

TEST(CpuCountTest, TheTightestQuotaOfCgroupV2Counts) {
  const ScratchFolder root;
  EXPECT_EQ(CgroupCpuQuota(root.path()), std::nullopt);
  root.Write("proc/self/cgroup", "0::/pods/ours\n");
  root.Write("sys/fs/cgroup/pods/ours/cpu.max", "max 100000\n");
  EXPECT_EQ(CgroupCpuQuota(root.path()), std::nullopt);
  root.Write("sys/fs/cgroup/pods/ours/cpu.max", "250000 100000\n");
  EXPECT_EQ(CgroupCpuQuota(root.path()), 2.5);
  root.Write("sys/fs/cgroup/pods/cpu.max", "25000 100000\n");
  EXPECT_EQ(CgroupCpuQuota(root.path()), 0.25);
  EXPECT_EQ(UsableCpus(root.path()), 1);
}

TEST(CpuCountTest, ACgroupV1ContainerSeesItsQuotaAtTheTopOfTheMount) {
  const ScratchFolder root;
  root.Write("proc/self/cgroup",
             "5:cpuset:/\n4:cpu,cpuacct:/docker/abc\n0::/\n");
  root.Write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  root.Write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(CgroupCpuQuota(root.path()), std::nullopt);
  const int in_mask = UsableCpus(root.path());
  root.Write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "1000000000\n");
  EXPECT_EQ(CgroupCpuQuota(root.path()), 10000);
  EXPECT_EQ(UsableCpus(root.path()), in_mask);
}

}  // namespace
}  // namespace isokex::test
