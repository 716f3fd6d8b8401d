// Proofs and defences, against plain minimax.
#include "agent/bots/endgame.h"

#include "agent/bot_names.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

std::string model_of(const Game& game) {
  return source_path(formatted("models/{}.safetensors", game.info().name));
}

// `winner` can end the game before its next turn is over, whatever comes first.
bool wins_in_a_turn(const Game& game, const State& state, Player winner, bool begun = false) {
  const Status status = game.status(state);
  if (status.over()) return status.result == win_for(winner);
  const bool moving = status.player == winner;
  if (begun && !moving) return false;
  for (const Action action : game.legal_actions(state)) {
    if (wins_in_a_turn(game, game.after(state, action), winner, moving) == moving) return moving;
  }
  return !moving;
}

TEST_P(EveryGame, NoBudgetGivesAFalseProof) {
  const auto brief =
      GetParam() == "fal-dachai" ? make_game(GetParam(), {{"turn_limit", "2"}}) : game;
  const auto states = brief == game ? small_endings(*game, 150) : late_positions(*brief, 300);
  for (const std::string& name : {std::string("alphabeta"), model_of(*game)}) {
    const auto agent = load_bot(brief, name).make_agent();
    int proofs = 0;
    for (const State state : states) {
      const int truth = brute_force(*brief, state);
      for (int64_t nodes = 1; nodes < 300; nodes += 1 + (nodes / 4)) {
        agent->new_game(nodes);
        const Analysis analysis = agent->think(state, {.nodes = nodes});
        if (!analysis.proof) continue;
        ++proofs;
        ASSERT_EQ(reward(analysis.proof->result, brief->status(state).player), truth)
            << name << " at " << nodes << " nodes: " << brief->text(state);
        ASSERT_EQ(brute_force(*brief, state, analysis.best()), truth);
        State end = state;
        for (const Action action : analysis.line) end = brief->after(end, action);
        ASSERT_EQ(brief->status(end).result, analysis.proof->result) << brief->text(state);
        ASSERT_EQ(std::ssize(analysis.line), analysis.proof->actions) << brief->text(state);
      }
    }
    EXPECT_GT(proofs, 100) << name;
  }
}

TEST_P(EveryGame, ACarefulBotStopsAWinInOneTurnIfAnyMoveDoes) {
  // A net that knows nothing finds the fewest blocks by itself.
  const auto blank = std::make_shared<Net>(Net::random(NetShape::parse("mlp:8", info), 1));
  for (const Bot& bot : {net_bot(game, blank, "blank"), load_bot(game, model_of(*game)),
                         load_bot(game, model_of(*game) + "@level=4")}) {
    const auto agent = bot.make_agent();
    int threats = 0;
    for (const State state : late_positions(*game, 200)) {
      const Player opponent = other(game->status(state).player);
      const auto loses = [&](Action action) {
        return wins_in_a_turn(*game, game->after(state, action), opponent);
      };
      const std::vector<Action> legal = game->legal_actions(state);
      if (std::ranges::none_of(legal, loses) || std::ranges::all_of(legal, loses)) continue;
      agent->new_game(++threats);
      ASSERT_FALSE(loses(agent->think(state, {.nodes = kCarefulNodes}).best()))
          << bot.name << ": " << game->text(state);
    }
    EXPECT_GT(threats, 20);
  }
}

TEST(Endgame, ALostBotTakesTheLongestDefence) {
  const auto game = make_game("connect-four");
  constexpr int kHorizon = 6;
  for (const std::string& name : {std::string("alphabeta"), model_of(*game)}) {
    const auto agent = load_bot(game, name).make_agent();
    int choices = 0;
    for (const State state : late_positions(*game, 150)) {
      const Player opponent = other(game->status(state).player);
      const int longest = win_distance(*game, state, opponent, kHorizon);
      if (longest > kHorizon || longest <= 2) continue;
      agent->new_game(++choices);
      const Analysis analysis = agent->think(state, {.nodes = 5000});
      const State next = game->after(state, analysis.best());
      ASSERT_EQ(1 + win_distance(*game, next, opponent, kHorizon - 1), longest)
          << name << ": " << game->text(state);
      ASSERT_EQ(analysis.proof.value_or(Proof()).actions, longest);
    }
    EXPECT_GT(choices, 20);
  }
}

// Seen to their ends, these turns have billions of lines, or lines with no end.
TEST(Endgame, ACheckOfTheNextTurnIsBounded) {
  for (const char* endless : {"no", "yes"}) {
    const auto game = example_game("unruly", {{"endless", endless}});
    const State start = game->initial_state();
    Analysis analysis;
    analysis.line = {game->legal_actions(start).back()};
    analysis.value = {-1, 0};
    hold_out(*game, start, {.nodes = kCarefulNodes}, Stopwatch(), analysis);
    EXPECT_EQ(analysis.best(), game->legal_actions(start).back());
    EXPECT_FALSE(analysis.proof);
  }
}

TEST(Endgame, AThreatIsStoppedOnTheLargestBoard) {
  const auto game = example_game("hex", {{"size", "19"}});
  State state = game->initial_state();
  for (int rank = 1; rank <= 18; ++rank) {  // Black's file lacks only s19
    state = game->after(state, game->parse_move(state, formatted("s{}", rank)));
    state = game->after(state, game->parse_move(state, rank < 18 ? formatted("a{}", rank) : "r19"));
  }
  state = game->after(state, game->parse_move(state, "j10"));
  Analysis analysis;
  analysis.line = {game->parse_move(state, "b1")};
  hold_out(*game, state, {.nodes = kCarefulNodes}, Stopwatch(), analysis);
  EXPECT_EQ(game->move_text(state, analysis.best()), "s19");
}

}  // namespace
}  // namespace stonezero
