/* StoneZero's games and bots, for other programs. docs/embedding.md is the guide.
 *
 * Text is UTF-8, in the notation of docs/rules.md. A function that fails returns NULL or -1,
 * changes nothing, and leaves the cause in stonezero_error(). Each object may be used by one thread
 * at a time, and different objects by different threads.
 *
 * The library owns every struct that it points to. Later versions may add fields at a struct's end.
 */
#ifndef STONEZERO_H
#define STONEZERO_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C */
#include <stddef.h>
#include <stdint.h>

#ifndef _WIN32
#define STONEZERO_API __attribute__((visibility("default")))
#elif defined(stonezero_c_EXPORTS)
#define STONEZERO_API __declspec(dllexport)
#else
#define STONEZERO_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum {
  STONEZERO_UNFINISHED,
  STONEZERO_FIRST_WINS,
  STONEZERO_SECOND_WINS,
  STONEZERO_DRAW, /* all the players share the win */
  STONEZERO_THIRD_WINS,
  STONEZERO_FOURTH_WINS,
  STONEZERO_FIFTH_WINS,
  STONEZERO_SIXTH_WINS,
  STONEZERO_SHARED_WIN, /* by some of the players, whom the payoffs tell */
  STONEZERO_OVER        /* a solo game that has a score, or is not won */
};
enum { STONEZERO_LEVELS = 6 };

STONEZERO_API const char* stonezero_version(void);

/* Why this thread's last failed call failed. The text lasts until its next failure. */
STONEZERO_API const char* stonezero_error(void);

/* A game under some rules, and a position in it. Text and structs that it gives last until the
 * position changes or the game is freed. */
typedef struct stonezero_game stonezero_game;

/* `name` is "stones", "fal-dachai", "connect-four" or the path of a game file, such as "hex.cpp".
 * That file is compiled and run, so never pass a name from a source that you do not trust. `rules`
 * is NULL, or options such as "take=orthogonal turn_limit=100". */
STONEZERO_API stonezero_game* stonezero_game_new(const char* name, const char* rules);
STONEZERO_API void stonezero_game_free(stonezero_game* game);

/* These return 0. A NULL position is the start. Undo takes back one move, as far as the position
 * that was last set. */
STONEZERO_API int stonezero_game_set_position(stonezero_game* game, const char* position);
STONEZERO_API int stonezero_game_play(stonezero_game* game, const char* move);
STONEZERO_API int stonezero_game_undo(stonezero_game* game);

STONEZERO_API const char* stonezero_game_position(const stonezero_game* game);
/* From 1 to 6. Players count from 0. */
STONEZERO_API int stonezero_game_player_count(const stonezero_game* game);
STONEZERO_API const char* stonezero_game_player_name(const stonezero_game* game, int player);
/* Whose turn it is. A player may move several times in a row. */
STONEZERO_API int stonezero_game_player(const stonezero_game* game);
/* STONEZERO_UNFINISHED, or how it ended. */
STONEZERO_API int stonezero_game_result(const stonezero_game* game);
/* One for each player: shares of the win, which are 0 until the end, or a solo game's score. */
STONEZERO_API const double* stonezero_game_payoffs(const stonezero_game* game);
/* The legal moves, in ASCII order. A finished game has none. */
STONEZERO_API int stonezero_game_move_count(const stonezero_game* game);
STONEZERO_API const char* stonezero_game_move(const stonezero_game* game, int index);
/* 1 if the game goes on by chance, and otherwise 0. The moves are then its outcomes, such as a
 * die's faces. No bot chooses one: draw it by these probabilities, and play it like a move. */
STONEZERO_API int stonezero_game_outcome_due(const stonezero_game* game);
STONEZERO_API double stonezero_game_probability(const stonezero_game* game, int index);

typedef struct stonezero_board {
  const char* title;
  const char* players[2]; /* the first two names; a solo game's second is empty */
  const char* ending;     /* why the game ended; empty until then, or if its rules do not say */
  int files, ranks;
  int hexagonal; /* if 1, each rank lies half a cell to the right of the one below */
  int counter_count;
  int turns_left;   /* -1 if the game has no limit */
  int moves_played; /* that undo can take back */
} stonezero_board;
STONEZERO_API const stonezero_board* stonezero_game_board(const stonezero_game* game);

enum { STONEZERO_HOLE, STONEZERO_EMPTY, STONEZERO_STONE }; /* a hole is no part of the board */
typedef struct stonezero_cell {
  const char*
      kind; /* the name of the stone's kind; this and the next two are empty with no stone */
  const char* colour; /* #rrggbb */
  const char* symbol; /* to draw on the stone */
  const char* marks;  /* the names of the marks on this square, with commas between */
  int content;        /* STONEZERO_HOLE, STONEZERO_EMPTY or STONEZERO_STONE */
  int player;         /* whose stone it is, or -1 if it is nobody's */
  int count;          /* a number on the square, such as the seeds in a pit */
  int depth;          /* how many stones lie under this one, in a stack */
} stonezero_cell;
/* Files and ranks count from 0 at a1, the first player's near left corner. */
STONEZERO_API const stonezero_cell* stonezero_game_cell(const stonezero_game* game, int file,
                                                        int rank);
/* The stone so far under the top one, up to the cell's depth. */
STONEZERO_API const stonezero_cell* stonezero_game_cell_under(const stonezero_game* game, int file,
                                                              int rank, int depth);

/* A number that the squares do not show, such as stones in hand or a score. */
typedef struct stonezero_counter {
  const char* name;
  int values[2];        /* the first two players' */
  int shared;           /* if 1, all the players' are one number */
  const int* by_player; /* one for each player */
} stonezero_counter;
STONEZERO_API const stonezero_counter* stonezero_game_counter(const stonezero_game* game,
                                                              int index);

typedef struct stonezero_square {
  int present; /* if 0, the move has no such square */
  int file, rank;
} stonezero_square;
typedef struct stonezero_path {
  const char* kind; /* the kind of stone that the move chooses, or empty */
  stonezero_square from;
  stonezero_square over; /* a stone that is jumped or taken */
  stonezero_square to;   /* it is just off the board if the stone leaves it */
  int from_hand;
  int action; /* the move's place among a net's logits; -1 for an outcome of chance */
} stonezero_path;
/* How a legal move is clicked and drawn. A move such as a pass has no squares. */
STONEZERO_API const stonezero_path* stonezero_game_path(const stonezero_game* game,
                                                        const char* move);

/* Returns the number of inputs that the game's ONNX graphs take. Unless `features` is NULL, it gets
 * those of this position, which must be unfinished. `size` is the number that it has room for. */
STONEZERO_API int stonezero_game_features(const stonezero_game* game, float* features, size_t size);

/* A player of one game under one set of rules. It keeps no pointer to what made it. */
typedef struct stonezero_bot stonezero_bot;

/* From a model file or a run folder, or from a model file's bytes. */
STONEZERO_API stonezero_bot* stonezero_bot_load(const stonezero_game* game, const char* path);
STONEZERO_API stonezero_bot* stonezero_bot_from_bytes(const stonezero_game* game, const void* bytes,
                                                      size_t size);
/* "mcts", "alphabeta" or "random", which need no model. The last two know no chances. */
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
 * next choice. Unless `chances` is NULL, it gets those of stonezero_bot_analysis. */
STONEZERO_API const char* stonezero_bot_choose(stonezero_bot* bot, const stonezero_game* game,
                                               double* chances);
/* Makes a choice that is under way return at once. Any thread may call it. */
STONEZERO_API void stonezero_bot_stop(stonezero_bot* bot);

/* Begins a choice that runs in slices, on the caller's thread, and returns 0. The bot keeps its own
 * copy of the position. Another choice, or a change to the bot's memory, threads, search or seed,
 * drops this one. */
STONEZERO_API int stonezero_bot_start(stonezero_bot* bot, const stonezero_game* game);
/* Thinks for about so long, or less. Returns 1 while there is more to do, and 0 once the choice is
 * made. Only this time counts against the bot's limit. After stonezero_bot_stop, the next two
 * slices at most are short, and make the choice. */
STONEZERO_API int stonezero_bot_think(stonezero_bot* bot, int milliseconds);

typedef struct stonezero_analysis {
  const char* move;        /* the choice; until that is made, the best so far */
  const char* const* line; /* that move, then the expected replies */
  double chances[3];       /* the mover's: of a win, a draw and a loss */
  int64_t nodes;
  int line_length;
  int candidate_count;
  int proven;      /* the result under best play, or STONEZERO_UNFINISHED if that is not known */
  int has_chances; /* if 0, the bot knows none, and `chances` is its score alone, with no draw */
  double score;    /* what guides the search, from -1 to 1 for the mover; 0 if the bot has none */
  /* What each player can expect, or NULL if the bot cannot tell. Among more than two players, the
   * mover's share is their chance of a win. In a solo game, the chances are 0, and the score is
   * this payoff. */
  const double* payoffs;
} stonezero_analysis;
/* What the last choice found, or the slices so far. It and its candidates last until the bot next
 * starts, thinks or chooses. */
STONEZERO_API const stonezero_analysis* stonezero_bot_analysis(const stonezero_bot* bot);

typedef struct stonezero_candidate {
  const char* move;
  double chances[3]; /* after it, for the player who would make it */
  double prior;      /* the share of the search that it began with */
  int64_t visits;
  int proven;      /* if 1, the chances are certain */
  int has_chances; /* this and the next are as in stonezero_analysis */
  double score;
} stonezero_candidate;
/* The moves that were searched: the choice, then the best first. "alphabeta" and "random" have
 * none. */
STONEZERO_API const stonezero_candidate* stonezero_bot_candidate(const stonezero_bot* bot,
                                                                 int index);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming) */

#endif
