// Collects requests with the answers they must get, and runs them side by side.

#ifndef ISOKEX_TESTS_CORE_SUPPORT_CHECKLIST_H_
#define ISOKEX_TESTS_CORE_SUPPORT_CHECKLIST_H_

#include <functional>
#include <string>
#include <vector>

#include "core/engine/checked_request.h"
#include "core/suite.h"
#include "gtest/gtest.h"
#include "tests/core/support/cases.h"
#include "tests/core/support/runner.h"

namespace isokex {

class Checklist {
 public:
  explicit Checklist(const Runner& runner) : runner_(runner) {}

  template <class Field>
  void Expect(const Request& request, Field Response::* field,
              ByteView expected) {
    Add(request, [field, hex = ToHex(expected)](const Response& response) {
      EXPECT_EQ(response.status, absl::OkStatus());
      EXPECT_EQ(ToHex(response.*field), hex);
    });
  }

  void ExpectVerdict(const Request& request, const std::string& verdict) {
    Add(request, [verdict](const Response& response) {
      EXPECT_EQ(Verdict(response), verdict) << response.status;
    });
  }

  void Run(DlogMethod dlog = DlogMethod::kTables) const {
    if (requests_.empty()) GTEST_SKIP() << "no case is for this back end";
    const std::vector<Response> responses =
        runner_.Run(requests_, SystemRandom(), dlog);
    for (size_t i = 0; i < responses.size(); ++i) {
      const Request& request = requests_[i];
      SCOPED_TRACE(testing::Message()
                   << "request " << i << ": "
                   << OperationName(request.operation) << " on "
                   << FindSuite(request.suite)->name << ", role "
                   << static_cast<int>(request.role));
      checks_[i](responses[i]);
    }
  }

 private:
  void Add(const Request& request, std::function<void(const Response&)> check) {
    if (!runner_.Has(request.suite)) return;
    // A slow runner gets one pass of each kind.
    const auto checked = CheckedRequest::Of(request);
    if (runner_.slow && checked.ok() &&
        ++counts_[checked->lane_group()] > runner_.lanes()) {
      return;
    }
    requests_.push_back(request);
    checks_.push_back(std::move(check));
  }

  const Runner& runner_;
  std::vector<Request> requests_;
  std::vector<std::function<void(const Response&)>> checks_;
  std::map<uint32_t, size_t> counts_;
};

inline Request Generate(Suite suite, Role role = {}, Encoding encoding = {}) {
  return {Operation::kGenerateKeyPair, suite, role, encoding};
}
inline Request Derive(Suite suite, Role role, ByteView key,
                      Encoding encoding = {}) {
  return {Operation::kDerivePublicKey, suite, role, encoding, false, key};
}
inline Request Agree(Suite suite, Role role, ByteView key, ByteView peer,
                     bool skip_validation = false) {
  return {Operation::kComputeSharedSecret,
          suite,
          role,
          {},
          skip_validation,
          key,
          peer};
}
inline Request OnKey(Operation operation, Suite suite, Role role,
                     ByteView key) {
  return {
      .operation = operation, .suite = suite, .role = role, .public_key = key};
}
inline Request Validate(Suite suite, Role role, ByteView key) {
  return OnKey(Operation::kValidatePublicKey, suite, role, key);
}
inline Request Compress(Suite suite, Role role, ByteView key) {
  return OnKey(Operation::kCompressPublicKey, suite, role, key);
}
inline Request Decompress(Suite suite, Role role, ByteView key) {
  return OnKey(Operation::kDecompressPublicKey, suite, role, key);
}
inline Request Encapsulate(Suite suite, ByteView key) {
  return OnKey(Operation::kEncapsulate, suite, {}, key);
}
inline Request Decapsulate(Suite suite, ByteView key, ByteView ciphertext) {
  return {.operation = Operation::kDecapsulate,
          .suite = suite,
          .private_key = key,
          .ciphertext = ciphertext};
}
inline Request RejectingImplicitly(Request request) {
  request.implicit_rejection = true;
  return request;
}

}  // namespace isokex

#endif  // ISOKEX_TESTS_CORE_SUPPORT_CHECKLIST_H_
