add_library(stonezero_core STATIC files.cpp isa.cpp machine.cpp text.cpp thread_pool.cpp)
target_include_directories(stonezero_core PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(stonezero_core PUBLIC STONEZERO_VERSION="${PROJECT_VERSION}")
target_link_libraries(stonezero_core PUBLIC Threads::Threads)
