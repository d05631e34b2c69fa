// This file defines the prime of 511 bits, and its key spaces of 2^220 and
// 2^256.

#ifndef ISOKEX_CORE_CTIDH_PRIMES_CSIDH_P511_H_
#define ISOKEX_CORE_CTIDH_PRIMES_CSIDH_P511_H_

#include "core/ctidh/parameter_set.h"
#include "core/ctidh/prime.h"
#include "core/ctidh/primes/csidh_p511_adx.h"

namespace isokex::ctidh {

struct P511 : CsidhPrime<FirstDegrees<74>(587)> {};

inline constexpr Batch kBatchesOf511[] = {
    {2, 6},  {3, 9},  {4, 11}, {4, 11}, {5, 12}, {5, 12}, {5, 12}, {5, 12},
    {5, 12}, {7, 12}, {7, 12}, {8, 12}, {7, 8},  {6, 6},  {1, 1}};

inline constexpr ParameterSet kCtidh511 = {
    .prime_name = "CSIDH's p511",
    .p = PrimeOf(P511::kDegrees),
    .degrees = P511::kDegrees,
    .batches = kBatchesOf511,
    .select = SelectOnPrime<P511>,
    .known_answer = 0xf9aaf589f6c1e69a,
    .action_micros = 20000,
    .security_note =
        "No classical attack is known (about 110 bits), but no standard covers "
        "it and its quantum strength is disputed: far below NIST's level 1."};

inline constexpr Batch kBatchesOf512[] = {
    {2, 10}, {3, 14}, {4, 16}, {4, 17}, {5, 17}, {5, 17}, {6, 18},
    {7, 18}, {7, 18}, {8, 18}, {8, 18}, {6, 13}, {8, 13}, {1, 1}};

inline constexpr ParameterSet kCtidh512 = {
    .prime_name = "CSIDH's p511",
    .p = PrimeOf(P511::kDegrees),
    .degrees = P511::kDegrees,
    .batches = kBatchesOf512,
    .select = SelectOnPrime<P511>,
    .known_answer = 0xf9aaf589f6c1e69a,
    .action_micros = 28000,
    .security_note =
        "No classical attack is known (about 128 bits), but no standard covers "
        "it and its quantum strength is disputed: below NIST's level 1 by the "
        "main estimates."};

}  // namespace isokex::ctidh

#endif  // ISOKEX_CORE_CTIDH_PRIMES_CSIDH_P511_H_
