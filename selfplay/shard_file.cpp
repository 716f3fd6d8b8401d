#include "selfplay/shard_file.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include "core/os/files.h"
#include "formats/stored_file.h"
#include "nn/value_head.h"

namespace stonezero {
namespace {

constexpr StoredFormat kFormat = {"shard", 2};  // a duel's is still of version 1
// A byte for each game. Only a game file's rules can change, so only its shards have it.
constexpr const char* kResultsName = "result";
constexpr float kRounding = 1e-4F;

// The file's tensors, each of one dimension.
struct Columns {
  std::vector<char> starts;           // a line of position text for each game
  std::vector<uint32_t> game_length;  // by game
  std::vector<uint16_t> action;       // this and the next three are by sample
  std::vector<float> value;
  std::vector<float> draw;
  std::vector<uint16_t> policy_size;
  std::vector<uint16_t> policy_action;  // this and the next are by policy entry
  std::vector<uint16_t> policy_weight;
  std::vector<float> shares;  // from version 2: by sample and seat, among more than two players
  std::vector<float> payoff;  // from version 2: by game, if it is solo

  template <class Visit>
  void for_each(int version, const Visit& visit) {
    visit("starts", "U8", starts);
    visit("game_length", "U32", game_length);
    visit("action", "U16", action);
    visit("value", "F32", value);
    visit("draw", "F32", draw);
    visit("policy_size", "U16", policy_size);
    visit("policy_action", "U16", policy_action);
    visit("policy_weight", "U16", policy_weight);
    if (version < 2) return;
    visit("shares", "F32", shares);
    visit("payoff", "F32", payoff);
  }
};

void require(bool holds, std::string_view problem) {
  if (!holds) throw InputError("its games are not valid: {}", problem);
}

bool is_share(float number) { return std::abs(number - 0.5F) <= 0.5F + kRounding; }

Columns read_columns(const StoredFile& stored) {
  const TensorFile& file = stored.file;
  const GameInfo& info = stored.game->info();
  Columns columns;
  columns.for_each(stored.format.version, [&]<class T>(const char* name, const char* type,
                                                       std::vector<T>& column) {
    const auto found = file.tensors.find(name);
    const std::string_view bytes = found == file.tensors.end() ? "" : found->second.bytes;
    column.resize(bytes.size() / sizeof(T));
    if (found == file.tensors.end() || found->second.type != type ||
        bytes.size() % sizeof(T) != 0 ||
        found->second.shape != std::vector<int64_t>{std::ssize(column)}) {
      throw InputError("it has no {} tensor {} of one dimension", type, name);
    }
    if (!bytes.empty()) std::memcpy(column.data(), bytes.data(), bytes.size());
  });

  const auto sum = [](const auto& sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), size_t{0});
  };
  const size_t samples = sum(columns.game_length);
  const size_t entries = sum(columns.policy_size);
  require(columns.action.size() == samples && columns.value.size() == samples &&
              columns.draw.size() == samples && columns.policy_size.size() == samples &&
              columns.policy_action.size() == entries && columns.policy_weight.size() == entries &&
              columns.shares.size() == samples * shares_kept(info) &&
              columns.payoff.size() == (info.seats == 1 ? columns.game_length.size() : 0) &&
              entries <= std::numeric_limits<uint32_t>::max(),
          "the sizes of its tensors disagree");
  return columns;
}

// Adds the next sample, at `state`. `marks` is scratch space, by action.
void read_sample(const Game& game, const Columns& columns, const State& state,
                 std::vector<uint8_t>& marks, Shard& shard) {
  const size_t row = shard.samples.size();
  const Sample sample = {state,
                         {columns.value[row], columns.draw[row]},
                         static_cast<uint32_t>(shard.entries.size()),
                         columns.policy_size[row],
                         columns.action[row]};
  game.legal_masks(only(state), marks.data());
  const auto marked = [&](Action action) { return action < marks.size() && marks[action] != 0; };
  const bool chance = game.info().chance && game.status(state).chance;
  require(chance ? game.is_legal(state, sample.action) : marked(sample.action),
          "an action is illegal");
  const float largest = game.info().seats == 1 ? std::numeric_limits<float>::max() : 1 + kRounding;
  require(std::abs(sample.value.score) <= largest && is_share(sample.value.draw),
          "a value is out of range");
  require(chance || sample.entries > 0, "a policy is empty");
  for (size_t i = 0; i < sample.entries; ++i) {
    const PolicyEntry entry = {columns.policy_action[sample.first_entry + i],
                               columns.policy_weight[sample.first_entry + i]};
    require(marked(entry.action) && entry.weight > 0,
            "a policy has an illegal, repeated or weightless action");
    marks[entry.action] = 0;
    shard.entries.push_back(entry);
  }
  shard.samples.push_back(sample);
}

std::string results_of(const Shard& shard) {
  std::string results;
  for (const GameEnd& end : shard.games) results += static_cast<char>(end.result);
  return results;
}

StoredShard shard_of(const StoredFile& stored) {
  const Game& game = *stored.game;
  game.check_notation(stored.id);
  const Columns columns = read_columns(stored);
  require(std::ranges::count(columns.starts, '\n') == std::ssize(columns.game_length),
          "it needs one start for each game");
  const auto starts = split({columns.starts.data(), columns.starts.size()}, '\n');

  Shard shard;
  shard.samples.reserve(columns.action.size());
  shard.entries.reserve(columns.policy_action.size());
  std::vector<uint8_t> marks(game.info().actions);
  for (size_t number = 0; number < columns.game_length.size(); ++number) {
    State state = game.parse(starts[number]);
    for (uint32_t done = 0; done < columns.game_length[number]; ++done) {
      read_sample(game, columns, state, marks, shard);
      state = game.after(state, shard.samples.back().action);
    }
    const Status status = game.status(state);
    require(status.over() && columns.game_length[number] > 0, "a game is unfinished or empty");
    shard.end_game(status.result, solo_payoff(game, state));
    require(columns.payoff.empty() || columns.payoff[number] == shard.games.back().payoff,
            "a game now has another score");
  }
  require(std::ranges::all_of(columns.shares, is_share), "a value is out of range");
  shard.shares = columns.shares;
  const auto results = stored.file.tensors.find(kResultsName);
  require(results == stored.file.tensors.end() || results->second.bytes == results_of(shard),
          "a game now has another result");
  return {stored.game, std::move(shard)};
}

}  // namespace

std::string encode_shard(const Game& game, const Shard& shard) {
  Columns columns;
  uint32_t first = 0;
  for (const GameEnd& end : shard.games) {
    const std::string line = game.text(shard.samples[first].state) + "\n";
    columns.starts.insert(columns.starts.end(), line.begin(), line.end());
    columns.game_length.push_back(end.samples - first);
    if (game.info().seats == 1) columns.payoff.push_back(end.payoff);
    first = end.samples;
  }
  for (const Sample& sample : shard.samples) {
    columns.action.push_back(sample.action);
    columns.value.push_back(sample.value.score);
    columns.draw.push_back(sample.value.draw);
    columns.policy_size.push_back(sample.entries);
  }
  for (const PolicyEntry& entry : shard.entries) {
    columns.policy_action.push_back(entry.action);
    columns.policy_weight.push_back(entry.weight);
  }

  columns.shares = shard.shares;
  const StoredFormat format = {kFormat.kind, game.info().is_duel() ? 1 : kFormat.version};
  TensorFile file;
  columns.for_each(format.version, [&]<class T>(const char* name, const char* type,
                                                const std::vector<T>& column) {
    const auto* bytes = reinterpret_cast<const char*>(column.data());
    file.tensors[name] = {{std::ssize(column)}, {bytes, column.size() * sizeof(T)}, type};
  });
  const std::string results = results_of(shard);
  if (!game.fingerprint().empty())
    file.tensors[kResultsName] = {{std::ssize(results)}, results, "U8"};
  return write_stored(format, game, std::move(file));
}

void save_shard(const Game& game, const Shard& shard, const std::filesystem::path& path) {
  const std::string bytes = encode_shard(game, shard);
  if (bytes.size() > kMaxShardBytes) {
    throw RunError("{}: would be over the limit of {} bytes", path.string(), kMaxShardBytes);
  }
  write_file_atomically(path, bytes);
}

StoredShard decode_shard(std::string_view bytes) { return shard_of(read_stored(kFormat, bytes)); }

StoredShard decode_shard_for(std::string_view bytes, const Game& game) {
  return shard_of(read_stored(kFormat, bytes, &game));
}

StoredShard load_shard(const std::filesystem::path& path) {
  return decode_file(path, kMaxShardBytes, decode_shard);
}

}  // namespace stonezero
