// Tests what is particular to the C interface. tests/front_ends compares its
// answers with those of the server.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "library/c/isokex.h"
#include "tests/service/support/scratch_folder.h"

namespace isokex {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

std::string_view View(isokex_bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data), bytes.size};
}
isokex_bytes BytesOf(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

struct Answer : isokex_response {
  Answer() : isokex_response{} {}
  Answer(isokex_engine* engine, const isokex_request& request) {
    isokex_run(engine, &request, this);
  }
  Answer(const Answer&) = delete;
  ~Answer() { isokex_free_response(this); }

  std::string_view Reason() const { return isokex_reason_name(reason); }
};

isokex_request Generate(const char* suite, uint32_t flags = 0) {
  return {.operation = ISOKEX_GENERATE_KEY_PAIR,
          .suite = isokex_find_suite(suite),
          .flags = flags};
}

class CLibrary : public ::testing::Test {
 protected:
  ~CLibrary() override { isokex_close(engine_); }

  void Reopen(const isokex_options& options) {
    isokex_close(engine_);
    engine_ = isokex_open(&options, nullptr);
    ASSERT_NE(engine_, nullptr);
  }

  isokex_engine* engine_ = isokex_open(nullptr, nullptr);
  test::ScratchFolder folder_;
};

TEST_F(CLibrary, SaysWhyItCannotOpen) {
  Answer failure;
  const isokex_options options = {.backend = "abacus"};
  EXPECT_EQ(isokex_open(&options, &failure), nullptr);
  EXPECT_THAT(failure.message, HasSubstr("backend: must be one of auto, "));
  const std::string path = folder_.PathOf("missing");
  const isokex_options no_keyring = {.keyring = path.c_str()};
  EXPECT_EQ(isokex_open(&no_keyring, nullptr), nullptr);
}

TEST_F(CLibrary, GivesNoRawSecretToOneWhoForgotTheFlag) {
  const Answer pair(engine_, Generate("x-wing"));
  const isokex_request plain = {.operation = ISOKEX_ENCAPSULATE,
                                .suite = isokex_find_suite("x-wing"),
                                .public_key = pair.public_key};
  std::vector<isokex_request> requests(3, plain);
  requests[0].derive_length = 20;
  requests[1].derive_salt = BytesOf("salt");
  requests[2].derive_info = BytesOf("info");
  for (isokex_request& request : requests) {
    const Answer refused(engine_, request);
    EXPECT_EQ(refused.Reason(), "BAD_FIELD");
    EXPECT_THAT(refused.message, HasSubstr("ISOKEX_DERIVE"));
    EXPECT_EQ(refused.shared_secret.size, 0);
    request.flags = ISOKEX_DERIVE;
    EXPECT_EQ(Answer(engine_, request).shared_secret.size,
              request.derive_length != 0 ? 20 : 32);
  }
}

TEST_F(CLibrary, RefusesWhatOnlyCCanGetWrong) {
  isokex_request no_data = Generate("x-wing");
  no_data.info.size = 1;
  for (const isokex_request& request :
       {Generate("x-wing", 1U << 31), no_data, Generate("y-wing"),
        Generate("x-wing", ISOKEX_HKDF_SHA384 | ISOKEX_HKDF_SHA512),
        isokex_request{}, isokex_request{.operation = -1, .suite = 1}}) {
    EXPECT_EQ(Answer(engine_, request).Reason(), "BAD_FIELD");
  }
}

TEST_F(CLibrary, AnswersEachRequestOfALongBatchInItsPlace) {
  std::vector<isokex_request> requests(2100, Generate("x25519"));
  for (size_t i = 0; i < requests.size(); i += 7) requests[i].flags = 1U << 31;
  requests.back() = Generate("x-wing");
  std::vector<isokex_response> responses(requests.size());
  EXPECT_EQ(isokex_run_batch(engine_, requests.data(), responses.data(),
                             requests.size()),
            300);
  for (size_t i = 0; i < requests.size(); ++i) {
    const size_t size = i + 1 == requests.size() ? 1216 : 32;
    EXPECT_EQ(responses[i].public_key.size, i % 7 == 0 ? 0 : size) << i;
    isokex_free_response(&responses[i]);
  }
}

TEST_F(CLibrary, FollowsItsKeyring) {
  const std::string old_key = "old-id " + std::string(43, 'A') + "=\n";
  const std::string new_key = "new-id " + std::string(43, 'E') + "=\n";
  const std::string path = folder_.Write("keyring", old_key);
  Reopen({.keyring = path.c_str()});
  const isokex_request generate = Generate("x25519", ISOKEX_SEAL);
  const Answer before(engine_, generate);
  EXPECT_THAT(View(before.private_key), HasSubstr("old-id"));

  // The library looks at the file again after a quarter of a second.
  const auto replace = [&](std::string_view content) {
    folder_.Write("keyring", content);
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
  };
  replace(new_key);
  EXPECT_THAT(View(Answer(engine_, generate).private_key), HasSubstr("new-id"));
  EXPECT_EQ(Answer(engine_, {.operation = ISOKEX_DERIVE_PUBLIC_KEY,
                             .suite = generate.suite,
                             .flags = ISOKEX_KEY_IS_SEALED,
                             .private_key = before.private_key})
                .Reason(),
            "SEALING_KEY_UNAVAILABLE");
  replace("damaged");
  EXPECT_THAT(View(Answer(engine_, generate).private_key), HasSubstr("new-id"));
}

TEST_F(CLibrary, EachRequestOfABatchHasItsOwnRecipient) {
  const Answer from(engine_, Generate("x25519"));
  const Answer to(engine_, Generate("x-wing"));
  const int32_t x25519 = isokex_find_suite("x25519");
  const int32_t x_wing = isokex_find_suite("x-wing");
  const Answer sent(engine_, {.operation = ISOKEX_ENCRYPT,
                              .suite = x25519,
                              .public_key = from.public_key,
                              .plaintext = BytesOf("text")});
  const isokex_request move = {.operation = ISOKEX_REENCRYPT,
                               .suite = x25519,
                               .private_key = from.private_key,
                               .ciphertext = sent.ciphertext};
  EXPECT_THAT(Answer(engine_, move).message, HasSubstr("isokex_reencrypt"));

  const isokex_request requests[] = {move, Generate("x25519"), move};
  const isokex_recipient recipients[] = {
      {.new_suite = x_wing, .new_kdf = 2},
      {},
      {.new_suite = x_wing, .new_public_key = to.public_key}};
  isokex_response responses[3];
  EXPECT_EQ(isokex_reencrypt(engine_, requests, recipients, responses, 3), 1);
  EXPECT_THAT(responses[0].message, HasSubstr("new_kdf must be 0"));
  const Answer opened(engine_, {.operation = ISOKEX_DECRYPT,
                                .suite = x_wing,
                                .private_key = to.private_key,
                                .ciphertext = responses[2].ciphertext});
  EXPECT_EQ(View(opened.plaintext), "text");
  for (isokex_response& response : responses) isokex_free_response(&response);
}

TEST_F(CLibrary, TakesItsKeyringFromACommand) {
  Answer failure;
  EXPECT_EQ(isokex_open_with_keyring_command(nullptr, "false", &failure),
            nullptr);
  EXPECT_THAT(failure.message,
              HasSubstr("keyring_command: the program exited"));
  const std::string command = "echo printed-id " + std::string(43, 'A') + "=";
  isokex_close(engine_);
  engine_ = isokex_open_with_keyring_command(nullptr, command.c_str(), nullptr);
  ASSERT_NE(engine_, nullptr);
  const Answer pair(engine_, Generate("x25519", ISOKEX_SEAL));
  EXPECT_THAT(View(pair.private_key), HasSubstr("printed-id"));
}

TEST_F(CLibrary, SlicesGiveTheAnswerOfAWholeCall) {
  Reopen({.backend = "portable"});
  const isokex_request generate = Generate("ctidh-1024");
  Answer pair;
  isokex_job* job = nullptr;
  int slices = 1;
  while (isokex_run_slice(engine_, &generate, nullptr, &pair, 1, &job) != 0) {
    ++slices;
    // The thread is free for other work in between.
    EXPECT_EQ(Answer(engine_, Generate("x25519")).code, 0);
  }
  EXPECT_GT(slices, 1);
  EXPECT_EQ(job, nullptr);
  const Answer again(engine_, {.operation = ISOKEX_DERIVE_PUBLIC_KEY,
                               .suite = generate.suite,
                               .private_key = pair.private_key});
  EXPECT_EQ(again.public_key.size, 128);
  EXPECT_EQ(View(again.public_key), View(pair.public_key));
}

TEST_F(CLibrary, CancelsWithinAPassAndBetweenPasses) {
  Reopen({.backend = "portable"});
  for (const char* suite : {"ctidh-2048", "sike-p751"}) {
    const std::vector<isokex_request> requests(1100, Generate(suite));
    std::vector<isokex_response> responses(requests.size());
    isokex_job* job = nullptr;
    ASSERT_NE(isokex_run_slice(engine_, requests.data(), nullptr,
                               responses.data(), requests.size(), &job),
              0);
    isokex_cancel(&job);
    EXPECT_EQ(job, nullptr);
    isokex_cancel(&job);
    for (const size_t i : {100, 1099}) {
      EXPECT_EQ(responses[i].code, 1);
      EXPECT_EQ(responses[i].private_key.size, 0);
    }
    for (isokex_response& response : responses) isokex_free_response(&response);
  }
  EXPECT_EQ(Answer(engine_, Generate("x-wing")).code, 0);
}

// Gives the bytes of a string, and notes whether it ran on its maker's stack.
struct Stream {
  static size_t Read(void* context, uint8_t* out, size_t size) {
    Stream& stream = *static_cast<Stream*>(context);
    const auto* const frame =
        static_cast<const char*>(__builtin_frame_address(0));
    EXPECT_LT(std::abs(stream.makers_frame - frame), 256 << 10);
    const size_t count = stream.rest.copy(reinterpret_cast<char*>(out), size);
    stream.rest.remove_prefix(count);
    return count;
  }

  std::string_view rest;
  const char* makers_frame;
};

TEST_F(CLibrary, TakesAKeyFromAStreamOnTheCallersStack) {
  const std::string bytes = std::string(32, 'k') + "more";
  Stream stream = {bytes, static_cast<const char*>(__builtin_frame_address(0))};
  isokex_request request = Generate("x25519");
  Answer pair, cut_short, no_reader, other_operation;
  EXPECT_EQ(
      isokex_generate_from(engine_, &request, Stream::Read, &stream, &pair), 0);
  EXPECT_EQ(View(pair.private_key), std::string(32, 'k'));
  EXPECT_EQ(stream.rest, "more");

  EXPECT_EQ(isokex_generate_from(engine_, &request, Stream::Read, &stream,
                                 &cut_short),
            3);
  EXPECT_THAT(cut_short.message, HasSubstr("asked for 32 more bytes"));
  EXPECT_EQ(cut_short.private_key.size, 0);
  EXPECT_EQ(
      isokex_generate_from(engine_, &request, nullptr, nullptr, &no_reader), 3);

  stream.rest = bytes;
  request.operation = ISOKEX_ACCEPT_EXCHANGE;
  request.public_key = pair.public_key;
  isokex_generate_from(engine_, &request, Stream::Read, &stream,
                       &other_operation);
  EXPECT_EQ(other_operation.Reason(), "BAD_FIELD");
  EXPECT_EQ(stream.rest, bytes);
}

TEST_F(CLibrary, CancelsWhileItWaitsForAStream) {
  const isokex_request request = Generate("x-wing");
  Answer pair;
  isokex_job* job = nullptr;
  size_t size = 0;
  while (size == 0) {
    ASSERT_NE(
        isokex_generate_slice(engine_, &request, nullptr, &size, &pair, &job),
        0);
  }
  EXPECT_EQ(size, 32);
  isokex_cancel(&job);
  EXPECT_EQ(pair.code, 1);
  EXPECT_EQ(pair.private_key.size, 0);
}

TEST_F(CLibrary, DescribesAWalkInJson) {
  const std::string key = "\xff" + std::string(73, 0);
  const isokex_request request = {.suite = isokex_find_suite("ctidh-512"),
                                  .private_key = BytesOf(key)};
  Answer walk;
  ASSERT_EQ(isokex_trace(engine_, &request, &walk), 0);
  EXPECT_THAT(View(walk.plaintext),
              testing::AllOf(HasSubstr(R"("j_invariant_decimal":"1728")"),
                             HasSubstr(R"({"degree":3,)"),
                             HasSubstr(R"("on_twist":true)")));
}

TEST_F(CLibrary, WorksInAChildThatWasForkedBesideRunningCalls) {
  const std::string path =
      folder_.Write("keyring", "id " + std::string(43, 'A') + "=\n");
  Reopen({.keyring = path.c_str()});
  std::vector<std::jthread> threads;
  for (const char* suite : {"x25519", "x-wing", "sike-p503-compressed"}) {
    threads.emplace_back([this, suite](const std::stop_token& stop) {
      while (!stop.stop_requested())
        EXPECT_EQ(Answer(engine_, Generate(suite, ISOKEX_SEAL)).code, 0);
    });
  }
  for (int i = 0; i < 20; ++i) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(60);
      _exit(
          Answer(engine_, Generate("sike-p503-compressed", ISOKEX_SEAL)).code);
    }
    int status = -1;
    waitpid(child, &status, 0);
    ASSERT_EQ(status, 0);
  }
}

TEST_F(CLibrary, LoadsTheKeysThatItSaves) {
  isokex_request generate = Generate("sidh-p434");
  generate.role = ISOKEX_BOB;
  const Answer pair(engine_, generate);
  const std::string path = folder_.PathOf("my.key");
  const auto save = [&](const isokex_key_info& info, isokex_response* failure) {
    return isokex_save_key(path.c_str(), &info, pair.private_key.data,
                           pair.private_key.size, nullptr, failure);
  };
  Answer no_role;
  EXPECT_NE(save({.suite = generate.suite}, &no_role), 0);
  EXPECT_THAT(no_role.message, HasSubstr("role"));
  EXPECT_THAT(no_role.message, Not(HasSubstr("--")));
  EXPECT_NE(save({.suite = 99}, nullptr), 0);
  EXPECT_NE(save({generate.suite, 3}, nullptr), 0);
  EXPECT_NE(save({generate.suite, ISOKEX_BOB, 3}, nullptr), 0);
  ASSERT_EQ(save({generate.suite, ISOKEX_BOB}, nullptr), 0);
  EXPECT_NE(save({generate.suite, ISOKEX_BOB}, nullptr), 0);

  isokex_key_info info = {};
  Answer loaded;
  ASSERT_EQ(isokex_load_key(path.c_str(), &info, &loaded), 0);
  EXPECT_THAT(
      info, testing::FieldsAre(generate.suite, ISOKEX_BOB, ISOKEX_PRIVATE, 0));
  EXPECT_EQ(View(loaded.private_key), View(pair.private_key));
}

}  // namespace
}  // namespace isokex
