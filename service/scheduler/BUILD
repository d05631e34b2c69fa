# No gRPC and no absl::Mutex here: the prebuilt ones do not work under TSan.
package(default_visibility = ["//service:above_scheduler"])

cc_library(
    name = "scheduler",
    srcs = [
        "scheduler.cc",
        "task_queue.cc",
    ],
    hdrs = [
        "job.h",
        "scheduler.h",
        "task_queue.h",
    ],
    deps = [
        "//core:suite",
        "//core/engine",
        "@env//:absl",
    ],
)

cc_library(
    name = "byte_budget",
    hdrs = ["byte_budget.h"],
)

cc_library(
    name = "cpu_count",
    srcs = ["cpu_count.cc"],
    hdrs = ["cpu_count.h"],
    deps = [
        "//service/base:text_file",
        "@env//:absl",
    ],
)
