#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tests/e2e/support/client.h"
#include "tests/e2e/support/server_process.h"
#include "tests/service/support/certificates.h"
#include "tests/service/support/matchers.h"
#include "tests/service/support/operations.h"
#include "tests/service/support/scratch_folder.h"

namespace isokex::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kCount = "isokex_operation_duration_seconds_count";
constexpr const char* kTraceparent =
    "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";

std::vector<std::string> Lines(const std::string& text) {
  return absl::StrSplit(text, '\n', absl::SkipEmpty());
}

TEST(MetricsTest, EachOperationOfABatchIsCounted) {
  const ServerProcess server;
  Client client(server.address());
  v1::BatchRequest batch = Repeat(Generate(v1::SUITE_X_WING), 3);
  *batch.add_operations() = Encapsulate(v1::SUITE_X_WING, "short");
  *batch.add_operations() = Validate(v1::SUITE_X_WING, kNoRole, "short");
  ASSERT_THAT(client.Run(batch), Succeeds());
  ASSERT_THAT(client.Run(Generate(v1::SUITE_X_WING)), Succeeds());

  const MetricsPage page = server.Metrics();
  EXPECT_EQ(page.Sum(kCount), 6);
  EXPECT_EQ(page.Sum(kCount,
                     {"operation=GenerateKeyPair", "suite=X_WING", "code=OK"}),
            4);
  EXPECT_EQ(
      page.Sum(kCount, {"operation=Encapsulate", "code=INVALID_ARGUMENT"}), 1);
  EXPECT_EQ(page.Sum(kCount, {"operation=ValidatePublicKey", "code=OK"}), 1);
  EXPECT_EQ(page.Sum("isokex_refusals_total", {"reason=WRONG_LENGTH"}), 1);
  EXPECT_EQ(page.Sum("isokex_invalid_keys_total",
                     {"suite=X_WING", "reason=WRONG_LENGTH"}),
            2);
  EXPECT_EQ(page.Sum("isokex_batch_size_sum"), 5);
  EXPECT_EQ(page.Sum("isokex_queue_duration_seconds_count"), 4);
  EXPECT_EQ(page.Sum("isokex_compute_duration_seconds_count"), 4);
  EXPECT_GT(page.Sum("isokex_compute_duration_seconds_sum"), 0);
  EXPECT_LT(page.Sum("isokex_queue_duration_seconds_sum") +
                page.Sum("isokex_compute_duration_seconds_sum"),
            page.Sum("isokex_operation_duration_seconds_sum"));
  EXPECT_THAT(page.text(), HasSubstr("le=\"5e-05\""));
  EXPECT_THAT(page.text(), HasSubstr("le=\"10\""));
}

TEST(MetricsTest, CallersCannotMakeLabels) {
  const ServerProcess server;
  v1::BatchRequest batch;
  for (int number = 100; number < 600; ++number) {
    *batch.add_operations() = Generate(static_cast<v1::Suite>(number));
  }
  ASSERT_THAT(Client(server.address()).Run(batch), Succeeds());
  EXPECT_EQ(server.Metrics().Sum(kCount, {"suite=none"}), 500);
}

TEST(MetricsTest, LanesAreFullForABatchAndOffOnAScalarBackend) {
  for (const Backend backend : AvailableBackends()) {
    SCOPED_TRACE(BackendName(backend));
    const ServerProcess server(
        {"--workers=1", absl::StrCat("--backend=", BackendName(backend))});
    ASSERT_THAT(
        Client(server.address()).Run(Repeat(Generate(v1::SUITE_SIKE_P434), 16)),
        Succeeds());
    const double in_lanes = backend >= Backend::kAvx2 ? 16 : 0;
    const MetricsPage page = server.Metrics();
    EXPECT_EQ(page.Sum("isokex_lanes_used_total"), in_lanes);
    EXPECT_EQ(page.Sum("isokex_lanes_offered_total"), in_lanes);
    EXPECT_EQ(page.Sum("isokex_scalar_operations_total"), 16 - in_lanes);
  }
}

TEST(ManualTest, NamesEveryMetricAndFlag) {
  const ScratchFolder folder;
  const Identity authority = MakeAuthority({"authority"});
  const Identity identity =
      Issue(authority, {"both", "IP:127.0.0.1,DNS:a.test"});
  const ServerProcess server(
      {"--tls_cert=" + folder.Write("cert", identity.certificate),
       "--tls_key=" + folder.Write("key", identity.key),
       "--tls_client_ca=" + folder.Write("ca", authority.certificate),
       "--keyring=" + folder.Write("keyring", KeyringLine("a")),
       "--allowed_clients=a.test"});
  Client client(server.address(),
                {authority.certificate, identity.certificate, identity.key});
  ASSERT_THAT(client.Run(Generate(v1::SUITE_X_WING)), Succeeds());
  ASSERT_THAT(client.Run(Validate(v1::SUITE_X_WING, kNoRole, "")), Succeeds());

  std::vector<std::string> names;
  for (const std::string& line : Lines(server.Metrics().text())) {
    if (line.starts_with("# TYPE "))
      names.push_back(line.substr(7, line.rfind(' ') - 7));
  }
  const size_t metrics = names.size();
  EXPECT_GT(metrics, 30);
  for (const std::string& line : Lines(ServerProcess({"--help"}).Output())) {
    const size_t start = line.find_first_not_of(' ');
    // The text about a flag is indented further, and may start with another.
    if (start < 8 && line.compare(start, 2, "--") == 0) {
      names.push_back(
          line.substr(start, line.find_first_of("= ,", start) - start));
    }
  }
  EXPECT_GT(names.size() - metrics, 20);
  const std::string manual = ReadWholeFile("docs/operations.md");
  for (const std::string& name : names) {
    EXPECT_TRUE(absl::StrContains(manual, "`" + name + "`")) << name;
  }
}

TEST(LogTest, JsonLinesCarryTheCallersIdsEscapedAndCut) {
  const ServerProcess server({"--log_format=json"});
  const std::string id =
      R"(a","level":"error\n {} %v )" + std::string(1000, 'x');
  Client(server.address())
      .Run(Encapsulate(v1::SUITE_X_WING, "short"),
           {.headers = {{"traceparent", kTraceparent}, {"x-request-id", id}}});
  ASSERT_TRUE(server.EventuallyLogs("call failed"));

  nlohmann::json last;
  for (const std::string& line : Lines(server.Output())) {
    const auto parsed = nlohmann::json::parse(line);
    if (parsed.contains("method")) last = parsed;
  }
  EXPECT_EQ(last["level"], "info");
  EXPECT_EQ(last["method"], "Encapsulate");
  EXPECT_EQ(last["suite"], "X_WING");
  EXPECT_EQ(last["reason"], "WRONG_LENGTH");
  EXPECT_EQ(last["traceparent"], kTraceparent);
  EXPECT_EQ(last["request_id"], id.substr(0, 128));
}

TEST(LogTest, TextLinesQuoteTheCallersIds) {
  const ServerProcess server({"--log_level=debug"});
  Client(server.address())
      .Run(Generate(v1::SUITE_X_WING),
           {.headers = {{"x-request-id", R"(a" b=\)"}}});
  EXPECT_TRUE(server.EventuallyLogs(R"(request_id="a\" b=\\")"));
}

TEST(LogTest, ControlCharactersAreEscaped) {
  const ScratchFolder folder;
  const std::string name = "key\n\x1b[2Jring";
  const ServerProcess server(
      {"--keyring=" + folder.Write(name, KeyringLine("a"))});
  folder.Write(name, "junk");
  EXPECT_TRUE(server.EventuallyLogs(R"(key\n\u001b[2Jring)"));
}

TEST(LogTest, AFloodOfBadRequestsIsThrottled) {
  const absl::Time start = absl::Now();
  const ServerProcess server;
  Client client(server.address());
  constexpr int kCalls = 2000;
  for (int i = 0; i < kCalls; ++i) client.Run(Generate(v1::SUITE_UNSPECIFIED));
  const double logged =
      kCalls - server.Metrics().Sum("isokex_log_lines_suppressed_total");
  EXPECT_LE(logged, 20 + (5 * absl::ToDoubleSeconds(absl::Now() - start)));
  EXPECT_TRUE(Eventually([&] {
    return std::ranges::count_if(
               Lines(server.Output()), [](const std::string& line) {
                 return absl::StrContains(line, "call failed");
               }) == logged;
  }));
}

TEST(LogTest, AFloodOfBadRequestsDoesNotHideAnOverload) {
  const ServerProcess server({"--workers=1", "--backend=portable"});
  Client client(server.address());
  const auto large =
      client.Start(Repeat(Generate(v1::SUITE_SIKE_P751_COMPRESSED), 1024));
  ASSERT_TRUE(server.EventuallyCounts(1, "isokex_batch_size_count"));
  for (int i = 0; i < 100; ++i) client.Run(Generate(v1::SUITE_UNSPECIFIED));
  EXPECT_THAT(client.Run(Repeat(Generate(v1::SUITE_X_WING), 1)),
              IsRefused(Reason::kOverloaded));
  EXPECT_TRUE(server.EventuallyLogs("OVERLOADED"));
}

TEST(LogTest, NoKeyOrSecretReachesALogAnErrorOrAMetric) {
  constexpr v1::Suite kSuite = v1::SUITE_X_WING;
  const ScratchFolder folder;
  const ServerProcess server(
      {"--log_level=debug",
       "--keyring=" + folder.Write("keyring", KeyringLine("q"))});
  Client client(server.address());
  const auto pair = client.Run(Generate(kSuite)).generate_key_pair();
  const std::string& raw = pair.private_key().raw();
  const auto sent =
      client.Run(Encapsulate(kSuite, pair.public_key())).encapsulate();
  ASSERT_THAT(client.Run(Seal(kSuite, kNoRole, pair.private_key())),
              Succeeds());

  std::string seen;
  for (const v1::Operation& bad :
       {Derive(kSuite, kNoRole, Raw(raw + "x")),
        Derive(kSuite, kNoRole, Sealed(raw)),
        Decapsulate(kSuite, pair.private_key(), raw),
        Encapsulate(kSuite, pair.public_key() + "x")}) {
    const v1::Result result = client.Run(bad);
    ASSERT_TRUE(result.has_failure());
    seen += result.failure().message();
  }
  // A key in the wrong column of a keyring.
  const std::string sealing_key(32, 'q');
  folder.Write("keyring", absl::Base64Escape(sealing_key) + " q\n");
  ASSERT_TRUE(server.EventuallyLogs("reload failed"));
  seen += server.Output() + server.Metrics().text();

  for (const std::string& secret :
       {raw, pair.public_key(), sent.shared_secret(), sealing_key}) {
    const std::string start = secret.substr(0, 9);
    for (const std::string& spelling :
         {start, absl::BytesToHexString(start), absl::Base64Escape(start),
          absl::CEscape(start)}) {
      EXPECT_THAT(seen, Not(HasSubstr(spelling)));
    }
  }
}

}  // namespace
}  // namespace isokex::test
