// This file defines the prime of 2047 bits, and its key space of 2^220.

#ifndef ISOKEX_CORE_CTIDH_PRIMES_CSIDH_P2047_H_
#define ISOKEX_CORE_CTIDH_PRIMES_CSIDH_P2047_H_

#include "core/ctidh/parameter_set.h"
#include "core/ctidh/prime.h"
#include "core/ctidh/primes/csidh_p2047_adx.h"

namespace isokex::ctidh {

struct P2047 : CsidhPrime<FirstDegrees<231>(3413, /*left_out=*/5)> {};

inline constexpr Batch kBatchesOf2048[] = {
    {9, 1},  {10, 3}, {8, 3},  {8, 3},  {7, 3},  {10, 3}, {12, 3}, {11, 3},
    {10, 3}, {15, 3}, {10, 3}, {9, 3},  {8, 3},  {6, 3},  {10, 3}, {13, 3},
    {10, 3}, {9, 3},  {12, 3}, {13, 3}, {10, 2}, {10, 0}, {10, 2}, {1, 0}};

inline constexpr ParameterSet kCtidh2048 = {
    .prime_name = "CSIDH's p2047",
    .p = PrimeOf(P2047::kDegrees),
    .degrees = P2047::kDegrees,
    .batches = kBatchesOf2048,
    .select = SelectOnPrime<P2047>,
    .known_answer = 0x9d748568b468ab6a,
    .action_micros = 330000,
    .security_note =
        "No classical attack is known (about 110 bits), but no standard covers "
        "it and its quantum strength is disputed: NIST's level 1 only by "
        "optimistic estimates."};

}  // namespace isokex::ctidh

#endif  // ISOKEX_CORE_CTIDH_PRIMES_CSIDH_P2047_H_
