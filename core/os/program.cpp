#include "core/os/program.h"

#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "core/error.h"
#include "core/os/child.h"
#include "core/os/spawn.h"

namespace stonezero {
namespace {

// It ends when this object or this process does, so a compiler's own children end too. Its leader
// waits on a pipe, which any death of ours closes. SIGTERM lets a compiler remove its files.
class ProcessGroup {
 public:
  ProcessGroup()
      : id_(spawn({"/bin/sh", "-c", "read _; kill -TERM 0"}, {.input = lifeline_.reader})) {}
  ~ProcessGroup() {
    kill(-id_, SIGTERM);
    kill(id_, SIGKILL);  // it may have inherited a deafness to the other
    wait_for(id_);
  }

  pid_t id() const { return id_; }

 private:
  Pipe lifeline_;
  pid_t id_;
};

}  // namespace

std::filesystem::path find_program(const std::string& name) {
  const auto runs = [](const std::filesystem::path& path) {
    return access(path.c_str(), X_OK) == 0 && !std::filesystem::is_directory(path);
  };
  if (name.find('/') != std::string::npos) return runs(name) ? name : "";
  const char* folders = std::getenv("PATH");
  for (const std::string_view folder : split(folders == nullptr ? "/usr/bin" : folders, ':')) {
    if (auto path = std::filesystem::path(folder) / name; runs(path)) return path;
  }
  return {};
}

ProgramResult run_program(std::vector<std::string> words, std::string_view doing) {
  const ProcessGroup group;
  Pipe output;
  const pid_t child = spawn(std::move(words), {.output = output.writer,
                                               .errors = output.writer,
                                               .group = group.id(),
                                               .variable = "LC_ALL=C"});
  ChildEnd end = finish_child(child, output, doing);
  return {end.status == 0, std::move(end.output)};
}

}  // namespace stonezero
