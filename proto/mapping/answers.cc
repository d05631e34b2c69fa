#include "proto/mapping/answers.h"

#include <vector>

#include "proto/mapping/methods.h"
#include "proto/mapping/result.h"

namespace isokex {

v1::ListSuitesResponse ListSuites(const Pipeline& pipeline,
                                  const Caller& caller) {
  v1::ListSuitesResponse response;
  for (const SuiteInfo* info : pipeline.rules().suites.Offered()) {
    v1::SuiteInfo listed;
    for (const Operation operation : info->operations) {
      if (caller.May(OperationName(operation), info->suite))
        listed.add_operations(OperationName(operation));
    }
    if (listed.operations().empty()) continue;
    listed.set_suite(static_cast<v1::Suite>(info->suite));
    listed.set_kind(static_cast<v1::Kind>(info->kind));
    listed.set_security(static_cast<v1::Security>(info->security));
    listed.set_shared_secret_bytes(info->shared_secret_bytes);
    listed.set_ciphertext_bytes(info->ciphertext_bytes);
    listed.set_security_note(info->security_note);
    for (const KeySizes& sizes : info->key_sizes) {
      v1::KeySizes& out = *listed.add_key_sizes();
      out.set_role(static_cast<v1::Role>(sizes.role));
      out.set_private_key_bytes(sizes.private_key);
      out.set_public_key_bytes(sizes.public_key);
      out.set_plain_public_key_bytes(sizes.plain_public_key);
      out.set_compressed_public_key_bytes(sizes.compressed_public_key);
    }
    *response.add_suites() = std::move(listed);
  }
  return response;
}

v1::BatchResponse Answer(const Pipeline& pipeline, Executor& executor,
                         const v1::BatchRequest& batch, const Caller& caller) {
  std::vector<OperationRequest> requests;
  requests.reserve(batch.operations_size());
  for (const v1::Operation& operation : batch.operations())
    requests.push_back(ReadRequest(operation));
  v1::BatchResponse reply;
  for (const PreparedOperation& finished :
       pipeline.Run(executor, requests, caller)) {
    WriteResult(finished, *reply.add_results()).IgnoreError();
  }
  return reply;
}

v1::Result Answer(const Pipeline& pipeline, Executor& executor,
                  const v1::Operation& operation, const Caller& caller) {
  const OperationRequest request = ReadRequest(operation);
  v1::Result result;
  WriteResult(pipeline.Run(executor, {&request, 1}, caller).front(), result)
      .IgnoreError();
  return result;
}

}  // namespace isokex
