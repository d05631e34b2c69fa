"""Lets Bazel report a test as skipped on a CPU that lacks its instructions."""

_RULES = '''\
FEATURES = {features}

def needs_cpu_feature(feature):
    # No machine meets this. Loading @platforms//:incompatible would need a download.
    return [] if feature in FEATURES else ["@platforms//os:none"]
'''

def _host_cpu(ctx):
    flags = ctx.execute(["grep", "-m1", "^flags", "/proc/cpuinfo"]).stdout.strip()
    ctx.file("BUILD")
    ctx.file("features.bzl", _RULES.format(features = flags.split(" ")))

# Its features.bzl has needs_cpu_feature, for a target's target_compatible_with.
host_cpu = repository_rule(_host_cpu, local = True)
