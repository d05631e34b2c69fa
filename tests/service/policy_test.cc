#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "service/policy/policy_file.h"
#include "tests/service/support/matchers.h"

namespace isokex::test {
namespace {

using ::testing::ElementsAre;

// With a first caller that is sound.
absl::StatusOr<CallerDirectory> WithSecondCaller(std::string_view fields) {
  return ParsePolicyFile(absl::StrCat(
      R"({"callers": [{"name": "a", "certificates": ["a.test"], "former_names": ["old"]}, {)",
      fields, "}]}"));
}

TEST(PolicyTest, ReadsEveryFieldInAnySpelling) {
  const auto policy = WithSecondCaller(
      R"("name": "b", "certificates": ["B.test", "spiffe://test/b"],
      "formerNames": [""], "operations": ["generate-key-pair", "Decapsulate"], "suites": ["x-wing"], "weight": 2)");
  ASSERT_THAT(policy, Succeeds());
  const Caller& caller = *policy->callers()[1];
  EXPECT_THAT(caller.operations, ElementsAre("GenerateKeyPair", "Decapsulate"));
  EXPECT_THAT(caller.former_names, ElementsAre(""));
  EXPECT_EQ(caller.weight, 2);
  EXPECT_TRUE(caller.May("Decapsulate", Suite::kXWing));
  EXPECT_FALSE(caller.May("Decrypt", Suite::kXWing));
  EXPECT_FALSE(caller.May("Decapsulate", Suite::kSikeP434));
  EXPECT_TRUE(policy->callers()[0]->May("Decrypt", Suite::kX25519));

  using Names = std::vector<std::string_view>;
  EXPECT_EQ(policy->Match(Names{"b.TEST"}, {})->name, "b");
  EXPECT_EQ(
      policy->Match(Names{"b.test", "a.test"}, Names{"spiffe://test/b"})->name,
      "a");
  EXPECT_EQ(policy->Match(Names{"spiffe://test/b"}, Names{"spiffe://test/B"}),
            nullptr);
}

TEST(PolicyTest, AnErrorNamesItsPlace) {
  constexpr std::string_view kB =
      R"("name": "b", "certificates": ["b.test"], )";
  for (const auto& [fields, place] :
       std::vector<std::pair<std::string, std::string>>{
           {absl::StrCat(kB, R"("operation": ["Decrypt"])"), "operation"},
           {absl::StrCat(kB, R"("operations": ["Decrypt", "Decrpyt"])"),
            "callers[1].operations[1]"},
           {absl::StrCat(kB, R"("suites": ["y-wing"])"),
            "callers[1].suites[0]"},
           {absl::StrCat(kB, R"("suites": [])"), "callers[1].suites: is empty"},
           {absl::StrCat(kB, R"("operations": null)"),
            "callers[1].operations: is null"},
           {absl::StrCat(kB, R"("suites": ["x-wing"], "suites": ["x25519"])"),
            "suites"},
           {absl::StrCat(kB, R"("weight": 0)"), "callers[1].weight"},
           {absl::StrCat(kB, R"("former_names": ["a"])"),
            "callers[1].former_names[0]: 'a' is already"},
           {absl::StrCat(kB, R"("former_names": ["old"])"),
            "callers[1].former_names[0]: 'old' is already"},
           {R"("name": "old", "certificates": ["b.test"])", "callers[1].name"},
           {R"("name": "b", "certificates": ["A.test"])",
            "callers[1].certificates[0]"},
           {R"("name": "b", "certificates": ["*.test"])", "wildcards"},
           {R"("name": "b")", "callers[1].certificates"}}) {
    EXPECT_THAT(WithSecondCaller(fields), FailsSaying(place)) << fields;
  }
  EXPECT_THAT(ParsePolicyFile("{}"), FailsSaying("callers"));
}

TEST(PolicyTest, AFileMayComeFromWindows) {
  EXPECT_THAT(ParsePolicyFile("\xEF\xBB\xBF{\"callers\":\r\n[{\"name\": \"a\", "
                              "\"certificates\": [\"a\"]}]}\r\n"),
              Succeeds());
  EXPECT_THAT(ParsePolicyFile(std::string("\xFF\xFE{\0}\0", 6)),
              FailsSaying("UTF-16"));
}

}  // namespace
}  // namespace isokex::test
