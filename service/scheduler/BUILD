# No gRPC and no absl::Mutex here: the prebuilt ones do not work under TSan.
package(default_visibility = ["//service:above_scheduler"])

cc_library(
    name = "scheduler",
    srcs = [
        "computer.cc",
        "fair_queue.cc",
        "scheduler.cc",
        "task_queue.cc",
    ],
    hdrs = [
        "computer.h",
        "fair_queue.h",
        "job.h",
        "scheduler.h",
        "speed_gauge.h",
        "task_queue.h",
    ],
    deps = [
        ":share",
        "//core:suite",
        "//core/engine",
        "//service/base:pushback",
        "@env//:absl",
    ],
)

cc_library(
    name = "byte_budget",
    hdrs = ["byte_budget.h"],
    deps = [":share"],
)

cc_library(
    name = "share",
    hdrs = ["share.h"],
)

cc_library(
    name = "cpu_count",
    srcs = ["cpu_count.cc"],
    hdrs = ["cpu_count.h"],
    deps = ["//service/base:cgroup"],
)
