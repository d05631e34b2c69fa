#include "cli/age/plugin.h"

#include <iostream>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "base/errors.h"
#include "cli/age/identity.h"
#include "cli/age/stanza.h"
#include "cli/output/output.h"
#include "cli/service/service.h"
#include "core/engine/length_checks.h"

namespace isokex::cli {
namespace {

// These are fixed by age's format (c2sp.org/age).
constexpr std::string_view kRecipientType = "mlkem768x25519";
constexpr std::string_view kHpkeInfo = "age-encryption.org/mlkem768x25519";
constexpr size_t kFileKeyBytes = 16;

// A recipient's stanza comes as "recipient-stanza FILE TYPE ARGUMENT...".
constexpr size_t kFileWord = 1;
constexpr size_t kTypeWord = 2;

// All that age says before it listens.
struct Question {
  std::vector<std::string> identities;
  std::map<std::string, std::vector<Stanza>> files;  // The key is age's index.
};

absl::StatusOr<Question> ReadQuestion() {
  Question question;
  while (true) {
    ABSL_ASSIGN_OR_RETURN(Stanza stanza, ReadStanza(std::cin));
    const std::vector<std::string>& words = stanza.words;
    if (words[0] == "done") return question;
    // The protocol wants any other command ignored.
    if (words[0] == "add-identity" && words.size() == 2) {
      question.identities.push_back(words[1]);
    } else if (words[0] == "recipient-stanza" && words.size() > kTypeWord) {
      std::vector<Stanza>& file = question.files[words[kFileWord]];
      file.push_back(std::move(stanza));
    }
  }
}

// Sends a command, and waits until age has taken it.
absl::Status Tell(std::string_view words, std::string_view body) {
  WriteStanza(std::cout, words, body);
  return ReadStanza(std::cin).status();
}

// age prints the words as they are, and part of them may be a server's.
absl::Status TellFailure(std::string_view subject,
                         const absl::Status& failure) {
  const Reason reason = ReasonOf(failure);
  return Tell(absl::StrCat("error ", subject),
              Printable(reason == Reason::kUnspecified
                            ? failure.message()
                            : About(ReasonName(reason), failure).message()));
}

// Returns the HPKE message that an X-Wing recipient's stanza stands for.
std::optional<std::string> MessageIn(const Stanza& stanza) {
  if (stanza.words.size() != kTypeWord + 2) return std::nullopt;
  const SuiteInfo& suite = *FindSuite(Suite::kXWing);
  std::optional<std::string> message = FromAgeBase64(stanza.words.back());
  if (!message || message->size() != suite.ciphertext_bytes)
    return std::nullopt;
  *message += stanza.body;
  if (message->size() != EncryptionOverhead(suite) + kFileKeyBytes)
    return std::nullopt;
  return message;
}

// Returns nothing if none of the messages is for this identity's key.
absl::StatusOr<std::optional<SecretBytes>> OpenFileKey(
    std::string_view identity_line, std::span<const std::string> messages) {
  ABSL_ASSIGN_OR_RETURN(const AgeIdentity identity,
                        ReadAgeIdentity(identity_line));
  ABSL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service,
                        OpenService(identity.arguments));
  v1::Operation operation;
  v1::DecryptRequest& request = *operation.mutable_decrypt();
  request.set_suite(v1::SUITE_X_WING);
  request.mutable_private_key()->set_sealed(identity.sealed_key);
  request.set_info(kHpkeInfo);
  request.set_aead(v1::AEAD_CHACHA20_POLY1305);
  // A stanza does not say whom it is for, so each is tried.
  for (const std::string& message : messages) {
    request.set_ciphertext(message);
    absl::StatusOr<v1::Result> result = service->Run(operation);
    if (ReasonOf(result.status()) == Reason::kDecryptionFailed) continue;
    ABSL_RETURN_IF_ERROR(result.status());
    std::string& opened = *result->mutable_decrypt()->mutable_plaintext();
    SecretBytes file_key(opened.begin(), opened.end());
    Wipe(opened.data(), opened.size());
    return file_key;
  }
  return std::nullopt;
}

// Saying nothing of a file lets age go on to its other identities.
absl::Status AnswerFile(std::span<const std::string> identities,
                        std::string_view index,
                        std::span<const Stanza> stanzas) {
  std::vector<std::string> messages;
  for (size_t i = 0; i < stanzas.size(); ++i) {
    if (stanzas[i].words[kTypeWord] != kRecipientType) continue;
    std::optional<std::string> message = MessageIn(stanzas[i]);
    if (!message) {
      return TellFailure(absl::StrCat("stanza ", index, " ", i),
                         BadInput("the file's header is damaged"));
    }
    messages.push_back(*std::move(message));
  }
  for (size_t i = 0; i < identities.size() && !messages.empty(); ++i) {
    const auto file_key = OpenFileKey(identities[i], messages);
    if (!file_key.ok()) {
      ABSL_RETURN_IF_ERROR(
          TellFailure(absl::StrCat("identity ", i), file_key.status()));
    } else if (file_key->has_value()) {
      return Tell(absl::StrCat("file-key ", index), AsString(**file_key));
    }
  }
  return absl::OkStatus();
}

}  // namespace

Outcome RunAgePlugin(std::string_view protocol) {
  const bool encrypts = protocol == "recipient-v1";
  if (!encrypts && protocol != "identity-v1")
    return BadInput("age-plugin-isokex speaks only age's identity-v1");
  ABSL_ASSIGN_OR_RETURN(const Question question, ReadQuestion());
  if (encrypts) {
    ABSL_RETURN_IF_ERROR(TellFailure(
        "identity 0",
        BadInput("an identity of isokex only decrypts; encrypt with 'age -R' "
                 "to what 'isokex convert KEY.pub --format age' prints")));
  }
  for (const auto& [index, stanzas] : question.files)
    ABSL_RETURN_IF_ERROR(AnswerFile(question.identities, index, stanzas));
  WriteStanza(std::cout, "done");
  return Exit::kOk;
}

}  // namespace isokex::cli
