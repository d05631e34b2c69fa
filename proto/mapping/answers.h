// Answers the contract's messages with a Pipeline, on the calling thread.

#ifndef ISOKEX_PROTO_MAPPING_ANSWERS_H_
#define ISOKEX_PROTO_MAPPING_ANSWERS_H_

#include "core/engine/executor.h"
#include "isokex/v1/key_exchange.pb.h"
#include "operations/caller.h"
#include "operations/pipeline.h"

namespace isokex {

// Lists the suites and operations that this caller may use.
v1::ListSuitesResponse ListSuites(const Pipeline& pipeline,
                                  const Caller& caller = {});

// A Batch's operations share lanes. Their number is not limited here.
v1::BatchResponse Answer(const Pipeline& pipeline, Executor& executor,
                         const v1::BatchRequest& batch,
                         const Caller& caller = {});
v1::Result Answer(const Pipeline& pipeline, Executor& executor,
                  const v1::Operation& operation, const Caller& caller = {});

}  // namespace isokex

#endif  // ISOKEX_PROTO_MAPPING_ANSWERS_H_
