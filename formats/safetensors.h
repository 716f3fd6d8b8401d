// The safetensors container. No C++ library for it is packaged.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace stonezero {

// The tensors' bytes belong to whoever supplied them.
struct TensorFile {
  struct Tensor {
    std::vector<int64_t> shape;
    std::string_view bytes;
    std::string type = "F32";
  };

  std::map<std::string, std::string> metadata;
  std::map<std::string, Tensor> tensors;
};

std::string write_safetensors(const TensorFile& file);

// The result points into `bytes`. Throws an InputError that gives the cause.
TensorFile read_safetensors(std::string_view bytes);

}  // namespace stonezero
