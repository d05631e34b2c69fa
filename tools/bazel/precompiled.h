// clang.sh and clang_tidy.py precompile these headers. A macro that comes with
// a library's flags shows that the file depends on that library.

#include <algorithm>
#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <span>

#include "absl/status/status_macros.h"
#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "nlohmann/json.hpp"

#ifdef GTEST_HAS_PTHREAD
#include "gmock/gmock.h"
#endif

#ifdef PROTOBUF_USE_DLLS
#include "google/protobuf/extension_set.h"
#include "google/protobuf/generated_message_bases.h"
#include "google/protobuf/map_field.h"
#include "google/protobuf/wire_format.h"
#include "grpcpp/grpcpp.h"
#endif
