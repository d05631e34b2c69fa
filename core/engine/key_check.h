// This is the core's part of SealPrivateKey. A sealed key can no longer be
// looked at, so it must first pass every check that using it would make.

#ifndef ISOKEX_CORE_ENGINE_KEY_CHECK_H_
#define ISOKEX_CORE_ENGINE_KEY_CHECK_H_

#include "core/engine/implementation.h"
#include "core/scheme/pass.h"
#include "core/scheme/scheme.h"

namespace isokex {

inline constexpr Implementation kCheckAndReturnKey = {
    [](const Scheme& /*scheme*/) { return true; },
    [](const Scheme& scheme, const Pass& pass) {
      if (scheme.DerivingChecksKey()) scheme.DerivePublicKey(pass);
      pass.ForEach([](const PassCall& call) {
        const ByteView key = call.request.private_key;
        call.response = {.private_key = {key.begin(), key.end()}};
      });
    },
    [](const Scheme& scheme) { return scheme.DerivingChecksKey(); }};

}  // namespace isokex

#endif  // ISOKEX_CORE_ENGINE_KEY_CHECK_H_
