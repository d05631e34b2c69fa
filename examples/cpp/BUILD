cc_binary(
    name = "exchange",
    srcs = ["exchange.cc"],
    deps = ["//proto:key_exchange_grpc"],
)
