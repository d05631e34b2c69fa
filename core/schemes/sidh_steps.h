// The steps that SIDH, BigMont and SIKE share, each over a whole pass.

#ifndef ISOKEX_CORE_SCHEMES_SIDH_STEPS_H_
#define ISOKEX_CORE_SCHEMES_SIDH_STEPS_H_

#include <cstddef>
#include <functional>

#include "core/schemes/arithmetic.h"
#include "core/schemes/scheme.h"

namespace isokex {

// own.secret -> own.key, which is then public.
void MakeOwnKeys(const Pass& pass, int ell, bool compressed,
                 Scale scale = Scale::kFirstUnitIsOne,
                 const std::function<bool(const PassJob&)>& wanted = nullptr);

// Leaves the verdict on this lane's key in its fault.
void CheckKeys(const Pass& pass, Lane PassJob::* lane, int owner,
               Checks checks);

// The request's public key, less `tail` bytes -> peer.key. Fails the jobs whose
// key is refused.
void AdmitPeerKeys(const Pass& pass, int owner, size_t tail = 0);

// own.secret and peer.key -> peer.value, the j-invariant.
void AgreeWithPeers(const Pass& pass, int ell);

// peer.key -> the response's j_invariant.
void ReportJInvariants(const Pass& pass);

SecretBytes SecretFp2(const ParameterSet& set, const Fp2Words& value);

}  // namespace isokex

#endif  // ISOKEX_CORE_SCHEMES_SIDH_STEPS_H_
