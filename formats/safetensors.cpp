#include "formats/safetensors.h"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "core/error.h"

namespace stonezero {
namespace {

using Json = nlohmann::json;

constexpr size_t kLengthBytes = 8;
constexpr size_t kMaxHeaderBytes = 1 << 20;
constexpr std::string_view kMetadataKey = "__metadata__";

std::string_view find_header(std::string_view bytes) {
  if (bytes.size() <= kLengthBytes || bytes[kLengthBytes] != '{') {
    throw InputError("not a safetensors file");
  }
  uint64_t length = 0;
  std::memcpy(&length, bytes.data(), kLengthBytes);
  if (length > kMaxHeaderBytes) {
    throw InputError("its header claims {} bytes, over the limit of {}", length, kMaxHeaderBytes);
  }
  if (length > bytes.size() - kLengthBytes) throw InputError("the file is cut short");
  const std::string_view header = bytes.substr(kLengthBytes, length);
  // The JSON parser would take a zero byte for the end of the text.
  if (header.find('\0') != std::string_view::npos) throw InputError("its header is damaged");
  return header;
}

// A type's first number is its bits, as in BF16 or F8_E4M3. BOOL has none.
size_t element_bytes(const std::string& type) {
  const size_t digit = type.find_first_of("0123456789");
  return digit == std::string::npos ? 1 : std::stoul(type.substr(digit)) / 8;
}

// A fraction, or a number beyond 64 bits, has no defined conversion.
template <class Integer>
std::vector<Integer> whole_numbers(const Json& list) {
  if (!std::ranges::all_of(list, &Json::is_number_unsigned))
    throw InputError("its header is damaged");
  return list.get<std::vector<Integer>>();
}

TensorFile::Tensor read_tensor(const Json& entry, std::string_view data) {
  const auto offsets = whole_numbers<uint64_t>(entry.at("data_offsets"));
  if (offsets.size() != 2 || offsets[0] > offsets[1]) throw InputError("its header is damaged");
  if (offsets[1] > data.size()) throw InputError("the file is cut short");
  return {whole_numbers<int64_t>(entry.at("shape")),
          data.substr(offsets[0], offsets[1] - offsets[0]), entry.at("dtype").get<std::string>()};
}

}  // namespace

std::string write_safetensors(const TensorFile& file) {
  Json header = {{kMetadataKey, file.metadata}};
  std::string data;
  // Wider types first, so that every tensor is aligned.
  std::multimap<size_t, std::string, std::greater<>> by_width;
  for (const auto& [name, tensor] : file.tensors) {
    by_width.emplace(element_bytes(tensor.type), name);
  }
  for (const auto& [width, name] : by_width) {
    const TensorFile::Tensor& tensor = file.tensors.at(name);
    header[name] = {{"dtype", tensor.type},
                    {"shape", tensor.shape},
                    {"data_offsets", {data.size(), data.size() + tensor.bytes.size()}}};
    data += tensor.bytes;
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const uint64_t length = text.size();
  std::string bytes(kLengthBytes, '\0');
  std::memcpy(bytes.data(), &length, kLengthBytes);
  return bytes + text + data;
}

TensorFile read_safetensors(std::string_view bytes) {
  const std::string_view text = find_header(bytes);
  const std::string_view data = bytes.substr(kLengthBytes + text.size());
  TensorFile file;
  size_t claimed = 0;
  try {
    const Json header = Json::parse(text);
    for (const auto& [name, entry] : header.items()) {
      if (name == kMetadataKey) {
        entry.get_to(file.metadata);
      } else {
        file.tensors[name] = read_tensor(entry, data);
        claimed += file.tensors[name].bytes.size();
      }
    }
  } catch (const Json::exception&) {
    throw InputError("its header is damaged");
  }
  if (claimed != data.size()) throw InputError("its tensors do not add up to the file's size");
  return file;
}

}  // namespace stonezero
