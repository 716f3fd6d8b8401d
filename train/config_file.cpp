#include "train/config_file.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <map>

#include "core/files.h"

namespace stonezero {
namespace {

constexpr size_t kMaxConfigBytes = 1 << 20;
constexpr int kMaxDocuments = 16;  // all but one must be empty

// At a stray comma outside any list, yaml-cpp finds empty documents for ever. So they are counted
// before any is built.
class DocumentCounter final : public YAML::EventHandler {
 public:
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (++documents_ > kMaxDocuments) throw YAML::Exception(mark, "a stray comma, or too many ---");
  }
  // NOLINTBEGIN(readability-named-parameter)
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
  void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t,
                const std::string&) override {}
  void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                       YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                  YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}
  // NOLINTEND(readability-named-parameter)

 private:
  int documents_ = 0;
};

std::vector<YAML::Node> documents_in(const std::string& yaml) {
  std::istringstream in(yaml);
  YAML::Parser parser(in);
  DocumentCounter counter;
  while (parser.HandleNextDocument(counter)) {
  }
  return YAML::LoadAll(yaml);
}

// Adds the mapping's values, under dotted keys.
void flatten(const YAML::Node& mapping, const std::string& prefix, const std::string& file,
             std::vector<Override>& settings) {
  std::map<std::string, int> lines;
  for (const auto& item : mapping) {
    const int line = item.first.Mark().line + 1;
    const std::string source = concat(file, ":", line);
    const std::string key = prefix + item.first.Scalar();
    if (!lines.emplace(key, line).second) {
      throw InputError(source, ": key ", quote(key), " is repeated from line ", lines[key]);
    }
    if (is_section(key) && (item.second.IsMap() || item.second.IsNull())) {
      flatten(item.second, key + ".", file, settings);
    } else {
      // Anything but a scalar is refused once the key is known to exist.
      settings.push_back({key, item.second.IsScalar() ? item.second.Scalar() : "", source});
    }
  }
}

// The parser's own messages do not name these, and most of them cannot be seen.
std::string_view likely_cause(const std::string& yaml) {
  const auto holds = [&](std::string_view part) { return yaml.find(part) != std::string::npos; };
  if (holds("\n\t")) return "; indent with spaces, not tabs";
  if (holds("\xC2\xA0")) return "; replace its non-breaking spaces with plain ones";
  if (holds("```")) return "; remove the ``` lines";
  if (holds("\r") && !holds("\n")) return "; save it with LF or CRLF line ends, not CR";
  return "";
}

}  // namespace

std::vector<Override> read_settings(const std::string& yaml, const std::string& file) {
  std::vector<Override> settings;
  try {
    std::vector<YAML::Node> documents = documents_in(yaml);
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.size() != 1 || !documents[0].IsMap()) {
      throw InputError(file, ": a config is one YAML mapping, with lines such as 'game: stones'",
                       likely_cause(yaml));
    }
    flatten(documents[0], "", file, settings);
  } catch (const YAML::Exception& error) {
    throw InputError(file, ":", error.mark.line + 1, ": not valid YAML: ", error.msg,
                     likely_cause(yaml));
  }
  return settings;
}

std::vector<Override> read_settings(const std::filesystem::path& path) {
  return read_settings(read_file(path, kMaxConfigBytes), path.string());
}

}  // namespace stonezero
