cmake_minimum_required(VERSION 3.22...3.31)
project(play LANGUAGES C)

find_package(stonezero REQUIRED)
add_executable(play play.c)
target_link_libraries(play PRIVATE stonezero::stonezero)
target_compile_definitions(play PRIVATE MODELS="${stonezero_MODELS_DIR}")
