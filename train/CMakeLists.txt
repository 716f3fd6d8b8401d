add_library(stonezero_train STATIC config.cpp metrics.cpp run.cpp run_folder.cpp trainer.cpp)
target_link_libraries(stonezero_train
  PUBLIC stonezero_agent stonezero_nn_torch stonezero_selfplay
  PRIVATE nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp)
