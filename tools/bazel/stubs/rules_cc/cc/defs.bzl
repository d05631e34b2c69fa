"""What Bazel's built-in rules load from rules_cc: the native rules under their own names."""

# buildifier: disable=native-cc-library
def cc_library(**kwargs):
    native.cc_library(**kwargs)
