load(":primes.bzl", "ctidh_primes")

package(default_visibility = ["//core:above_ctidh"])

# The arguments of FirstDegrees in each prime's header.
ctidh_primes(
    name = "primes",
    primes = {
        "p1020": dict(
            count = 130,
            last = 983,
        ),
        "p2047": dict(
            count = 231,
            last = 3413,
            left_out = 5,
        ),
        "p511": dict(
            count = 74,
            last = 587,
        ),
    },
)
