#include "content/levels/meshes/gltf_file.hpp"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <meshoptimizer.h>
#include <openssl/evp.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "content/files/files.hpp"
#include "content/levels/meshes/scene_graph.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"

namespace packraid::content::gltf {
namespace {

constexpr std::size_t max_json_values = 20'000'000;
constexpr std::size_t max_unpacked_bytes = std::size_t{1} << 30U;
constexpr std::size_t max_stride = 256;

enum ComponentType : std::uint16_t { int8 = 5120, uint8, int16, uint16, uint32 = 5125, float32 };

struct Component {
  std::size_t bytes = 0;
  double unit = 0;
};

Result<Component> component_of(std::size_t type) {
  static const std::map<std::size_t, Component> known{{int8, {1, INT8_MAX}},     {uint8, {1, UINT8_MAX}},
                                                      {int16, {2, INT16_MAX}},   {uint16, {2, UINT16_MAX}},
                                                      {uint32, {4, UINT32_MAX}}, {float32, {4, 0}}};
  if (const auto found = known.find(type); found != known.end()) return found->second;
  return bad_mesh("an accessor has the componentType {}, which cannot be read", type);
}

template <class T>
T load(std::string_view bytes, std::size_t offset, std::size_t index = 0) {
  T value;
  std::memcpy(&value, bytes.data() + offset + index * sizeof(T), sizeof(T));
  return value;
}

template <class T>
void append(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
}

/// Takes the next chunk of a GLB file off the front of `rest`.
Result<std::string_view> take_chunk(std::string_view& rest) {
  constexpr std::size_t header = 8;
  if (rest.size() < header || load<std::uint32_t>(rest, 0) > rest.size() - header)
    return bad_mesh("it is damaged or cut short: a chunk runs past the end of the file");
  const std::string_view chunk = rest.substr(header, load<std::uint32_t>(rest, 0));
  rest.remove_prefix(std::min(rest.size(), header + (chunk.size() + 3) / 4 * 4));
  return chunk;
}

Result<Json> parse_json(std::string_view text) {
  const auto starts_a_value = [](char c) { return c == ',' || c == '[' || c == '{'; };
  if (std::cmp_greater(std::ranges::count_if(text, starts_a_value), max_json_values))
    return bad_mesh("its JSON has more than {} values", max_json_values);
  if (Json json = Json::parse(text, nullptr, false); !json.is_discarded()) return json;
  // Some exporters write names that are not UTF-8, and those must not stop a load.
  const Json as_utf8 = Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
  return Json::parse(as_utf8.get_ref<const std::string&>());
}

Result<std::string> from_base64(std::string text) {
  text.resize((text.size() + 3) / 4 * 4, '=');
  std::string bytes(text.size() / 4 * 3, '\0');
  if (EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(text.data()),
                      static_cast<int>(text.size())) < 0) {
    return bad_mesh("it is damaged: a buffer's data is not base64");
  }
  return bytes;
}

std::string path_of_uri(std::string_view uri) {
  std::string path;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    const char* digits = uri.data() + i + 1;
    unsigned char byte = 0;
    const bool escaped = uri[i] == '%' && i + 2 < uri.size() &&
                         std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    path += escaped ? static_cast<char>(byte) : uri[i] == '\\' ? '/' : uri[i];
    if (escaped) i += 2;
  }
  return path;
}

/// The library asserts what this checks.
bool is_meshopt_layout(const Json& mode, const Json& filter, std::size_t count, std::size_t stride) {
  if (mode != "ATTRIBUTES") {
    return (stride == 2 || stride == 4) && (filter.is_null() || filter == "NONE") &&
           (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0));
  }
  return stride > 0 && stride <= max_stride && stride % 4 == 0 &&
         (filter.is_null() || filter == "NONE" || filter == "EXPONENTIAL" ||
          (filter == "OCTAHEDRAL" && stride <= 8) || (filter == "QUATERNION" && stride == 8));
}

/// The faces that Draco data declares, for which the library takes memory before it looks at the rest. 0 if
/// they cannot be read, or if it is older than the bitstream 2.2 that glTF prescribes.
std::uint32_t declared_draco_faces(draco::DecoderBuffer input) {
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&input, &header).ok()) return 0;
  if (DRACO_BITSTREAM_VERSION(header.version_major, header.version_minor) < DRACO_BITSTREAM_VERSION(2, 2))
    return 0;
  if (draco::GeometryMetadata unused; (header.flags & METADATA_FLAG_MASK) != 0)
    draco::MetadataDecoder().DecodeGeometryMetadata(&input, &unused);
  if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING) {
    std::uint8_t traversal = 0;
    std::uint32_t vertices = 0;
    if (!input.Decode(&traversal) || !draco::DecodeVarint(&vertices, &input)) return 0;
  }
  std::uint32_t faces = 0;
  return draco::DecodeVarint(&faces, &input) ? faces : 0;
}

}  // namespace

const Json& member(const Json& object, std::string_view key) {
  static const Json none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

const Json& extension(const Json& object, std::string_view name) {
  return member(member(object, "extensions"), name);
}

std::size_t whole(const Json& value, std::size_t fallback) {
  if (value.is_null()) return fallback;
  const double number = value.is_number() ? value.get<double>() : -1;
  const bool is_whole = number >= 0 && number < UINT32_MAX && number == std::floor(number);
  return is_whole ? static_cast<std::size_t>(number) : UINT32_MAX;
}

double Accessor::number(std::size_t element, std::size_t component) const {
  const auto read = [&]<class T>(T /*type*/) -> double {
    const double value = load<T>(bytes, element * stride, component);
    return unit > 0 ? std::max(value / unit, -1.0) : value;
  };
  switch (component_type) {
    case int8:
      return read(std::int8_t{});
    case uint8:
      return read(std::uint8_t{});
    case int16:
      return read(std::int16_t{});
    case uint16:
      return read(std::uint16_t{});
    case uint32:
      return read(std::uint32_t{});
    default:
      return read(float{});
  }
}

Result<File> File::parse(const std::filesystem::path& path, std::string_view bytes) {
  constexpr std::size_t glb_header = 12;
  File file(path.parent_path());
  if (bytes.starts_with("glTF") && bytes.size() >= glb_header) {
    file.version_1_ = load<std::uint32_t>(bytes, 4) == 1;
    if (file.version_1_) return file;
    std::string_view rest = bytes.substr(glb_header);
    bytes = TRY(take_chunk(rest));
    if (rest.size() >= 8 && rest.substr(4).starts_with("BIN")) file.binary_chunk_ = TRY(take_chunk(rest));
  }
  file.root_ = TRY(parse_json(bytes));
  const Json& written = member(member(file.root_, "asset"), "version");
  const std::string version = written.is_string() ? written.get<std::string>() : "";
  file.version_1_ = version.starts_with('1') || member(file.root_, "meshes").is_object();
  if (!file.version_1_ && !version.empty() && !version.starts_with('2'))
    return bad_mesh("it is glTF {}, which cannot be read; export it as glTF 2", in_quotes(version, 16));
  return file;
}

Result<const Json*> File::item(std::string_view list, std::size_t index) const {
  const Json& items = member(root_, list);
  if (items.is_array() && index < items.size() && items[index].is_object()) return &items[index];
  return bad_mesh("it is damaged: it refers to {}[{}], which it does not have", list, index);
}

Status File::spend(std::size_t bytes) {
  if (bytes > max_unpacked_bytes - spent_bytes_)
    return bad_mesh("its geometry unpacks to more than {} bytes", max_unpacked_bytes);
  spent_bytes_ += bytes;
  return {};
}

Result<std::string> File::read_uri(const std::string& uri) {
  if (uri.starts_with("data:")) return from_base64(uri.substr(uri.find(',') + 1));
  std::filesystem::path path = folder_ / path_of_uri(uri);
  Result<std::string> bytes = read_file(path, max_mesh_bytes);
  if (!bytes) {
    // Not every exporter escapes the percent signs in a file's name.
    Result<std::string> unescaped = read_file(path = folder_ / uri, max_mesh_bytes);
    if (!unescaped) return bytes;
    bytes = std::move(unescaped);
  }
  if (std::ranges::find(buffer_files_, path) == buffer_files_.end()) buffer_files_.push_back(path);
  return bytes;
}

Result<std::string_view> File::buffer(std::size_t index) {
  if (const auto known = buffers_.find(index); known != buffers_.end()) return known->second;
  const Json& uri = member(*TRY(item("buffers", index)), "uri");
  if (uri.is_null()) return index == 0 ? binary_chunk_ : std::string_view();
  std::string bytes = TRY(read_uri(uri.get_ref<const std::string&>()));
  TRY(spend(bytes.size()));
  return buffers_[index] = keep(std::move(bytes));
}

Result<std::string_view> File::slice(const Json& range) {
  const std::size_t index = whole(member(range, "buffer"));
  const std::string_view bytes = TRY(buffer(index));
  const std::size_t offset = whole(member(range, "byteOffset"), 0);
  const std::size_t length = whole(member(range, "byteLength"));
  if (offset + length > bytes.size()) {
    return bad_mesh("it is damaged or cut short: buffers[{}] has {} bytes, and {} are needed", index,
                    bytes.size(), offset + length);
  }
  return bytes.substr(offset, length);
}

Result<std::string> File::decode_meshopt(const Json& packed, std::string_view name) {
  const Json& mode = member(packed, "mode");
  const Json& filter = member(packed, "filter");
  const std::size_t count = whole(member(packed, "count"));
  const std::size_t stride = whole(member(packed, "byteStride"));
  if (!is_meshopt_layout(mode, filter, count, stride))
    return bad_mesh("its {} has a mode, filter or stride that cannot be read", name);
  const std::string_view source = TRY(slice(packed));
  TRY(spend(count * stride));
  std::string bytes(count * stride, '\0');
  int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) =
      meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
  if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
  if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(source.data()),
             source.size()) != 0) {
    return bad_mesh("its {} data is damaged, or too new for this build; export it without compression", name);
  }
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
  return bytes;
}

Result<std::string_view> File::view(std::size_t index) {
  if (const auto known = views_.find(index); known != views_.end()) return known->second;
  const Json& written = *TRY(item("bufferViews", index));
  for (const std::string_view name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
    if (const Json& packed = extension(written, name); !packed.is_null()) {
      // An uncompressed fallback comes first. Packing turns triangles round, which changes the level's hash.
      const Json& fallback = *TRY(item("buffers", whole(member(written, "buffer"))));
      if (fallback.contains("uri")) {
        if (const Result<std::string_view> plain = slice(written)) return views_[index] = *plain;
      }
      std::string bytes = TRY(decode_meshopt(packed, name));
      return views_[index] = keep(std::move(bytes));
    }
  }
  return slice(written);
}

Result<Accessor> File::elements(const Json& source, std::size_t count, std::size_t component_type,
                                std::size_t components) {
  const std::size_t size = TRY(component_of(component_type)).bytes * components;
  if (!source.contains("bufferView")) {
    TRY(spend(count * size));
    return Accessor{keep(std::string(count * size, '\0')), count, size, component_type};
  }
  const std::size_t index = whole(member(source, "bufferView"));
  const std::string_view bytes = TRY(view(index));
  const std::size_t offset = whole(member(source, "byteOffset"), 0);
  const std::size_t stride = std::max(size, whole(member(*TRY(item("bufferViews", index)), "byteStride"), 0));
  if (stride > max_stride || offset + (count == 0 ? 0 : (count - 1) * stride + size) > bytes.size())
    return bad_mesh("it is damaged: {} elements do not fit in bufferViews[{}]", count, index);
  return Accessor{bytes.substr(offset), count, stride, component_type};
}

Result<Accessor> File::with_sparse(const Accessor& base, const Json& sparse, std::size_t components) {
  const std::size_t count = whole(member(sparse, "count"));
  const Json& written = member(sparse, "indices");
  const Accessor indices = TRY(elements(written, count, whole(member(written, "componentType")), 1));
  const Accessor values = TRY(elements(member(sparse, "values"), count, base.component_type, components));
  const std::size_t size = TRY(component_of(base.component_type)).bytes * components;
  TRY(spend(base.bytes.size() + count * size));
  std::string bytes(base.bytes);
  for (std::size_t i = 0; i < count; ++i) {
    const double element = indices.number(i);
    if (!(element >= 0 && element < static_cast<double>(base.count)))
      return bad_mesh("it is damaged: a sparse accessor sets element {} of {}", element, base.count);
    values.bytes.copy(&bytes[static_cast<std::size_t>(element) * base.stride], size, i * values.stride);
  }
  return Accessor{keep(std::move(bytes)), base.count, base.stride, base.component_type};
}

Result<Accessor> File::accessor(std::size_t index, std::size_t components) {
  const Json& written = *TRY(item("accessors", index));
  const std::string type = components == 1 ? "SCALAR" : fmt::format("VEC{}", components);
  if (member(written, "type") != type) return bad_mesh("it is damaged: accessors[{}] is no {}", index, type);
  if (const auto known = accessors_.find(index); known != accessors_.end()) return known->second;
  const std::size_t component_type = whole(member(written, "componentType"));
  Accessor found = TRY(elements(written, whole(member(written, "count")), component_type, components));
  if (written.contains("sparse")) {
    found.bytes = found.bytes.substr(0, found.count * found.stride);
    found = TRY(with_sparse(found, member(written, "sparse"), components));
  }
  if (member(written, "normalized") == true) found.unit = TRY(component_of(component_type)).unit;
  return accessors_[index] = found;
}

Result<DracoMesh> File::decode_draco(const Json& primitive) {
  const Json& packed = extension(primitive, "KHR_draco_mesh_compression");
  const Json& declared = *TRY(item("accessors", whole(member(member(primitive, "attributes"), "POSITION"))));
  const std::string_view source = TRY(view(whole(member(packed, "bufferView"))));
  TRY(spend(source.size()));
  draco::DecoderBuffer input;
  input.Init(source.data(), source.size());
  TRY(check_triangle_count(declared_draco_faces(input)));
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&input);
  const auto id = static_cast<std::uint32_t>(whole(member(member(packed, "attributes"), "POSITION")));
  const draco::PointAttribute* attribute =
      decoded.ok() ? decoded.value()->GetAttributeByUniqueId(id) : nullptr;
  if (attribute == nullptr) return bad_mesh("its KHR_draco_mesh_compression data is damaged");

  const draco::Mesh& mesh = *decoded.value();
  TRY(spend((std::size_t{mesh.num_points()} + mesh.num_faces()) * sizeof(Vec3)));
  std::string points;
  for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
    Vec3 position{};
    attribute->ConvertValue<float, 3>(attribute->mapped_index(point), &position.x);
    append(points, position);
  }
  std::string corners;
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh.face(face)) append(corners, std::uint32_t{corner.value()});
  }
  DracoMesh result{{keep(std::move(points)), mesh.num_points(), sizeof(Vec3), float32},
                   {keep(std::move(corners)), std::size_t{3} * mesh.num_faces(), 4, uint32}};
  if (member(declared, "normalized") == true && !attribute->normalized())
    result.positions.unit = TRY(component_of(whole(member(declared, "componentType")))).unit;
  return result;
}

}  // namespace packraid::content::gltf
