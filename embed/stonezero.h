/* StoneZero's games and bots, for other programs. docs/embedding.md is the guide.
 *
 * Text is UTF-8, in the notation of docs/rules.md. A function that fails returns NULL or -1,
 * changes nothing, and leaves the cause in stonezero_error(). Each object may be used by one thread
 * at a time, and different objects by different threads. */
#ifndef STONEZERO_H
#define STONEZERO_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C */
#include <stddef.h>
#include <stdint.h>

#define STONEZERO_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

enum { STONEZERO_UNFINISHED, STONEZERO_FIRST_WINS, STONEZERO_SECOND_WINS, STONEZERO_DRAW };
enum { STONEZERO_LEVELS = 6 };

STONEZERO_API const char* stonezero_version(void);

/* Why this thread's last failed call failed. The text lasts until its next failure. */
STONEZERO_API const char* stonezero_error(void);

/* A game under some rules, and a position in it. Text that it gives lasts until the position
 * changes or the game is freed. */
typedef struct stonezero_game stonezero_game;

/* `name` is "stones", "fal-dachai", "connect-four" or the path of a game file, such as "hex.cpp".
 * That file is compiled and run, so never pass a name from a source that you do not trust. `rules`
 * is NULL, or options such as "take=orthogonal turn_limit=100". */
STONEZERO_API stonezero_game* stonezero_game_new(const char* name, const char* rules);
STONEZERO_API void stonezero_game_free(stonezero_game* game);

/* Both return 0. A NULL position is the start. */
STONEZERO_API int stonezero_game_set_position(stonezero_game* game, const char* position);
STONEZERO_API int stonezero_game_play(stonezero_game* game, const char* move);

STONEZERO_API const char* stonezero_game_position(const stonezero_game* game);
/* Who is to move: 0 or 1. A player may move several times in a row. */
STONEZERO_API int stonezero_game_player(const stonezero_game* game);
/* STONEZERO_UNFINISHED, or how it ended. */
STONEZERO_API int stonezero_game_result(const stonezero_game* game);
/* The legal moves, in ASCII order. A finished game has none. */
STONEZERO_API int stonezero_game_move_count(const stonezero_game* game);
STONEZERO_API const char* stonezero_game_move(const stonezero_game* game, int index);

/* A player of one game under one set of rules. It keeps no pointer to what made it. */
typedef struct stonezero_bot stonezero_bot;

/* From a model file or a run folder, or from a model file's bytes. */
STONEZERO_API stonezero_bot* stonezero_bot_load(const stonezero_game* game, const char* path);
STONEZERO_API stonezero_bot* stonezero_bot_from_bytes(const stonezero_game* game, const void* bytes,
                                                      size_t size);
/* "mcts", "alphabeta" or "random", which need no model. The last two know no chances, and
 * give a half each for a win and a loss. */
STONEZERO_API stonezero_bot* stonezero_bot_built_in(const stonezero_game* game, const char* name);
STONEZERO_API void stonezero_bot_free(stonezero_bot* bot);

/* These return 0. A new bot is at the top level, may take 128 MB, and has a seed of its own. */

/* From 1 to STONEZERO_LEVELS. At any level, a model varies its play. */
STONEZERO_API int stonezero_bot_set_level(stonezero_bot* bot, int level);
/* In place of a level: the best move found within these limits. 0 is no limit; one must be set. */
STONEZERO_API int stonezero_bot_set_limits(stonezero_bot* bot, int64_t nodes, int64_t milliseconds);
/* From 8 to 32,768. A search ends early when it has filled its memory. */
STONEZERO_API int stonezero_bot_set_memory(stonezero_bot* bot, int megabytes);
/* The threads of a model's search, from 1, the default, to 1,024. Other bots always use one. */
STONEZERO_API int stonezero_bot_set_threads(stonezero_bot* bot, int threads);
/* One of a model's search settings, such as "exploration". docs/commands.md lists them. */
STONEZERO_API int stonezero_bot_set_search(stonezero_bot* bot, const char* name, double value);
/* Forgets earlier searches. On one thread and with no time limit, a seed's play repeats. */
STONEZERO_API int stonezero_bot_set_seed(stonezero_bot* bot, uint64_t seed);

/* Returns when it has thought, and gives a move without playing it. The text lasts until the bot's
 * next choice. Unless `chances` is NULL, it gets the mover's three: of a win, a draw and a loss. */
STONEZERO_API const char* stonezero_bot_choose(stonezero_bot* bot, const stonezero_game* game,
                                               double* chances);
/* Makes a choice that is under way return at once. Any thread may call it. */
STONEZERO_API void stonezero_bot_stop(stonezero_bot* bot);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif
