# Apart, so that the fuzzers need no LibTorch.
add_library(stonezero_train_formats STATIC
  config/auto_net.cpp config/config.cpp config/config_file.cpp config/edited_game.cpp
  config/game_profile.cpp config/resumed_config.cpp config/settings.cpp config/sized_config.cpp
  rating/calibration.cpp
  store/checkpoint.cpp)
target_link_libraries(stonezero_train_formats
  PUBLIC stonezero_agent stonezero_selfplay PRIVATE Eigen3::Eigen yaml-cpp::yaml-cpp)

add_library(stonezero_train STATIC
  divergence.cpp
  loop/cluster_source.cpp loop/device_choice.cpp loop/metrics.cpp loop/placement.cpp loop/run.cpp
  loop/run_start.cpp loop/trainee.cpp loop/trainer.cpp loop/window_size.cpp
  module/link.cpp module/module_source.cpp module/remote_module.cpp
  rating/ladder.cpp
  store/checkpoint_store.cpp store/checkpoint_writer.cpp store/history.cpp store/metrics_log.cpp
  store/model_guard.cpp store/run_folder.cpp store/tensorboard.cpp)
target_link_libraries(stonezero_train PUBLIC stonezero_nn_torch stonezero_train_formats)

target_compile_options(stonezero_train_formats PRIVATE ${cold})
target_compile_options(stonezero_train PRIVATE ${cold})
stonezero_unity(stonezero_train_formats stonezero_train)
