#include "proto/mapping/methods.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/engine/operations.h"
#include "isokex/v1/outline.h"

namespace isokex {
namespace {

namespace protobuf = google::protobuf;

// contract_checks.cc makes sure that the searches in this file succeed.

Method::Payload BindPayload(const protobuf::Descriptor& holder,
                            const protobuf::Descriptor& message) {
  int index = 0;
  while (holder.field(index)->message_type() != &message) ++index;
  return {holder.field(index), BindFields(message)};
}

Method BindMethod(const outline::Rpc& rpc) {
  Method method = {.name = rpc.name,
                   .path = absl::StrCat("/", kServiceName, "/", rpc.name),
                   .shape = Method::Shape::kSingle,
                   .summary = rpc.summary};
  if (rpc.name == kListSuitesRpc) method.shape = Method::Shape::kListSuites;
  if (rpc.name == kBatchRpc) method.shape = Method::Shape::kBatch;
  if (method.shape != Method::Shape::kSingle) return method;

  const protobuf::MethodDescriptor& declared =
      *v1::Operation::descriptor()->file()->service(0)->FindMethodByName(
          rpc.name);
  method.request =
      BindPayload(*v1::Operation::descriptor(), *declared.input_type());
  method.response =
      BindPayload(*v1::Result::descriptor(), *declared.output_type());
  method.rpc =
      static_cast<v1::Operation::RequestCase>(method.request.slot->number());
  method.spec = FindOperation(static_cast<Operation>(method.rpc));
  return method;
}

std::vector<Method> BindMethods() {
  std::vector<Method> methods;
  for (const outline::Rpc& rpc : outline::kRpcs) {
    methods.push_back(BindMethod(rpc));
  }
  return methods;
}

template <class Predicate>
const Method* FindMethodIf(Predicate matches) {
  const std::span<const Method> methods = AllMethods();
  const auto found = std::ranges::find_if(methods, matches);
  return found == methods.end() ? nullptr : &*found;
}

const protobuf::Message& MessageIn(const protobuf::Message& holder,
                                   int number) {
  return holder.GetReflection()->GetMessage(
      holder, holder.GetDescriptor()->FindFieldByNumber(number));
}

}  // namespace

std::span<const Method> AllMethods() {
  static const auto* const methods = new std::vector<Method>(BindMethods());
  return *methods;
}

const Method* FindMethod(v1::Operation::RequestCase rpc) {
  if (rpc == v1::Operation::REQUEST_NOT_SET) return nullptr;
  return FindMethodIf([=](const Method& method) { return method.rpc == rpc; });
}

const Method* FindMethod(v1::Result::ResponseCase response) {
  return FindMethodIf([=](const Method& method) {
    return method.response.slot != nullptr &&
           method.response.slot->number() == response;
  });
}

const Method* FindMethod(std::string_view name) {
  return FindMethodIf(
      [=](const Method& method) { return method.name == name; });
}

const protobuf::Message& RequestOf(const v1::Operation& operation) {
  return MessageIn(operation, operation.request_case());
}

const protobuf::Message& ResponseOf(const v1::Result& result) {
  return MessageIn(result, result.response_case());
}

protobuf::Message& MutableRequest(const Method& method,
                                  v1::Operation& operation) {
  return *v1::Operation::GetReflection()->MutableMessage(&operation,
                                                         method.request.slot);
}

protobuf::Message& MutableResponse(const Method& method, v1::Result& result) {
  return *v1::Result::GetReflection()->MutableMessage(&result,
                                                      method.response.slot);
}

OperationRequest ReadRequest(const v1::Operation& operation) {
  OperationRequest fields;
  fields.operation = static_cast<Operation>(operation.request_case());
  fields.id = operation.id();
  const Method* method = FindMethod(operation.request_case());
  if (method == nullptr) return fields;
  const protobuf::Message& request = RequestOf(operation);
  for (const BoundField& field : method->request.fields) {
    field.spec->read.copy(request, field.descriptor, fields);
  }
  return fields;
}

void WriteResponse(const Method& method, const ResponseFields& from,
                   v1::Result& result) {
  protobuf::Message& response = MutableResponse(method, result);
  for (const BoundField& field : method.response.fields) {
    field.spec->write.copy(from, response, field.descriptor);
  }
}

}  // namespace isokex
