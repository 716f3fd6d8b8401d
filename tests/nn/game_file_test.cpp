// Nets and model files of game files.
#include <algorithm>

#include "core/os/files.h"
#include "nn/cpu/cpu_evaluator.h"
#include "nn/model.h"
#include "tests/nn/made_up_game.h"
#include "tests/nn/reference_net.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

Model new_model(const std::shared_ptr<const Game>& game, const char* shape = "mlp:8") {
  return {game, std::make_shared<Net>(net_with_large_heads(game->info(), shape))};
}

// As if it came from another version of its game file, which was never built here.
std::string of_another_version(Model model) {
  model.trained_for = model.id();
  model.trained_for->fingerprint = "0123456789abcdef";
  model.trained_for->edition.transcript = "01234567";
  return encode_model(model);
}

TEST(GameFileNet, EachFamilyComputesAsDefined) {
  for (const auto& game :
       {example_game("assorted"), example_game("othello"), example_game("hex", {{"size", "19"}})}) {
    Random random(1);
    States states;
    for (const int actions : {0, 25, 340}) {
      states.push_back(game->random_opening(game->initial_state(), actions, random));
    }
    const PositionBatch batch = described(*game, states);
    for (const char* shape : {"mlp:64-16", "resnet:1x16"}) {
      SCOPED_TRACE(formatted("{} {}", game->info().name, shape));
      expect_as_defined(net_with_large_heads(game->info(), shape), batch, 0.08F);
    }
  }
}

TEST(GameFileModel, PlaysAnEditedGameWithAWarningAndKeepsItsIdentity) {
  const auto game = example_game("tiny");
  const std::string bytes = of_another_version(new_model(game));
  const Warnings warnings;
  const Model model = decode_model_for(bytes, *game);
  EXPECT_EQ(warnings.text(), "") << "it looked for a build of its own";
  EXPECT_EQ(model.game, game);
  EXPECT_EQ(check_plays(model, *game, "old"),
            "the rules of tiny were edited since old was trained");
  EXPECT_EQ(encode_model(model), bytes);
  EXPECT_EQ(encode_model(decode_model(bytes)), bytes);
  EXPECT_EQ(check_plays(new_model(game), *game, "new"), "");
}

TEST(GameFileModel, OtherOptionsAreToldFromAnEdit) {
  const auto game = example_game("assorted");
  Model model = new_model(game->with_rules({{"turns", "9"}}));
  const std::string options =
      "m was trained with the rules promotion=optional turns=9, and is playing with "
      "promotion=optional turns=40";
  EXPECT_EQ(check_plays(model, *game, "m"), options);
  const std::string edit = "the rules of assorted were edited since m was trained; ";
  EXPECT_EQ(check_plays(decode_model_for(of_another_version(model), *game), *game, "m"),
            edit + options);

  model.trained_for = model.id();
  model.trained_for->rules["gone"] = "1";
  EXPECT_TRUE(
      check_plays(decode_model_for(encode_model(model), *game), *game, "m").starts_with(edit));
}

// Evaluators size their buffers by the shape's bounds, which an edit may raise.
TEST(GameFileModel, ItsShapeIsOfTheGameThatItPlays) {
  const auto game = example_game("assorted");
  GameInfo before = game->info();
  before.max_features = 1;
  const Model model = {game->with_rules({{"turns", "9"}}),
                       std::make_shared<Net>(net_with_large_heads(before, "resnet:1x16"))};
  for (const Model& fitted :
       {model_for(model, *game, "m"), decode_model_for(encode_model(model), *game)}) {
    EXPECT_EQ(fitted.game, game);
    EXPECT_EQ(fitted.net->shape.info.max_features, game->info().max_features);
    EXPECT_EQ(encode_model(fitted), encode_model(model));
  }
}

TEST(GameFileModel, OneThatDoesNotFitIsRefusedWithWhatDiffers) {
  const auto small = example_game("hex", {{"size", "3"}});
  const auto large = small->with_rules({{"size", "19"}});
  const Model model = new_model(small);
  const TemporaryFolder folder;
  write_file_atomically(folder / "m.safetensors", of_another_version(model));
  const std::string features = formatted("features ({} in the model, {} in the game)",
                                         small->info().features, large->info().features);
  for (const std::string& part :
       {std::string("board (3x3 in the model, 19x19 in the game)"), features,
        std::string("actions (9 in the model, 361 in the game)"), std::string("rules size=3")}) {
    EXPECT_TRUE(refuses([&] { load_model(folder / "m.safetensors", *large); }, part));
    EXPECT_TRUE(refuses([&] { check_plays(model, *large, "m"); }, part));
    EXPECT_TRUE(refuses([&] { model_for(model, *large, "m"); }, part));
  }
  EXPECT_TRUE(refuses([&] { load_model(folder / "m.safetensors", *example_game("tiny")); },
                      "plays hex, not tiny"));
}

TEST(GameFileModel, NeverPassesForABuiltInGames) {
  const auto game = make_game("connect-four");
  const std::string bytes = of_another_version(new_model(game));
  EXPECT_TRUE(refuses([&] { decode_model_for(bytes, *game); }, "not the built-in game"));
  EXPECT_TRUE(refuses([&] { decode_model(bytes); }, "--game FILE"));

  Model claimed = new_model(example_game("tiny"));
  claimed.trained_for = {"tiny", {}, ""};
  EXPECT_TRUE(refuses([&] { check_plays(claimed, *claimed.game, "m"); }, "not a game file"));
  EXPECT_THROW(decode_model_for(encode_model(claimed), *claimed.game), InputError);
}

TEST(GameFileModel, ControlCharactersInItsGamesNameReachNoMessage) {
  Model model = new_model(example_game("tiny"));
  model.trained_for = {"ti\nny", {}, model.game->fingerprint()};
  EXPECT_TRUE(refuses([&] { decode_model_for(encode_model(model), *model.game); }, "'ti\\x0any'"));
}

}  // namespace
}  // namespace stonezero
