#include "nn/model.h"

#include <algorithm>
#include <limits>

#include "formats/safetensors.h"
#include "nn/cpu/cpu_evaluator.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

Model tiny_model(const std::string& name, const RuleOptions& rules = {}) {
  const auto game = make_game(name, rules);
  return {game, std::make_shared<Net>(Net::random(NetShape::parse("mlp:8", game->info()), 1))};
}

TEST(ModelFile, KeepsTheGameTheRulesAndEveryWeight) {
  const TemporaryFolder folder;
  const Model saved = tiny_model("fal-dachai", {{"take", "orthogonal"}});
  save_model(saved, folder / "model.safetensors");
  const Model loaded = load_model(folder / ".");
  EXPECT_EQ(loaded.game->rules(), saved.game->rules());
  for (size_t i = 0; i < saved.net->tensors.size(); ++i) {
    EXPECT_TRUE(std::ranges::equal(loaded.net->tensors[i], saved.net->tensors[i]));
  }
  EXPECT_TRUE(refuses([&] { load_model(folder / ".", *make_game("stones")); },
                      "plays fal-dachai, not stones"));
}

TEST(ModelFile, AnyCutOrFlippedBitIsRefused) {
  const std::string bytes = encode_model(tiny_model("connect-four"));
  const size_t header_end = bytes.find("}}") + 40;
  for (size_t at = 0; at < bytes.size(); at += at < header_end ? 1 : 61) {
    ASSERT_THROW(decode_model(bytes.substr(0, at)), InputError) << at;
    for (int place = 0; place < 8; ++place) {
      std::string damaged = bytes;
      damaged[at] = static_cast<char>(damaged[at] ^ (1 << place));
      ASSERT_THROW(decode_model(damaged), InputError) << at << " bit " << place;
    }
  }
  EXPECT_THROW(decode_model(bytes + '\0'), InputError);
}

TEST(ModelFile, RefusalsGiveTheCause) {
  const Model model = tiny_model("connect-four");
  const std::string bytes = encode_model(model);
  TensorFile file = read_safetensors(bytes);
  const auto decode = [&] { decode_model(write_safetensors(file)); };
  file.metadata["game"] = "stones";
  EXPECT_TRUE(refuses(decode, "checksum"));
  file.metadata["format_version"] = "3";
  EXPECT_TRUE(refuses(decode, "newer StoneZero"));
  file.metadata.clear();
  EXPECT_TRUE(refuses(decode, "not a StoneZero model"));
  EXPECT_TRUE(refuses([] { decode_model("game: stones\n"); }, "not a safetensors file"));
  EXPECT_TRUE(refuses([&] { decode_model(bytes.substr(0, bytes.size() - 4)); }, "cut short"));

  const auto broken = std::make_shared<Net>(model.net->shape);
  broken->tensors[1][0] = std::numeric_limits<float>::quiet_NaN();
  EXPECT_TRUE(refuses([&] { decode_model(encode_model({model.game, broken})); }, "not finite"));
}

// The expected values were recorded with the file. If this fails, features or action numbers have
// changed meaning, and users' models would play nonsense.
TEST(ModelFile, Version1FilesOpenAndAnswerAsTheyDid) {
  const std::map<std::string, double> expected = {{"stones", -5.2773},
                                                  {"fal-dachai", -16.0204},
                                                  {"connect-four", 0.5108},
                                                  {"resnet-run/model", 0.5359}};
  for (const auto& [name, recorded] : expected) {
    const Model model = load_model(source_path("tests/data/formats/v1/" + name + ".safetensors"));
    const Game& game = *model.game;
    const auto evaluator = make_cpu_evaluator(*model.net, Precision::kFloat);
    double sum = 0;
    // A game that depends on the notation alone: the moves are picked from their sorted texts.
    State state = game.initial_state();
    for (size_t turn = 0; !game.status(state).over(); ++turn) {
      const std::vector<std::string> moves = game.legal_moves(state);
      const Action action = game.parse_move(state, moves[(turn * 11) % moves.size()]);
      const PositionBatch batch = described(game, only(state));
      const Evaluations answer = evaluator->evaluate_all(batch);
      sum +=
          answer.values[0].score +
          answer.logits(0)[std::ranges::find(batch.actions[0], action) - batch.actions[0].begin()];
      state = game.after(state, action);
    }
    EXPECT_NEAR(sum, recorded, 1e-3) << name;
  }
}

}  // namespace
}  // namespace stonezero
