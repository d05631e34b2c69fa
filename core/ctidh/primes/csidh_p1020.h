// This file defines the prime of 1020 bits, and its key space of 2^256.

#ifndef ISOKEX_CORE_CTIDH_PRIMES_CSIDH_P1020_H_
#define ISOKEX_CORE_CTIDH_PRIMES_CSIDH_P1020_H_

#include "core/ctidh/parameter_set.h"
#include "core/ctidh/prime.h"
#include "core/ctidh/primes/csidh_p1020_adx.h"

namespace isokex::ctidh {

struct P1020 : CsidhPrime<FirstDegrees<130>(983)> {};

inline constexpr Batch kBatchesOf1024[] = {
    {2, 2}, {3, 4}, {5, 5},  {4, 5}, {6, 6},  {6, 6}, {6, 6}, {6, 6},
    {6, 6}, {7, 6}, {7, 6},  {7, 6}, {6, 6},  {7, 6}, {7, 6}, {5, 5},
    {6, 5}, {5, 3}, {10, 6}, {3, 2}, {10, 6}, {5, 2}, {1, 0}};

inline constexpr ParameterSet kCtidh1024 = {
    .prime_name = "CSIDH's p1020",
    .p = PrimeOf(P1020::kDegrees),
    .degrees = P1020::kDegrees,
    .batches = kBatchesOf1024,
    .select = SelectOnPrime<P1020>,
    .known_answer = 0xed5df67ae7926083,
    .action_micros = 90000,
    .security_note =
        "No classical attack is known (about 128 bits), but no standard covers "
        "it and its quantum strength is disputed: probably below NIST's level "
        "1."};

}  // namespace isokex::ctidh

#endif  // ISOKEX_CORE_CTIDH_PRIMES_CSIDH_P1020_H_
