load(":primes.bzl", "sidh_primes")

package(default_visibility = ["//core:above_sidh"])

# The table of primes. Each has a header of its name, with the type of its name in capitals.
#
# The sanitizers need not see all, since they share their code: p610 has an odd e2, and p751 the
# parameters of 2016.
sidh_primes(
    name = "primes",
    primes = {
        "p434": dict(
            e2 = 216,
            e3 = 137,
            sanitized = True,
        ),
        "p503": dict(
            e2 = 250,
            e3 = 159,
        ),
        "p610": dict(
            e2 = 305,
            e3 = 192,
            sanitized = True,
        ),
        "p751": dict(
            e2 = 372,
            e3 = 239,
            parts = [
                "SikeParts",
                "PartsOf2016",
            ],
            sanitized = True,
        ),
    },
)
