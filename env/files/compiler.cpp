#include "env/files/compiler.h"

#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <fstream>

#include "core/hash.h"
#include "core/log.h"
#include "core/os/files.h"
#include "core/os/program.h"
#include "env/files/bare_code.h"
#include "env/files/cache.h"
#include "env/files/diagnostics.h"

namespace stonezero {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr size_t kLargestSource = size_t{16} << 20;
constexpr size_t kLargestLibrary = size_t{256} << 20;

Words words_in(const char* variable) {
  const char* value = std::getenv(variable);
  if (value == nullptr) return {};
  if (!find_program(value).empty()) return {value};  // a path may hold spaces
  const auto parts = words(value);
  return {parts.begin(), parts.end()};
}

// The compiler's path, and any arguments that CXX gives with it. Empty if there is none.
Words compiler_command() {
  Words command = words_in("CXX");
  if (!command.empty()) {
    const fs::path found = find_program(command[0]);
    if (found.empty())
      throw InputError("CXX names the compiler {}, which is not there", command[0]);
    command[0] = found;
    return command;
  }
  for (const char* name : {"c++", "g++", "clang++"}) {
    if (const fs::path found = find_program(name); !found.empty()) return {found};
  }
  return {};
}

// The time of a file's last change, which no one can set back as they can that of its content.
std::string change_stamp(const fs::path& path) {
  struct stat facts{};
  if (stat(path.c_str(), &facts) != 0) return "";
#ifdef __APPLE__
  const timespec changed = facts.st_ctimespec;
#else
  const timespec changed = facts.st_ctim;
#endif
  return formatted("{:020}.{:09}", changed.tv_sec, changed.tv_nsec);
}

std::string compiler_stamp(const Words& command) {
  Hash hash;
  for (const std::string& word : command)
    hash.add_text(word).add_text(change_stamp(find_program(word)));
  return hash.text();
}

Words flags_for(Build build) {
  Words flags = {"-std=c++20",
                 "-shared",
                 "-fPIC",
                 "-fvisibility=hidden",
                 "-fvisibility-inlines-hidden",
                 "-ffp-contract=off",
                 "-fsigned-char",
                 "-Werror=return-type",
                 "-fdiagnostics-color=never"};
#ifndef __APPLE__
  flags.emplace_back("-Wl,-z,defs");
#endif
#ifdef __x86_64__
  flags.emplace_back("-mpopcnt");
#endif
  flags.emplace_back("-O3");
  // So that GCC unrolls a loop over kEightWays, whose shifts are then constants. Clang ignores it.
  flags.emplace_back("--param=max-completely-peeled-insns=2000");
  flags.emplace_back("-fno-tree-slp-vectorize");  // which passes a SquareSet's words through memory
  for (std::string& flag : words_in("CXXFLAGS")) flags.push_back(std::move(flag));
  if (build == Build::kChecked) {
    flags.insert(flags.end(),
                 {"-O0", "-DSTONEZERO_CHECKED", "-U_FORTIFY_SOURCE", "-D_GLIBCXX_ASSERTIONS",
                  "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE", "-fsanitize=bounds",
                  "-fsanitize-undefined-trap-on-error"});
  }
  return flags;
}

// Compilers check no index into a struct's last array unless asked, and each has its own flag.
void check_last_arrays(const Words& compiler, Words& flags) {
  for (const char* flag : {"-fsanitize=bounds-strict", "-fstrict-flex-arrays=3"}) {
    Words command = compiler;
    command.insert(command.end(), {flag, "-fsyntax-only", "-xc++", "/dev/null"});
    if (!run_program(command, "trying the compiler").succeeded) continue;
    flags.emplace_back(flag);
    return;
  }
}

std::string input_line(const fs::path& path, std::string_view bytes) {
  return formatted("{} {}", Hash().add_text(bytes).text(), path.string());
}

// Nothing for a file that cannot be read.
std::string input_line(const fs::path& path) try {
  return input_line(path, read_file(path, kLargestSource));
} catch (const InputError&) {
  return "";
}

// A build's record has a line each for its library and code, its compiler, and every file that
// went in.
Built current_build(const std::string& record, const Words& compiler) {
  const auto lines = split(trim(record), '\n');
  // With no compiler at all, the last build is still the right one.
  if (lines.size() < 3 || (!compiler.empty() && lines[1] != compiler_stamp(compiler))) return {};
  for (const std::string_view line : std::span(lines).subspan(2)) {
    if (input_line(line.substr(line.find(' ') + 1)) != line) return {};
  }
  const auto built = words(lines[0]);
  if (built.size() != 2) return {};
  return {stored_library(built[0]), std::string(built[1])};
}

// The files that a Makefile rule lists after its colon.
std::vector<fs::path> prerequisites(std::string_view rule) {
  std::vector<fs::path> paths;
  std::string name;
  for (size_t i = rule.find(':') + 1; i < rule.size(); ++i) {
    const std::string_view pair = rule.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      name += rule[++i];
    } else if (pair != "\\\n" && rule[i] != ' ' && rule[i] != '\n') {
      name += rule[i];
    } else if (!name.empty()) {
      paths.push_back(fs::absolute(std::exchange(name, "")));
    }
  }
  return paths;
}

// One compile's own folder, with the header in it.
class Scratch {
 public:
  Scratch() {
    const fs::path all = cache_folder("scratch");
    std::error_code ignored;
    for (const auto& left : fs::directory_iterator(all, ignored)) {  // by compiles that were killed
      const auto age = fs::file_time_type::clock::now() - left.last_write_time(ignored);
      if (!ignored && age > std::chrono::hours(24)) fs::remove_all(left, ignored);
    }
    std::string name = all / "XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
      throw InputError("cannot write in {}; set STONEZERO_CACHE_DIR to a folder for compiled games",
                       all.string());
    }
    path_ = name;
    fs::create_directory(path_ / "stonezero");
    for (const HeaderFile& header : game_headers())
      write(fs::path("stonezero") / header.name, header.text);
  }
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const fs::path& path() const { return path_; }
  fs::path write(const fs::path& name, std::string_view text) const {
    if (std::ofstream(path_ / name, std::ios::binary) << text << std::flush) return path_ / name;
    throw RunError("cannot write in {}", path_.string());
  }

 private:
  fs::path path_;
};

// The macros that CXXFLAGS sets are part of a game's code. Its other flags are not.
Hash hash_of_macros() {
  const Words flags = words_in("CXXFLAGS");
  Hash hash;
  for (size_t i = 0; i < flags.size(); ++i) {
    if (!flags[i].starts_with("-D") && !flags[i].starts_with("-U")) continue;
    hash.add_text(flags[i] + (flags[i].size() == 2 && i + 1 < flags.size() ? flags[i + 1] : ""));
  }
  return hash;
}

// Gives the build, and its record if no file changed under the compiler.
std::pair<Built, std::string> run_compiler(const fs::path& source, const Words& compiler,
                                           const Words& flags) {
  const Scratch scratch;
  const std::string bytes = read_file(source, kLargestSource);
  const std::string_view text = utf8_text(bytes);
  // A copy is compiled, so that an edit cannot come between, under the file's own name.
  const fs::path copy =
      scratch.write("source.cpp", formatted("#line 1 {:?}\n{}", source.string(), text));
  const std::string began = change_stamp(copy);
  const fs::path library = scratch.path() / "game.so";
  const fs::path rule = scratch.path() / "game.d";

  Words command = compiler;
  command.insert(command.end(),
                 {copy, "-o", library, "-isystem", scratch.path(), "-iquote",
                  fs::absolute(source).parent_path(), "-MMD", "-MT", "game", "-MF", rule});
  command.insert(command.end(), flags.begin(), flags.end());
  log_detail(join(command, " "));
  const ProgramResult result = run_program(command, "compiling " + source.string());
  if (!result.output.empty()) log_detail(result.output);
  if (!result.succeeded || !fs::exists(library)) {
    throw InputError(first_error(result.output, source, text, compiler[0]));
  }

  Hash code = hash_of_macros().add_text(bare_code(text));
  std::string inputs = input_line(fs::absolute(source), bytes) + "\n";
  bool steady = true;
  for (const fs::path& input : prerequisites(read_file(rule, kLargestSource))) {
    if (input.string().starts_with(scratch.path().string())) continue;
    const std::string header = read_file(input, kLargestSource);
    code.add_text(bare_code(header));
    inputs += input_line(input, header) + "\n";
    steady = steady && change_stamp(input) <= began;
  }
  const Built built = {store_library(read_file(library, kLargestLibrary)), code.text()};
  return {built, steady ? formatted("{} {}\n{}\n{}", built.library.stem().string(), built.code,
                                    compiler_stamp(compiler), inputs)
                        : ""};
}

}  // namespace

Built compile_game(const fs::path& source, Build build) {
  const Words compiler = compiler_command();
  Words flags = flags_for(build);
  decode_file(source, kLargestSource, [](std::string_view bytes) { utf8_text(bytes); });  // or fail
  const fs::path place = fs::canonical(fs::absolute(source).parent_path()) / source.filename();
  const std::string key = Hash()
                              .add_text(place.string())
                              .add_text(join(flags, " "))
                              .add_text(env_sources_hash())
                              .text();
  if (Built built = current_build(recall("builds", key).value_or(""), compiler);
      !built.library.empty()) {
    return built;
  }
  if (compiler.empty()) {
    throw InputError(
        "{} must be compiled, and there is no C++ compiler; install g++ or clang++, or set CXX",
        source.string());
  }
  if (build == Build::kChecked) check_last_arrays(compiler, flags);
  const auto [built, record] = run_compiler(source, compiler, flags);
  remember("builds", key, record);
  return built;
}

}  // namespace stonezero
