"""Names the libraries that hold arm64 assembly."""

ARM64_ASSEMBLY = [
    "%s%s_arm64" % (package, bits)
    for package, lengths in {
        "//core/ctidh/primes:csidh_p": "511 1020 2047",
        "//core/sidh/primes:p": "434 503 610 751",
        "//tests/core/primes:p": "4 127 511 698 1020 2047 2048",
    }.items()
    for bits in lengths.split(" ")
]
