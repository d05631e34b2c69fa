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
  const auto directory = WithSecondCaller(
      R"("name": "b", "certificates": ["B.test", "spiffe://test/b"],
      "formerNames": [""], "operations": ["generate-key-pair", "Decapsulate"], "suites": ["x-wing"], "weight": 2)");
  ASSERT_THAT(directory, Succeeds());
  const Caller& caller = *directory->callers()[1];
  EXPECT_THAT(caller.operations, ElementsAre("GenerateKeyPair", "Decapsulate"));
  EXPECT_THAT(caller.former_names, ElementsAre(""));
  EXPECT_EQ(caller.weight, 2);
  EXPECT_TRUE(caller.May("Decapsulate", Suite::kXWing));
  EXPECT_FALSE(caller.May("Decrypt", Suite::kXWing));
  EXPECT_FALSE(caller.May("Decapsulate", Suite::kSikeP434));
  EXPECT_TRUE(directory->callers()[0]->May("Decrypt", Suite::kX25519));

  using Names = std::vector<std::string_view>;
  EXPECT_EQ(directory->Match(Names{"b.TEST"}, {})->name, "b");
  EXPECT_EQ(
      directory->Match(Names{"b.test", "a.test"}, Names{"spiffe://test/b"})
          ->name,
      "a");
  EXPECT_EQ(
      directory->Match(Names{"spiffe://test/b"}, Names{"spiffe://test/B"}),
      nullptr);
}

TEST(PolicyTest, ReadsSubjectsRecipientsAndOwners) {
  const auto directory = WithSecondCaller(absl::StrCat(
      R"("name": "b", "subjects": [" repo:b/c:environment:Live tests "],
      "keys_of": ["c", "a"], "recipients": [" aB)",
      std::string(62, 'F'), R"("]}, {"name": "c")"));
  ASSERT_THAT(directory, Succeeds());
  const auto& caller = directory->callers()[1];
  EXPECT_THAT(caller->recipients, ElementsAre("ab" + std::string(62, 'f')));
  EXPECT_THAT(caller->keys_of,
              ElementsAre(::testing::FieldsAre("c", ::testing::IsEmpty()),
                          ::testing::FieldsAre("a", ElementsAre("old"))));
  EXPECT_EQ(directory->MatchSubject("repo:b/c:environment:Live tests"), caller);
  for (const char* other : {"repo:b/c:environment:live tests", "a.test", "b"}) {
    EXPECT_EQ(directory->MatchSubject(other), nullptr);
  }
}

TEST(PolicyTest, BoundsTheNamesUnderWhichAKeyIsTried) {
  std::string owners = R"("a")";
  for (int i = 1; i < 128; ++i) owners += R"(,"a")";
  const std::string fields = R"("name": "b", "keys_of": [)" + owners;
  EXPECT_THAT(WithSecondCaller(fields + "]"), Succeeds());
  EXPECT_THAT(WithSecondCaller(fields + R"(,"a"])"),
              FailsSaying("keys_of[128]: the callers up to here"));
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
           {absl::StrCat(kB, R"("suites": ["x-wing"], "suites": ["x25519"])"),
            "suites"},
           {absl::StrCat(kB, R"("weight": 0)"), "callers[1].weight"},
           {absl::StrCat(kB, R"("former_names": ["a"])"),
            "callers[1].former_names[0]: 'a' is already"},
           {absl::StrCat(kB, R"("former_names": ["old"])"),
            "callers[1].former_names[0]: 'old' is already"},
           {absl::StrCat(kB, R"("subjects": [""])"), "callers[1].subjects[0]"},
           {absl::StrCat(kB, R"("subjects": ["system:*"])"), "wildcards"},
           {absl::StrCat(
                kB, R"("subjects": ["s"]}, {"name": "c", "subjects": ["s"])"),
            "callers[2].subjects[0]: 's' is already"},
           {absl::StrCat(kB, R"("recipients": [")", std::string(63, 'a'),
                         "\"]"),
            "callers[1].recipients[0]"},
           {absl::StrCat(kB, R"("recipients": [")", std::string(64, 'g'),
                         "\"]"),
            "callers[1].recipients[0]"},
           {absl::StrCat(kB, R"("keys_of": ["a", "old"])"),
            "callers[1].keys_of[1]: 'old' is the name of no caller"},
           {absl::StrCat(kB, R"("keys_of": ["b"])"), "its own keys"},
           {R"("name": "old", "certificates": ["b.test"])", "callers[1].name"},
           {R"("name": "b", "certificates": ["A.test"])",
            "callers[1].certificates[0]"},
           {R"("name": "b", "certificates": ["*.test"])", "wildcards"},
           {R"("certificates": ["b.test"])", "callers[1].name"}}) {
    EXPECT_THAT(WithSecondCaller(fields), FailsSaying(place)) << fields;
  }
  EXPECT_THAT(ParsePolicyFile("\n"), FailsSaying(R"({"callers": []})"));
}

TEST(PolicyTest, AnEmptiedListAllowsNothing) {
  using Names = std::vector<std::string_view>;
  for (const char* file :
       {R"({"callers": []})", R"({"callers": null})", "{}"}) {
    const auto directory = ParsePolicyFile(file);
    ASSERT_THAT(directory, Succeeds()) << file;
    EXPECT_TRUE(directory->empty());
  }
  for (const std::string_view nothing : {"[]", "null"}) {
    const auto with = [&](std::string_view fields) {
      return WithSecondCaller(absl::StrCat(R"("name": "b", )", fields, nothing))
          .value();
    };
    for (const char* fields : {R"("certificates": ["b.test"], "operations": )",
                               R"("certificates": ["b.test"], "suites": )"}) {
      const CallerDirectory directory = with(fields);
      EXPECT_TRUE(directory.callers()[0]->May("Decrypt", Suite::kXWing));
      EXPECT_FALSE(directory.callers()[1]->May("Decrypt", Suite::kXWing));
    }
    EXPECT_EQ(with(R"("certificates": )").Match(Names{"b", "b.test"}, {}),
              nullptr);
    EXPECT_TRUE(with(R"("former_names": )")
                    .callers()[1]
                    ->May("Decrypt", Suite::kXWing));
  }
}

TEST(PolicyTest, AFileMayComeFromWindows) {
  EXPECT_THAT(ParsePolicyFile("\xEF\xBB\xBF{\"callers\":\r\n[{\"name\": \"a\", "
                              "\"certificates\": [\"a\"]}]}\r\n"),
              Succeeds());
  std::string utf16 = "\xFF\xFE";
  for (const char c : std::string_view(R"({"callers": [{"name": "a"}]})")) {
    utf16 += {c, '\0'};
  }
  EXPECT_THAT(ParsePolicyFile(utf16).value().Names(), ElementsAre("a"));
}

}  // namespace
}  // namespace isokex::test
