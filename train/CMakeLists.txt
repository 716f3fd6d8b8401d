# Apart, so that the fuzzers need no LibTorch.
add_library(stonezero_train_formats STATIC
  auto_net.cpp calibration.cpp checkpoint.cpp config.cpp config_file.cpp edited_game.cpp
  game_profile.cpp resumed_config.cpp settings.cpp sized_config.cpp)
target_link_libraries(stonezero_train_formats
  PUBLIC stonezero_agent stonezero_selfplay PRIVATE Eigen3::Eigen yaml-cpp::yaml-cpp)

add_library(stonezero_train STATIC
  checkpoint_store.cpp checkpoint_writer.cpp cluster_source.cpp device_choice.cpp divergence.cpp
  history.cpp ladder.cpp metrics.cpp metrics_log.cpp model_guard.cpp placement.cpp run.cpp
  run_folder.cpp tensorboard.cpp trainer.cpp window_size.cpp)
target_link_libraries(stonezero_train PUBLIC stonezero_nn_torch stonezero_train_formats)
