#include "services/common/reflection.hpp"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#include <set>
#include <vector>

#include "grpc/reflection/v1alpha/reflection.pb.h"
#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"

namespace packraid::services {
namespace {

using google::protobuf::DescriptorPool;
using google::protobuf::FileDescriptor;
using Question = grpc::reflection::v1alpha::ServerReflectionRequest;
using Answer = grpc::reflection::v1alpha::ServerReflectionResponse;

constexpr int max_unread_answers = 32;
constexpr std::size_t max_question_bytes = 4096;  // Each answer repeats its question.

void add_with_imports(const FileDescriptor& file, std::set<const FileDescriptor*>& added, Answer& answer) {
  if (!added.insert(&file).second) return;
  google::protobuf::FileDescriptorProto described;
  file.CopyTo(&described);
  answer.mutable_file_descriptor_response()->add_file_descriptor_proto(described.SerializeAsString());
  for (int i = 0; i < file.dependency_count(); ++i) add_with_imports(*file.dependency(i), added, answer);
}

Answer not_found(const std::string& name) {
  Answer answer;
  answer.mutable_error_response()->set_error_code(static_cast<int>(Code::not_found));
  answer.mutable_error_response()->set_error_message(in_quotes(name) + " is not known here");
  return answer;
}

Answer describe_file(const FileDescriptor* file, const std::string& asked) {
  if (file == nullptr) return not_found(asked);
  Answer answer;
  std::set<const FileDescriptor*> added;
  add_with_imports(*file, added, answer);
  return answer;
}

Answer list_extensions(const DescriptorPool& pool, const std::string& type_name) {
  const google::protobuf::Descriptor* type = pool.FindMessageTypeByName(type_name);
  if (type == nullptr) return not_found(type_name);
  std::vector<const google::protobuf::FieldDescriptor*> extensions;
  pool.FindAllExtensions(type, &extensions);
  Answer answer;
  auto& listed = *answer.mutable_all_extension_numbers_response();
  listed.set_base_type_name(type_name);
  for (const auto* extension : extensions) listed.add_extension_number(extension->number());
  return answer;
}

Answer describe_extension(const DescriptorPool& pool,
                          const grpc::reflection::v1alpha::ExtensionRequest& asked) {
  const google::protobuf::Descriptor* type = pool.FindMessageTypeByName(asked.containing_type());
  const auto* extension =
      type != nullptr ? pool.FindExtensionByNumber(type, asked.extension_number()) : nullptr;
  return describe_file(extension != nullptr ? extension->file() : nullptr, asked.containing_type());
}

Answer answer_to(const Question& question, const std::set<std::string>& services) {
  const DescriptorPool& pool = *DescriptorPool::generated_pool();
  Answer answer;
  switch (question.message_request_case()) {
    case Question::kListServices:
      for (const std::string& name : services)
        answer.mutable_list_services_response()->add_service()->set_name(name);
      return answer;
    case Question::kFileByFilename:
      return describe_file(pool.FindFileByName(question.file_by_filename()), question.file_by_filename());
    case Question::kFileContainingSymbol:
      return describe_file(pool.FindFileContainingSymbol(question.file_containing_symbol()),
                           question.file_containing_symbol());
    case Question::kAllExtensionNumbersOfType:
      return list_extensions(pool, question.all_extension_numbers_of_type());
    default:
      return describe_extension(pool, question.file_containing_extension());
  }
}

class ReflectionCall final : public StreamListener {
 public:
  ReflectionCall(const std::set<std::string>& services, std::shared_ptr<Stream> stream)
      : services_(services), stream_(std::move(stream)) {}

  void on_message(std::string_view message) override {
    const Result<Question> question = parse_request<Question>(message);
    if (!question || message.size() > max_question_bytes)
      return stream_->finish(malformed_request(Question::descriptor()->full_name()));
    if (++unread_ > max_unread_answers) {
      return stream_->finish(fail("TOO_MANY_MESSAGES", "the earlier answers have not been read"));
    }
    Answer answer = answer_to(*question, services_);
    answer.set_valid_host(question->host());
    *answer.mutable_original_request() = *question;
    stream_->send(answer.SerializeAsString());
  }
  void on_half_close() override { stream_->finish({}); }
  void on_drained() override { unread_ = 0; }

 private:
  const std::set<std::string>& services_;
  const std::shared_ptr<Stream> stream_;
  int unread_ = 0;
};

}  // namespace

void add_reflection(Router& router) {
  const std::string own = "grpc.reflection.v1alpha.ServerReflection";
  std::set<std::string> services{own};
  for (const auto& [route, handler] : router.methods())
    services.insert(route.substr(1, route.rfind('/') - 1));
  router.bidirectional("/" + own + "/ServerReflectionInfo",
                       [services](const Caller&, std::shared_ptr<Stream> stream) {
                         return Router::Opened(std::make_unique<ReflectionCall>(services, std::move(stream)));
                       });
}

}  // namespace packraid::services
