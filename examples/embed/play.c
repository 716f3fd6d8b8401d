/* Plays one game between two levels of a shipped bot:  play [stones|fal-dachai|connect-four] */
#include <stdio.h>
#include <stdlib.h>
#include <stonezero.h>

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
      printf(" %c", cell->player < 0 ? '.' : board->players[cell->player][0]);
    }
    printf("\n");
  }
  printf("%s\n", board->ending);
}

int main(int argc, char** argv) {
  const char* name = argc > 1 ? argv[1] : "stones";
  stonezero_game* game = stonezero_game_new(name, NULL);
  require(game != NULL);

  char path[4096];
  snprintf(path, sizeof path, "%s/%s.safetensors", MODELS, name);
  stonezero_bot* bot = stonezero_bot_load(game, path);
  require(bot != NULL);

  while (stonezero_game_result(game) == STONEZERO_UNFINISHED) {
    require(stonezero_bot_set_level(bot, stonezero_game_player(game) == 0 ? 4 : 1) == 0);
    require(stonezero_bot_start(bot, game) == 0);
    int more = 1;
    while (more == 1) more = stonezero_bot_think(bot, 4); /* a game would draw a frame each time */
    require(more == 0);
    const char* move = stonezero_bot_analysis(bot)->move;
    require(stonezero_game_play(game, move) == 0);
    printf("%s ", move);
  }
  const char* results[] = {"", "level 4 wins", "level 1 wins", "a draw"};
  printf("\n%s\n%s\n", stonezero_game_position(game), results[stonezero_game_result(game)]);
  draw(game);

  stonezero_bot_free(bot);
  stonezero_game_free(game);
  return 0;
}
