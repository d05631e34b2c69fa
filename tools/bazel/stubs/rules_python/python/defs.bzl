"""What Bazel's built-in rules load from rules_python. Nothing here builds such a target."""

def _placeholder(name, **_kwargs):
    native.filegroup(name = name)

py_binary = _placeholder
py_library = _placeholder
py_test = _placeholder
