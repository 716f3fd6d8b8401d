#include "train/config/config_file.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <map>

#include "core/os/files.h"
#include "env/registry.h"
#include "nn/model.h"
#include "train/run_files.h"

namespace stonezero {
namespace {

constexpr size_t kMaxConfigBytes = 1 << 20;
constexpr int kMaxDocuments = 16;  // all but one must be empty
// The usual causes, which cannot be seen and which the parser's own messages do not name.
constexpr std::string_view kAdvice =
    ". Use plain spaces, not tabs or non-breaking spaces, with LF or CRLF line ends and no ``` "
    "lines";

// Debian's yaml-cpp 0.7 exports none of the library's own handlers.
struct IgnoredEvents final : YAML::EventHandler {
  using Mark = const YAML::Mark&;
  using Text = const std::string&;
  using Anchor = YAML::anchor_t;
  using Style = YAML::EmitterStyle::value;

  void OnDocumentStart(Mark /*at*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(Mark /*at*/, Anchor /*anchor*/) override {}
  void OnAlias(Mark /*at*/, Anchor /*anchor*/) override {}
  void OnScalar(Mark /*at*/, Text /*tag*/, Anchor /*anchor*/, Text /*value*/) override {}
  void OnSequenceStart(Mark /*at*/, Text /*tag*/, Anchor /*anchor*/, Style /*style*/) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(Mark /*at*/, Text /*tag*/, Anchor /*anchor*/, Style /*style*/) override {}
  void OnMapEnd() override {}
};

// At a stray comma outside any list, YAML::LoadAll finds empty documents for ever, and YAML::Load
// would drop a second document in silence. So they are counted before any is built.
std::vector<YAML::Node> documents_in(const std::string& yaml, const std::string& file) {
  std::istringstream in(yaml);
  YAML::Parser parser(in);
  IgnoredEvents handler;
  for (int count = 0; count <= kMaxDocuments; ++count) {
    if (!parser.HandleNextDocument(handler)) return YAML::LoadAll(yaml);
  }
  throw InputError("{}: not valid YAML: a stray comma, or too many ---", file);
}

// Adds the mapping's values, under dotted keys.
void flatten(const YAML::Node& mapping, const std::string& prefix, const std::string& file,
             std::vector<Override>& settings) {
  std::map<std::string, int> lines;
  for (const auto& item : mapping) {
    const int line = item.first.Mark().line + 1;
    const std::string source = formatted("{}:{}", file, line);
    const std::string key = prefix + item.first.Scalar();
    if (!lines.emplace(key, line).second) {
      throw InputError("{}: key {} is repeated from line {}", source, quote(key), lines[key]);
    }
    if (is_section(key) && (item.second.IsMap() || item.second.IsNull())) {
      flatten(item.second, key + ".", file, settings);
    } else {
      // Anything but a scalar is refused once the key is known to exist.
      settings.push_back({key, item.second.IsScalar() ? item.second.Scalar() : "", source});
    }
  }
}

// By whatever link it is named, and also where only its model has come with it.
bool written_by_a_run(const std::filesystem::path& config) {
  std::error_code unreadable;
  return std::ranges::any_of(
      std::array{config, canonical(config, unreadable)}, [&](const auto& path) {
        const std::filesystem::path folder = path.parent_path() / ".";
        return lower(path.filename().string()) == kRunConfigName &&
               (holds_run(folder) || exists(folder / kRunModelName, unreadable));
      });
}

}  // namespace

const Override* last_setting(const std::vector<Override>& settings, std::string_view key) {
  const auto found = std::ranges::find(settings.rbegin(), settings.rend(), key, &Override::key);
  return found == settings.rend() ? nullptr : &*found;
}

std::filesystem::path run_of(const std::filesystem::path& config) {
  const std::filesystem::path folder = config.has_parent_path() ? config.parent_path() : ".";
  return config.filename() == kRunConfigName && holds_run(folder) ? folder : "";
}

ConfigFile parse_config_file(const std::string& yaml, const std::string& file) {
  std::vector<Override> settings;
  try {
    std::vector<YAML::Node> documents = documents_in(yaml, file);
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.size() != 1 || !documents[0].IsMap()) {
      throw InputError("{}: a config is one YAML mapping, with lines such as 'game: stones'{}",
                       file, kAdvice);
    }
    flatten(documents[0], "", file, settings);
  } catch (const YAML::Exception& error) {
    throw InputError("{}:{}: not valid YAML: {}{}", file, error.mark.line + 1, error.msg, kAdvice);
  }
  return {file, std::move(settings)};
}

ConfigFile read_config_file(const std::filesystem::path& path) {
  ConfigFile file = parse_config_file(read_file(path, kMaxConfigBytes), path.string());
  const bool of_run = written_by_a_run(path);
  file.may_compile = !of_run && last_setting(file.settings, kFingerprintKey) == nullptr;
  for (auto& [key, value, source] : file.settings) {
    const bool game_file = key == "game" && is_game_file(value);
    if (game_file && !file.may_compile) {
      throw InputError(
          "{}: {} never compiles a game file, so {} was not opened; {}", source,
          of_run ? "a run's own config" : "a config with a game_fingerprint", quote(value),
          of_run ? "write the game's name there, and give its file with --game FILE"
                 : "delete that key, or write the game's name and give its file with --game FILE");
    }
    if (game_file || (key == kPositionsKey && !value.empty())) value = path.parent_path() / value;
  }
  return file;
}

}  // namespace stonezero
