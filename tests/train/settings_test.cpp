#include "train/config/settings.h"

#include <cmath>

#include "core/os/files.h"
#include "search/graph/settings.h"
#include "tests/support/support.h"
#include "train/config/config.h"

namespace stonezero {
namespace {

// 10⁶, 65,536 or 0.001.
std::string bound_text(double bound) {
  const auto exponent = static_cast<int>(std::lround(std::log10(bound > 0 ? bound : 1)));
  if (std::abs(exponent) >= 6 && std::abs((bound / std::pow(10, exponent)) - 1) < 1e-9) {
    constexpr std::array kRaised = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    std::string text = exponent < 0 ? "10⁻" : "10";
    for (const char digit : std::to_string(std::abs(exponent))) text += kRaised[digit - '0'];
    return text;
  }
  std::string text = formatted("{}", bound);
  for (auto at = std::ssize(text) - 3; bound >= 1000 && at > 0; at -= 3) text.insert(at, ",");
  return text;
}

void expect_table(const std::string& page, std::string_view title, std::span<const Setting> rows) {
  std::string table = formatted("\n\n| {} | Default | Range | Means |\n|---|---|---|---|\n", title);
  for (const Setting& row : rows) {
    const std::string fallback = row.text().empty() ? "" : formatted(" `{}`", row.text());
    const std::string range =
        row.is_text() || row.is_switch()
            ? ""
            : formatted(" {} to {}", bound_text(row.low), bound_text(row.high));
    table += formatted("| `{}` |{} |{} | {} |\n", row.name, fallback, range, row.help);
  }
  std::string manual = read_file(source_path(page), 100'000);
  std::erase(manual, '\r');
  EXPECT_NE(manual.find(table + "\n"), std::string::npos) << page << " needs:" << table;
}

TEST(Settings, TheManualsTablesAreGeneratedFromThem) {
  TrainConfig defaults;
  expect_table("docs/configuration.md", "Key", train_settings(defaults));
  SearchSettings search;
  expect_table("docs/commands.md", "Setting", search_settings(search));
}

TEST(Settings, EveryNumberIsSetAloneStoredAndBounded) {
  const auto parse = [](const std::string& key, double value) {
    const std::string yaml = "game: stones\nselfplay: {positions: starts.txt}";
    const ConfigFile file = parse_config_file(yaml, "run.yaml");
    return resolve_config(file, {{key, formatted("{}", value), "--set"}});
  };
  TrainConfig defaults;
  const std::vector<Setting> rows = train_settings(defaults);
  for (const Setting& row : rows) {
    if (row.is_text() || row.name == kSizedForKey) continue;  // a run stores what it scaled
    const double value = row.number() == row.high ? row.low : row.high;
    const ConfigFile file = parse_config_file(config_text(parse(row.name, value)), "stored.yaml");
    TrainConfig stored = resolve_config(file, {});
    const std::vector<Setting> read = train_settings(stored);
    for (size_t i = 0; i < rows.size(); ++i) {
      if (rows[i].is_text()) continue;
      EXPECT_EQ(read[i].number(), rows[i].name == row.name ? value : rows[i].number()) << row.name;
    }
    for (const double outside : {row.low - 1, row.high + 1}) {
      EXPECT_TRUE(refuses([&] { parse(row.name, outside); }, row.name + " must be"));
    }
  }
}

}  // namespace
}  // namespace stonezero
