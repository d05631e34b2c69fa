// The field arithmetic of CTIDH's primes, on the back ends that are its own.

#include "core/ctidh/primes/csidh_p1020.h"
#include "core/ctidh/primes/csidh_p2047.h"
#include "core/ctidh/primes/csidh_p511.h"
#include "gtest/gtest.h"
#include "tests/core/support/emulated_instructions.h"
#include "tests/core/support/field_checks.h"

namespace isokex {
namespace {

using ctidh::P511, ctidh::P1020, ctidh::P2047;

template <class P>
#ifdef __x86_64__
using OnStrips = On<StripAdx<P>, Backend::kAdx>;
#else
using OnStrips = On<StripArm64<P>, Backend::kArm64>;
#endif
template <class P>
using OnTiles = On<TiledIfma<P>, Backend::kAvx512Ifma>;

using Backends = testing::Types<
    OnStrips<P511>, OnStrips<P1020>, OnStrips<P2047>,
#ifdef __x86_64__
    OnAvx2<P511>, OnAvx2<P1020>, OnAvx2<P2047>, OnAvx512F<P511>,
    OnAvx512F<P1020>, OnAvx512F<P2047>, OnPacked<P511>, OnPacked<P1020>,
    OnPacked<P2047>, OnTiles<P511>, OnTiles<P1020>, OnTiles<P2047>,
#endif
    On<EmulatedPacked<P511>>, On<TiledBackend<P511, EmulatedInstructions>>>;
TYPED_TEST_SUITE(FieldTest, Backends);

TYPED_TEST(FieldTest, AgreesWithOpenSsl) { this->CheckField(192); }

}  // namespace
}  // namespace isokex
