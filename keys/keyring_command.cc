#include "keys/keyring_command.h"

#include "absl/status/status_macros.h"
#include "base/errors.h"
#include "base/files/text_file.h"

namespace isokex {

absl::StatusOr<std::shared_ptr<KeyringCommand>> KeyringCommand::Open(
    const std::string& command, Polling polling,
    std::chrono::milliseconds interval) {
  ABSL_ASSIGN_OR_RETURN(OtherProgram program, OtherProgram::Parse(command));
  std::shared_ptr<KeyringCommand> source(
      new KeyringCommand(std::move(program), polling, interval));
  ABSL_RETURN_IF_ERROR(source->Refresh());
  return source;
}

std::shared_ptr<const Keyring> KeyringCommand::Current() {
  if (polling_ == Polling::kOnUse) {
    // Other threads wait too, since the old keyring may lack a revocation.
    const std::scoped_lock lock(mutex_);
    if (std::chrono::steady_clock::now() - ran_ >= interval_)
      RunAndHold().IgnoreError();
  }
  return held_.Current();
}

absl::Status KeyringCommand::Refresh() {
  const std::scoped_lock lock(mutex_);
  return RunAndHold();
}

absl::Status KeyringCommand::RunAndHold() {
  const absl::StatusOr<SecretBytes> output =
      program_.Output(kMaxFileBytes, kTimeLimit, cancelled_);
  ran_ = std::chrono::steady_clock::now();
  ABSL_RETURN_IF_ERROR(output.status());
  absl::StatusOr<Keyring> keyring = Keyring::Parse(AsString(*output));
  ABSL_RETURN_IF_ERROR(About("its output is no keyring", keyring.status()));
  held_.Set(*std::move(keyring));
  return absl::OkStatus();
}

}  // namespace isokex
