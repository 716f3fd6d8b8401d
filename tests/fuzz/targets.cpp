#include "tests/fuzz/targets.h"

#include <cstdlib>
#include <sstream>

#include "agent/arena/record_file.h"
#include "agent/bot_names.h"
#include "agent/gtp/gtp.h"
#include "agent/ugi/ugi.h"
#include "env/picture.h"
#include "env/registry.h"
#include "selfplay/replay.h"
#include "selfplay/shard_file.h"
#include "train/config/config.h"
#include "train/store/checkpoint.h"

namespace stonezero {
namespace {

void require(bool holds) {
  if (!holds) throw std::logic_error("a parser accepted what it should not have");
}

template <class Work>
bool accepts(const Work& work) {
  try {
    work();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

// True if any game accepts.
template <class Work>
bool any_game(const Work& work) {
  static const std::array games = {
      make_game("stones"),
      make_game("connect-four"),
      make_game("fal-dachai"),
      make_game("fal-dachai", {{"move", "any"}, {"take", "orthogonal"}, {"chain", "forced"}}),
      make_game("go"),
      make_game("chess"),
      make_game("backgammon"),
      make_game("2048"),
      make_game("ludo"),
      make_game("pig")};
  return std::ranges::count_if(games, [&](auto& game) { return accepts([&] { work(game); }); }) > 0;
}

// With its checksum put right, since no mutation would otherwise get past it.
std::string resealed(std::string_view bytes) {
  std::string whole(bytes);
  const std::string sum = stored_checksum(read_safetensors(bytes));
  if (const size_t at = whole.find("crc32:"); at != std::string::npos)
    whole.replace(at, sum.size(), sum);
  return whole;
}

bool position(std::string_view bytes) {
  return any_game([&](const std::shared_ptr<const Game>& game) {
    const State state = game->parse(bytes);
    require(game->parse(game->text(state)) == state && !picture(*game, state).empty());
    require(game->legal_actions(state).empty() == game->status(state).over());
    States states = {state};
    for (const Action action : game->legal_actions(state)) {
      states.push_back(game->after(state, action));
      const State bare = game->without_history(states.back());
      require(accepts([&] { require(game->parse(game->text(bare)) == bare); }));
    }
    PositionBatch batch(game->info(), states.size());
    game->describe(states, batch);
    require(std::ranges::max(batch.actions.counts) <= game->info().max_legal);
    NumberLists features(game->info().max_features, 1);
    for (const uint32_t row : batch.all_rows()) {
      if (!batch.statuses[row].over()) batch.list_features({&row, 1}, features);
      require(features.counts[0] <= game->info().max_features);
    }
  });
}

// A move on each line, from the start.
bool moves(std::string_view bytes) {
  return any_game([&](const std::shared_ptr<const Game>& game) {
    State state = game->initial_state();
    for (const std::string_view move : split(trim(bytes), '\n')) {
      const Action action = game->parse_move(state, move);
      require(game->is_legal(state, action));
      state = game->after(state, action);
    }
  });
}

// `random` answers at once, whatever the limits are.
bool ugi(std::string_view bytes) {
  return any_game([&](const std::shared_ptr<const Game>& game) {
    std::istringstream in{std::string(bytes)};
    std::ostringstream out;
    require(accepts([&] { serve_ugi(*game, load_bot(game, "random"), in, out); }));
    if (out.str().find("info string error") != std::string::npos) throw InputError("refused");
  });
}

bool gtp(std::string_view bytes) {
  static const std::array games = {make_game("go"), make_game("hex")};
  return std::ranges::count_if(games, [&](const std::shared_ptr<const Game>& game) {
           std::istringstream in{std::string(bytes)};
           std::ostringstream out;
           require(accepts([&] { serve_gtp(*game, load_bot(game, "random"), {}, in, out); }));
           return out.str().find('?') == std::string::npos;
         }) > 0;
}

bool model(std::string_view bytes) {
  return accepts([&] {
    const std::string clean = encode_model(decode_model(resealed(bytes)));
    require(accepts([&] { require(encode_model(decode_model(clean)) == clean); }));
  });
}

bool checkpoint(std::string_view bytes) {
  return accepts([&] {
    const Checkpoint read = decode_checkpoint(resealed(bytes));
    require(read.first_shard <= read.end_shard && (read.module || read.model.net->finite()));
    require(accepts([&] { decode_checkpoint(encode_checkpoint(read)); }));
  });
}

bool shard(std::string_view bytes) {
  return accepts([&] {
    const StoredShard read = decode_shard(resealed(bytes));
    require(accepts([&] {
      require(decode_shard(encode_shard(*read.game, read.shard)).shard.entries ==
              read.shard.entries);
    }));
    if (read.shard.samples.empty()) return;
    ReplayWindow window(*read.game);
    window.add(read.shard, {.samples = 1000});
    TrainingBatch batch(read.game->info(), 64);
    Random random(1);
    window.draw(random, batch);
    require(std::ranges::all_of(batch.policies, [](float p) { return p >= 0 && p <= 1; }));
  });
}

bool record(std::string_view bytes) {
  return accepts([&] {
    const StoredRecord read = decode_record(bytes, 1);
    require(accepts([&] {
      const GameRecord again = decode_record(record_line(*read.game, read.record), 1).record;
      require(again.actions == read.record.actions && again.result == read.record.result);
    }));
  });
}

bool config(std::string_view bytes) {
  return accepts([&] {
    const TrainConfig read = resolve_config(parse_config_file(std::string(bytes), "fuzz"), {});
    require(accepts([&] {
      const TrainConfig again = resolve_config(parse_config_file(config_text(read), ""), {});
      require(again.seed == read.seed);
    }));
  });
}

}  // namespace

const std::map<std::string, FuzzTarget>& fuzz_targets() {
  static const std::map<std::string, FuzzTarget> targets = {
      {"checkpoint", checkpoint}, {"config", config}, {"gtp", gtp},
      {"model", model},           {"moves", moves},   {"position", position},
      {"record", record},         {"shard", shard},   {"ugi", ugi}};
  return targets;
}

}  // namespace stonezero

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's entry point
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const name = std::getenv("STONEZERO_FUZZ_TARGET");
  static const auto target = stonezero::fuzz_targets().at(name != nullptr ? name : "");
  target({reinterpret_cast<const char*>(data), size});
  return 0;
}
