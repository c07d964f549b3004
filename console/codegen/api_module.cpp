#include <fmt/core.h>
#include <google/protobuf/descriptor.pb.h>

#include <algorithm>
#include <sstream>

#include "console/codegen/typescript.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::codegen {
namespace {

namespace pb = google::protobuf;

/// "Entity_Field" for packraid.v1.Entity.Field, as in protoc's C++.
template <class Type>
std::string name_of(const Type& type) {
  std::string name = type.full_name().substr(type.file()->package().size() + 1);
  std::ranges::replace(name, '.', '_');
  return name;
}

/// The proto's comment, for an editor to show.
template <class Item>
std::string comment_on(const Item& item, std::string_view indent) {
  pb::SourceLocation source;
  if (!item.GetSourceLocation(&source)) return "";
  std::istringstream lines(source.leading_comments + source.trailing_comments);
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(" clang-format")) text += line;
  }
  return text.empty() ? "" : fmt::format("{}/**{} */\n", indent, text);
}

/// This program links none of the code that is generated from the protos, so their options are unknown
/// fields.
bool is_always_set(const pb::FieldDescriptor& field) {
  const pb::FieldDescriptor* option = field.file()->pool()->FindExtensionByName("packraid.v1.always_set");
  const pb::UnknownFieldSet& given = field.options().unknown_fields();
  for (int i = 0; option != nullptr && i < given.field_count(); ++i) {
    if (given.field(i).number() == option->number()) return given.field(i).varint() != 0;
  }
  return false;
}

Result<std::string> type_of(const pb::FieldDescriptor& field) {
  switch (field.cpp_type()) {
    case pb::FieldDescriptor::CPPTYPE_BOOL:
      return {"boolean"};
    case pb::FieldDescriptor::CPPTYPE_STRING:  // Bytes too, in base64.
      return {"string"};
    case pb::FieldDescriptor::CPPTYPE_INT64:
    case pb::FieldDescriptor::CPPTYPE_UINT64:
      return {"Int64"};
    case pb::FieldDescriptor::CPPTYPE_ENUM:
      return name_of(*field.enum_type());
    case pb::FieldDescriptor::CPPTYPE_MESSAGE:
      if (!field.is_map() && field.message_type()->file()->package() == field.file()->package())
        return name_of(*field.message_type());
      return fail("BAD_ARGUMENT", "{} is a map or another package's message, whose JSON is not described yet",
                  field.full_name());
    default:
      return {"number"};
  }
}

/// A value of the same name gives the numbers, which frames carry in place of names.
std::string declare_enum(const pb::EnumDescriptor& type) {
  std::string values;
  for (int i = 0; i < type.value_count(); ++i) {
    const pb::EnumValueDescriptor& value = *type.value(i);
    values += fmt::format("{}  {}: {},\n", comment_on(value, "  "), value.name(), value.number());
  }
  return fmt::format("\n{0}export const {1} = {{\n{2}}} as const;\nexport type {1} = keyof typeof {1};\n",
                     comment_on(type, ""), name_of(type), values);
}

/// The server writes out defaults, so only a field that protobuf can tell to be absent is optional.
Result<std::string> declare_message(const pb::Descriptor& type) {
  std::string fields;
  for (int i = 0; i < type.field_count(); ++i) {
    const pb::FieldDescriptor& field = *type.field(i);
    const std::string field_type = TRY(type_of(field));
    fields += fmt::format("{}  {}{}: {}{};\n", comment_on(field, "  "), field.json_name(),
                          field.has_presence() && !is_always_set(field) ? "?" : "", field_type,
                          field.is_repeated() ? "[]" : "");
  }
  std::string text =
      fmt::format("\n{}export interface {} {{\n{}}}\n", comment_on(type, ""), name_of(type), fields);
  for (int i = 0; i < type.enum_type_count(); ++i) text += declare_enum(*type.enum_type(i));
  for (int i = 0; i < type.nested_type_count(); ++i) text += TRY(declare_message(*type.nested_type(i)));
  return text;
}

std::string declare_calls(const pb::ServiceDescriptor& service) {
  std::string text;
  for (int i = 0; i < service.method_count(); ++i) {
    const pb::MethodDescriptor& call = *service.method(i);
    text += fmt::format("{}  \"{}/{}\": {{ request: {}; reply: {}; streams: {} }};\n", comment_on(call, "  "),
                        service.name(), call.name(), name_of(*call.input_type()),
                        name_of(*call.output_type()), call.client_streaming() || call.server_streaming());
  }
  return text;
}

}  // namespace

Result<std::string> api_module(const std::vector<const pb::FileDescriptor*>& files) {
  std::string types = "\n/** JSON carries a 64-bit number as text. */\nexport type Int64 = string;\n";
  std::string calls;
  for (const pb::FileDescriptor* file : files) {
    for (int i = 0; i < file->enum_type_count(); ++i) types += declare_enum(*file->enum_type(i));
    for (int i = 0; i < file->message_type_count(); ++i)
      types += TRY(declare_message(*file->message_type(i)));
    for (int i = 0; i < file->service_count(); ++i) calls += declare_calls(*file->service(i));
  }
  return fmt::format("// Generated from proto/ by console/codegen.\n{}\nexport interface Calls {{\n{}}}\n",
                     types, calls);
}

}  // namespace packraid::codegen
