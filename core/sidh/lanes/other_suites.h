// This file finds plain keys that another edition of the same prime has made.
// They pass every other check, and would give a wrong secret.
//
// A key is recognised by the other edition's KeyPairing. It need not have its
// own edition's, since decompression scales a key's points and with them the
// pairing. A full pairing would cost several validations, so those of the
// points' small multiples go first, and clear nearly every key.

#ifndef ISOKEX_CORE_SIDH_LANES_OTHER_SUITES_H_
#define ISOKEX_CORE_SIDH_LANES_OTHER_SUITES_H_

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "core/field/mask.h"
#include "core/sidh/isogeny/points.h"
#include "core/sidh/lanes/weil_pairing.h"
#include "core/sidh/parameter_set.h"

namespace isokex::sidh {

// The filters pair points of order ell to these powers. The first is raised
// where it would not tell a prime's editions apart. The second spares most of
// the decompressed keys that pass the first by chance.
constexpr int FirstFilterExponent(int ell) { return ell == 2 ? 7 : 3; }
constexpr int SecondFilterExponent(int ell) { return ell == 2 ? 13 : 7; }

// It serves the keys of one parameter set whose points have order ell^e.
template <class B>
class OtherSuites {
 public:
  using Found = PerLane<B, const KeyPairing*>;

  OtherSuites(const ParameterSet& set, int ell)
      : ell_(ell),
        exponents_{FirstFilterExponent(ell), SecondFilterExponent(ell),
                   set.Exponent(ell)} {
    Traces own;
    for (const KeyPairing& pairing : set.key_pairings) {
      if (pairing.ell != ell) continue;
      if (pairing.edition_suffix == set.edition.suffix) {
        own = TracesOf(pairing);
      } else {
        others_.push_back({&pairing, TracesOf(pairing)});
      }
    }
    if (own.empty()) others_.clear();
    for (const Other& other : others_) {
      int& first = exponents_[0];
      while (first < exponents_[1] &&
             Equal(Fp<B>::Broadcast(own[first]),
                   Fp<B>::Broadcast(other.traces[first]))
                 .Any())
        ++first;
    }
  }

  // Examines the `wanted` lanes, whose points must be a basis. `low` holds the
  // last multiples [ell^i]P and [ell^i]Q below their order, at least as many as
  // the second filter's exponent.
  Found FindVartime(const Fp2<B>& a, const XTriple<B>& key,
                    const std::array<std::span<const Point<B>>, 2>& low,
                    Mask<B> wanted) const {
    Found found{};
    if (others_.empty()) return found;
    for (const int exponent : exponents_) {
      if (!wanted.Any()) break;
      const auto point = [&](int i) {
        return exponent == exponents_.back() ? Point<B>::FromAffine(key[i])
                                             : low[i].last(exponent).front();
      };
      const auto trace = WeilTrace(a, point(0), point(1), ell_, exponent);
      found = {};
      for (const Other& other : others_) {
        const Mask<B> same =
            wanted &
            Equal(trace.x, Fp<B>::Broadcast(other.traces[exponent]) * trace.z);
        for (int lane = 0; lane < B::kLanes; ++lane) {
          if (same[lane]) found[lane] = other.pairing;
        }
      }
      wanted = Mask<B>::From([&](int lane) { return found[lane] != nullptr; });
    }
    return found;
  }

 private:
  // Entry i is the WeilTrace of an honest key's multiples of order ell^i.
  using Traces = std::vector<typename B::Stored>;

  struct Other {
    const KeyPairing* pairing;
    Traces traces;
  };

  Traces TracesOf(const KeyPairing& pairing) const {
    Traces traces(exponents_.back() + 1);
    Fp<B> trace = Constant<B>(Resize<B::Prime::kWords>(pairing.trace));
    const Fp<B> ell = Constant<B>({static_cast<uint64_t>(ell_)});
    for (size_t i = traces.size(); i-- > 0;) {
      traces[i] = trace.Extract(0);
      // Squaring maps a trace t to t^2 - 2, and cubing to t (t^2 - 3).
      trace = (Square(trace) - ell) * (ell_ == 2 ? Fp<B>::One() : trace);
    }
    return traces;
  }

  int ell_;
  // These belong to the two filters, and to the full pairing.
  std::array<int, 3> exponents_;
  std::vector<Other> others_;
};

template <class B, int kEll>
struct OtherSuitesOf : OtherSuites<B> {
  explicit OtherSuitesOf(const ParameterSet& set) : OtherSuites<B>(set, kEll) {}
};

}  // namespace isokex::sidh

#endif  // ISOKEX_CORE_SIDH_LANES_OTHER_SUITES_H_
