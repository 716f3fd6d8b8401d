/* For scripts/check_ports: a model's answers along a fixed game.  answers GAME MODEL
 * A line has a position, the choice after two simulations, its chances and its prior. */
#include <stdio.h>
#include <stdlib.h>
#include <stonezero.h>

static void require(int succeeded) {
  if (succeeded) return;
  fprintf(stderr, "answers: %s\n", stonezero_error());
  exit(1);
}

/* Plays outcomes of chance until a player is to move. Returns 0 if the game is over. */
static int goes_on(stonezero_game* game, int ply) {
  while (stonezero_game_outcome_due(game)) {
    const int outcome = ply % stonezero_game_move_count(game);
    require(stonezero_game_play(game, stonezero_game_move(game, outcome)) == 0);
  }
  return stonezero_game_result(game) == STONEZERO_UNFINISHED;
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  stonezero_game* game = stonezero_game_new(argv[1], NULL);
  require(game != NULL);
  stonezero_bot* bot = stonezero_bot_load(game, argv[2]);
  require(bot != NULL);
  for (int ply = 0; ply < 30 && goes_on(game, ply); ++ply) {
    stonezero_bot_set_seed(bot, 1);
    stonezero_bot_set_limits(bot, 2, 0);
    double chances[3];
    const char* move = stonezero_bot_choose(bot, game, chances);
    require(move != NULL);
    printf("%s\t%s\t%f %f %f %f\n", stonezero_game_position(game), move, chances[0], chances[1],
           chances[2], stonezero_bot_candidate(bot, 0)->prior);
    const int next = ((ply * ply) + 3) % stonezero_game_move_count(game);
    require(stonezero_game_play(game, stonezero_game_move(game, next)) == 0);
  }
  /* Threads work there too. */
  stonezero_game_set_position(game, NULL);
  require(goes_on(game, 1));
  require(stonezero_bot_set_threads(bot, 4) == 0 && stonezero_bot_set_limits(bot, 500, 0) == 0);
  require(stonezero_bot_choose(bot, game, NULL) != NULL);
  stonezero_bot_free(bot);
  stonezero_game_free(game);
  return 0;
}
