/* Plays one game between two levels of a shipped bot:  play [stones|fal-dachai|connect-four] */
#include <stdio.h>
#include <stdlib.h>
#include <stonezero.h>

static void require(int succeeded) {
  if (succeeded) return;
  fprintf(stderr, "play: %s\n", stonezero_error());
  exit(1);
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
    const char* move = stonezero_bot_choose(bot, game, NULL);
    require(move != NULL && stonezero_game_play(game, move) == 0);
    printf("%s ", move);
  }
  const char* results[] = {"", "level 4 wins", "level 1 wins", "a draw"};
  printf("\n%s\n%s\n", stonezero_game_position(game), results[stonezero_game_result(game)]);

  stonezero_bot_free(bot);
  stonezero_game_free(game);
  return 0;
}
