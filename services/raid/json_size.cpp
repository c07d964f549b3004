#include "services/raid/json_size.hpp"

#include <google/protobuf/descriptor.h>

#include <string>

namespace packraid::services {
namespace {

using google::protobuf::FieldDescriptor;

constexpr std::size_t quotes = 2;
constexpr std::size_t max_float_bytes = 15;   // -1.23456789e+10
constexpr std::size_t max_double_bytes = 24;  // -1.2345678901234567e+100
constexpr std::size_t max_integer_bytes = 20;

/// An escape is `\uXXXX`, for one byte of ASCII or for at least two of anything else.
std::size_t max_escaped_bytes(const std::string& text) {
  std::size_t bytes = 0;
  for (const unsigned char byte : text) {
    const bool special =
        byte < ' ' || byte == '"' || byte == '\\' || byte == '<' || byte == '>' || byte == 0x7F;
    bytes += special ? 6 : 1;
    if (byte > 0x7F) bytes += 2;
  }
  return bytes;
}

/// Of the field's value or, if it is repeated, of the one at `index`.
std::size_t max_value_bytes(const google::protobuf::Message& message, const FieldDescriptor* field,
                            int index) {
  const google::protobuf::Reflection& read = *message.GetReflection();
  const bool repeated = field->is_repeated();
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return max_json_bytes(repeated ? read.GetRepeatedMessage(message, field, index)
                                     : read.GetMessage(message, field));
    case FieldDescriptor::CPPTYPE_STRING:
      return quotes + max_escaped_bytes(repeated ? read.GetRepeatedString(message, field, index)
                                                 : read.GetString(message, field));
    case FieldDescriptor::CPPTYPE_ENUM:
      return quotes + (repeated ? read.GetRepeatedEnum(message, field, index) : read.GetEnum(message, field))
                          ->name()
                          .size();
    case FieldDescriptor::CPPTYPE_INT32:
      return std::to_string(repeated ? read.GetRepeatedInt32(message, field, index)
                                     : read.GetInt32(message, field))
          .size();
    case FieldDescriptor::CPPTYPE_BOOL:
      return std::string_view("false").size();
    case FieldDescriptor::CPPTYPE_FLOAT:
      return max_float_bytes;
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return max_double_bytes;
    default:
      return quotes + max_integer_bytes;
  }
}

}  // namespace

std::size_t max_json_bytes(const google::protobuf::Message& message) {
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  const google::protobuf::Reflection& read = *message.GetReflection();
  std::size_t bytes = std::string_view("{}").size();
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor* field = type.field(i);
    if (field->has_presence() && !read.HasField(message, field)) continue;
    bytes += field->name().size() + std::string_view(field->is_repeated() ? R"("":[])" : R"("":)").size();
    const int count = field->is_repeated() ? read.FieldSize(message, field) : 1;
    for (int index = 0; index < count; ++index) bytes += max_value_bytes(message, field, index) + 1;
    if (count == 0) ++bytes;  // The comma that follows each value also follows an empty list.
  }
  return bytes;
}

}  // namespace packraid::services
