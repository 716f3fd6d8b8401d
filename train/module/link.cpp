#include "train/module/link.h"

#include <fcntl.h>

#include <algorithm>

namespace stonezero {

std::vector<float> ModuleLink::Answer::floats(size_t block, size_t count) const {
  const std::string& bytes = blocks.at(block);
  if (bytes.size() != count * sizeof(float))
    throw RunError("the module's answer has {} bytes, not {} floats", bytes.size(), count);
  std::vector<float> numbers(count);
  std::ranges::copy(bytes, reinterpret_cast<char*>(numbers.data()));
  return numbers;
}

ModuleLink::ModuleLink(int socket)
    : in_(fdopen(socket, "r"), std::fclose),
      out_(fdopen(fcntl(socket, F_DUPFD_CLOEXEC, 0), "w"), std::fclose) {
  if (!in_ || !out_) throw InputError("the module's socket is not open");
}

ModuleLink::Answer ModuleLink::ask(std::string_view kind, Json fields,
                                   const std::vector<std::string_view>& blocks) {
  fields["kind"] = kind;
  Json& sizes = fields["sizes"] = Json::array();
  for (const std::string_view block : blocks) sizes.push_back(block.size());
  const auto send = [&](std::string_view bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, out_.get()) != 1)
      throw CallerLeft();
  };
  send(json_text(fields) + "\n");
  for (const std::string_view block : blocks) send(block);
  if (std::fflush(out_.get()) != 0) throw CallerLeft();

  std::string line;
  while (!line.ends_with('\n')) {
    const int letter = std::fgetc(in_.get());
    if (letter == EOF) throw CallerLeft();
    line.push_back(static_cast<char>(letter));
  }
  Answer answer = {Json::parse(line), {}};
  for (const size_t size : answer.fields.at("sizes")) {
    std::string& block = answer.blocks.emplace_back(size, '\0');
    if (std::fread(block.data(), 1, size, in_.get()) != size) throw CallerLeft();
  }
  return answer;
}

}  // namespace stonezero
