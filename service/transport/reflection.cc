#include "service/transport/reflection.h"

#include <array>
#include <cstddef>

#include "absl/status/status.h"
#include "absl/status/status_macros.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "grpc/health/v1/health.pb.h"
#include "grpc/reflection/v1/reflection.pb.h"
#include "proto/mapping/wire.h"

namespace isokex {
namespace {

using google::protobuf::DescriptorPool;
using google::protobuf::FileDescriptor;
using Question = grpc::reflection::v1::ServerReflectionRequest;
using Answer = grpc::reflection::v1::ServerReflectionResponse;

// An answer repeats its question, which holds little more than a name.
constexpr size_t kMaxQuestionBytes = 4096;

void ListServices(Answer& answer) {
  const std::array files = {
      v1::BatchRequest::descriptor()->file(),
      grpc::health::v1::HealthCheckRequest::descriptor()->file(),
      Question::descriptor()->file()};
  for (const FileDescriptor* file : files) {
    answer.mutable_list_services_response()->add_service()->set_name(
        file->service(0)->full_name());
  }
}

absl::Status AddFileAndImports(const FileDescriptor* file, Answer& answer) {
  if (file == nullptr) return absl::NotFoundError("no file has that name");
  google::protobuf::FileDescriptorProto description;
  file->CopyTo(&description);
  answer.mutable_file_descriptor_response()->add_file_descriptor_proto(
      description.SerializeAsString());
  for (int i = 0; i < file->dependency_count(); ++i) {
    ABSL_RETURN_IF_ERROR(AddFileAndImports(file->dependency(i), answer));
  }
  return absl::OkStatus();
}

// None of our files declares an extension.
absl::Status LookUp(const Question& question, Answer& answer) {
  const DescriptorPool& pool = *DescriptorPool::generated_pool();
  switch (question.message_request_case()) {
    case Question::kListServices:
      ListServices(answer);
      return absl::OkStatus();
    case Question::kFileByFilename:
      return AddFileAndImports(pool.FindFileByName(question.file_by_filename()),
                               answer);
    case Question::kFileContainingSymbol:
      return AddFileAndImports(
          pool.FindFileContainingSymbol(question.file_containing_symbol()),
          answer);
    case Question::kFileContainingExtension:
      return absl::NotFoundError("no extension has that number");
    case Question::kAllExtensionNumbersOfType:
      if (pool.FindMessageTypeByName(
              question.all_extension_numbers_of_type()) == nullptr) {
        return absl::NotFoundError("no message has that name");
      }
      answer.mutable_all_extension_numbers_response()->set_base_type_name(
          question.all_extension_numbers_of_type());
      return absl::OkStatus();
    case Question::MESSAGE_REQUEST_NOT_SET:
      break;
  }
  return absl::UnimplementedError("the request asks for nothing known");
}

}  // namespace

bool IsReflectionPath(std::string_view path) {
  return path == "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo" ||
         path ==
             "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";
}

absl::StatusOr<SecretBytes> AnswerReflection(ByteView question) {
  if (question.size() > kMaxQuestionBytes) {
    return absl::InvalidArgumentError("a reflection request takes up to 4 KiB");
  }
  Answer answer;
  ABSL_RETURN_IF_ERROR(Parse(question, *answer.mutable_original_request()));
  answer.set_valid_host(answer.original_request().host());
  if (const absl::Status found = LookUp(answer.original_request(), answer);
      !found.ok()) {
    answer.mutable_error_response()->set_error_code(found.raw_code());
    answer.mutable_error_response()->set_error_message(found.message());
  }
  return Serialize(answer);
}

}  // namespace isokex
