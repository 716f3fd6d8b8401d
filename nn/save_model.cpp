// Apart from model.cpp, since a build of the library alone writes no file.
#include "core/os/files.h"
#include "nn/model.h"

namespace stonezero {

void save_model(const Model& model, const std::filesystem::path& path) {
  write_file_atomically(path, encode_model(model));
}

}  // namespace stonezero
