#include "train/store/metrics_log.h"

#include <algorithm>
#include <array>

#include "core/json.h"
#include "core/os/files.h"
#include "train/run_files.h"

namespace stonezero {
namespace {

constexpr size_t kMaxMetricsBytes = size_t{1} << 32;

constexpr std::array<std::pair<const char*, const char*>, 13> kTags = {{
    {"loss", "loss/total"},
    {"policy_loss", "loss/policy"},
    {"value_loss", "loss/value"},
    {"learning_rate", "learner/learning_rate"},
    {"window", "learner/window"},
    {"game_length", "selfplay/game_length"},
    {"draw_rate", "selfplay/draw_rate"},
    {"first_player_win_rate", "selfplay/first_player_win_rate"},
    {"simulations_per_second", "selfplay/simulations_per_second"},
    {"cache_hit_rate", "selfplay/cache_hit_rate"},
    {"staleness", "selfplay/staleness"},
    {"workers", "selfplay/workers"},
    {"peak_memory_mb", "machine/peak_memory_mb"},
}};

// Discarded if it is not JSON.
nlohmann::json parse_line(std::string_view line) {
  return nlohmann::json::parse(line, nullptr, /*allow_exceptions=*/false);
}

// 0 if the line has none.
double iteration_of(std::string_view line) {
  const auto fields = parse_line(line);
  const auto found = fields.find("iteration");
  return found != fields.end() && found->is_number() ? found->get<double>() : 0;
}

std::map<std::string, double> scalars_of(std::string_view line) {
  const auto fields = parse_line(line);
  const bool partial = fields.contains("partial") && fields["partial"] == true;
  std::map<std::string, double> scalars;
  for (const auto& [key, tag] : kTags) {
    if (partial && std::string_view(tag).starts_with("selfplay/")) continue;
    if (fields.contains(key) && fields[key].is_number()) scalars[tag] = fields[key];
  }
  return scalars;
}

std::string read_metrics(const std::filesystem::path& run) {
  const std::filesystem::path path = run / kRunMetricsName;
  return exists(path) ? read_file(path, kMaxMetricsBytes) : "";
}

}  // namespace

int last_logged_iteration(const std::filesystem::path& run) {
  const std::string text = read_metrics(run);
  double last = 0;
  for (auto lines = split(text, '\n'); !lines.empty() && last == 0; lines.pop_back()) {
    last = iteration_of(lines.back());
  }
  return static_cast<int>(std::clamp(last, 0.0, 2e9));
}

MetricsLog::MetricsLog(const std::filesystem::path& run, const Checkpoint& start)
    : path_(run / kRunMetricsName), events_(run) {
  const std::string text = read_metrics(run);
  std::vector<std::string_view> lines = split(text, '\n');
  size_t kept = text.size() - lines.back().size();  // what follows the last line end is torn
  lines.pop_back();
  double last = 0;
  for (; !lines.empty() && last == 0; lines.pop_back()) {
    const double iteration = iteration_of(lines.back());
    if (iteration <= start.iteration) {
      last = iteration;
    } else {
      kept = lines.back().data() - text.data();
    }
  }
  if (kept < text.size()) std::filesystem::resize_file(path_, kept);
  const bool missing = last < start.iteration;
  events_.discard_from(missing ? static_cast<int>(last) + 1 : start.iteration + 1);
  if (missing) log(start, last + 1);
}

void MetricsLog::log(const Checkpoint& checkpoint, double from) {
  std::vector<std::pair<int, std::string_view>> lines;
  for (const std::string_view line : split(checkpoint.earlier_metrics, '\n')) {
    const double iteration = iteration_of(line);
    if (iteration >= std::max(from, 1.0) && iteration < checkpoint.iteration) {
      lines.emplace_back(static_cast<int>(iteration), line);
    }
  }
  lines.emplace_back(checkpoint.iteration, checkpoint.metrics);

  std::string text;
  for (const auto& [iteration, line] : lines) text.append(line).push_back('\n');
  append_to_file(path_, text);
  for (const auto& [iteration, line] : lines) events_.add(iteration, scalars_of(line));
  events_.write();
}

void MetricsLog::log(int iteration, EloEstimate rating) {
  events_.add(iteration, {{"rating/elo", rating.elo}, {"rating/margin", rating.margin}});
  events_.write();
}

}  // namespace stonezero
