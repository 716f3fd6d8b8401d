// A linker takes this from the archive only if the game file's wrapper has not given the function.
extern "C" const char* stonezero_game_code() { return ""; }
