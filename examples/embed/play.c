/* Plays one game, with the first player at a higher level than the rest:  play [GAME] */
#include <stdio.h>
#include <stdlib.h>
#include <stonezero.h>
#include <time.h>

static void require(int succeeded) {
  if (succeeded) return;
  fprintf(stderr, "play: %s\n", stonezero_error());
  exit(1);
}

static void draw(const stonezero_game* game) {
  const stonezero_board* board = stonezero_game_board(game);
  for (int rank = board->ranks - 1; rank >= 0; --rank) {
    for (int file = 0; file < board->files; ++file) {
      const stonezero_cell* cell = stonezero_game_cell(game, file, rank);
      const char* unowned = cell->content == STONEZERO_STONE ? "#" : ".";
      printf(" %.1s", cell->player < 0 ? unowned : stonezero_game_player_name(game, cell->player));
    }
    printf("\n");
  }
  printf("%s\n", board->ending);
}

/* Draws one of the outcomes of chance, each by its probability. */
static const char* roll(const stonezero_game* game) {
  double left = rand() / (RAND_MAX + 1.0);
  int index = stonezero_game_move_count(game) - 1;
  while (index > 0 && (left -= stonezero_game_probability(game, index)) >= 0) --index;
  return stonezero_game_move(game, index);
}

static const char* choose(stonezero_bot* bot, const stonezero_game* game) {
  require(stonezero_bot_set_level(bot, stonezero_game_player(game) == 0 ? 4 : 1) == 0);
  require(stonezero_bot_start(bot, game) == 0);
  int more = 1;
  while (more == 1) more = stonezero_bot_think(bot, 4); /* a game would draw a frame each time */
  require(more == 0);
  return stonezero_bot_analysis(bot)->move;
}

int main(int argc, char** argv) {
  const char* name = argc > 1 ? argv[1] : "stones";
  stonezero_game* game = stonezero_game_new(name, NULL);
  require(game != NULL);

  char path[4096];
  snprintf(path, sizeof path, "%s/%s.safetensors", MODELS, name);
  stonezero_bot* bot = stonezero_bot_load(game, path);
  if (bot == NULL) bot = stonezero_bot_built_in(game, "mcts"); /* not every game has a model */
  require(bot != NULL);
  srand((unsigned)time(NULL));

  while (stonezero_game_result(game) == STONEZERO_UNFINISHED) {
    const char* move = stonezero_game_outcome_due(game) ? roll(game) : choose(bot, game);
    printf("%s ", move); /* an outcome's text lasts only until it is played */
    require(stonezero_game_play(game, move) == 0);
  }
  printf("\n%s\nPayoffs:", stonezero_game_position(game));
  for (int player = 0; player < stonezero_game_player_count(game); ++player) {
    printf(" %s %g", stonezero_game_player_name(game, player),
           stonezero_game_payoffs(game)[player]);
  }
  printf("\n");
  draw(game);

  stonezero_bot_free(bot);
  stonezero_game_free(game);
  return 0;
}
