exports_files(["environment.BUILD.tpl"])

config_setting(
    name = "sanitize",
    define_values = {"sanitize": "true"},
    visibility = ["//visibility:public"],
)
