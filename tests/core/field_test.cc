// The field arithmetic of SIDH's primes, on every back end.

#include "core/sidh/primes/p434.h"
#include "core/sidh/primes/p503.h"
#include "core/sidh/primes/p610.h"
#include "core/sidh/primes/p751.h"
#include "gtest/gtest.h"
#include "tests/core/support/field_checks.h"

namespace isokex {
namespace {

using sidh::P434, sidh::P503, sidh::P610, sidh::P751;

using Backends = testing::Types<
#ifdef __x86_64__
    OnAdx<P434>, OnAdx<P503>, OnAdx<P610>, OnAdx<P751>, OnAvx2<P434>,
    OnAvx2<P503>, OnAvx2<P610>, OnAvx2<P751>, OnAvx512F<P434>, OnAvx512F<P503>,
    OnAvx512F<P610>, OnAvx512F<P751>, OnIfma<P434>, OnIfma<P503>, OnIfma<P610>,
    OnIfma<P751>, OnPacked<P434>, OnPacked<P503>, OnPacked<P610>,
    OnPacked<P751>, OnTwin<P434>, OnTwin<P503>, OnTwin<P610>, OnTwin<P751>,
#else
    OnArm64<P434>, OnArm64<P503>, OnArm64<P610>, OnArm64<P751>,
#endif
    On<Portable<P434>>, On<Portable<P503>>, On<Portable<P610>>,
    On<Portable<P751>>, On<EmulatedIfma<P434>>, On<EmulatedIfma<P610>>,
    On<EmulatedPacked<P434>>, On<EmulatedPacked<P610>>,
    On<EmulatedPacked<P434>::Twin>, On<EmulatedPacked<P610>::Twin>>;
TYPED_TEST_SUITE(FieldTest, Backends);

TYPED_TEST(FieldTest, AgreesWithOpenSsl) { this->CheckField(800); }

}  // namespace
}  // namespace isokex
