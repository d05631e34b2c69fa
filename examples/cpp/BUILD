cc_binary(
    name = "exchange",
    srcs = ["exchange.cc"],
    visibility = ["//tests:__pkg__"],
    deps = [
        "//proto:key_exchange_grpc",
        "@env//:crypto",
    ],
)
