// What a family of nets must supply. It is a folder here and a line in CMakeLists.txt. The folder
// defines FAMILY::kFamily, and its torch/ what nn/torch/torch_family.h asks for. For ONNX and
// stonezero.torch, it is a module of its name in python/stonezero/_nets/. docs/formats.md gives the
// families' arithmetic.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "env/types.h"
#include "nn/evaluator.h"

namespace stonezero {

struct Net;

// The tensors NAME.weight and NAME.bias.
struct LayerSpec {
  std::string name;
  std::vector<int64_t> weight;
  std::vector<int64_t> bias;  // empty if it has none
  float initial_range;  // new weights are uniform from minus this to this; new biases are zero
  // Weight normalization: in training, the weights of an output (the last axis) give only a
  // direction, and the tensor NAME.scale gives its length.
  bool normalized = false;
  // A large table with no bias, of whose rows a batch touches few. It has its own optimizer.
  bool sparse = false;
  double rate_share = 1;  // of the learning rate
};

// Initial ranges: He's for a dense layer before a ReLU, and one for a layer over sparse features.
float he_range(int inputs);
constexpr float kSparseRange = 0.1F;

// Lists of squares, by what they are of.
using SquareLists = std::map<std::string_view, std::vector<std::vector<uint16_t>>>;

// A family's own sizes, such as an MLP's widths, which hold for any game. They describe the trunk:
// all that lies between the features and the heads.
class NetSpec {
 public:
  virtual ~NetSpec() = default;

  virtual std::string sizes_text() const = 0;  // what follows "family:"

  // Throws an InputError if the family cannot serve the game.
  virtual std::vector<LayerSpec> trunk_layers(const GameInfo& info) const = 0;
  virtual int head_inputs() const = 0;
  virtual int policy_rows(const GameInfo& info) const = 0;     // of the policy head's weight
  virtual size_t activations(const GameInfo& info) const = 0;  // computed for one position

  virtual bool gains_from_integers() const = 0;
  virtual bool learns_owners() const { return false; }  // of the squares, as their game ends

  // What the net makes of the game's board, for a forward pass that is written elsewhere.
  virtual SquareLists square_lists(const GameInfo& /*info*/) const { return {}; }
};

// The sizes of a net whose blocks keep some channels for each square.
struct BoardNetSpec : NetSpec {
  // Reads "BLOCKSxCHANNELS". Throws an InputError that gives the family's limits.
  BoardNetSpec(std::string_view family, std::string_view sizes, int most_blocks, int channel_step,
               int most_channels);

  std::string sizes_text() const override;
  int policy_rows(const GameInfo& info) const override { return info.action_kinds; }
  size_t activations(const GameInfo& info) const override;
  bool gains_from_integers() const override { return true; }

  int blocks = 0;
  int channels = 0;
};

struct NetFamily {
  std::string_view name;
  std::string_view examples;
  // Reads what follows "name:", in lower case. Throws an InputError.
  std::shared_ptr<const NetSpec> (*parse)(std::string_view sizes);
  // The net is in the exported form.
  EvaluatorFactory (*cpu_evaluators)(const Net& net, bool integers);
  std::string_view integers;  // their usual type

  // Whether a core takes longer to evaluate a position than a trip to the GPU does.
  bool repays_a_gpu;
  // On a CPU, the learner gets one thread for every so many of the run's.
  int threads_per_learner_thread;
  // The fewest rows of a batch worth a thread; below it, LibTorch's overhead dominates.
  int smallest_batch_part;
  bool duels_only = false;
};

std::span<const NetFamily* const> net_families();

// Reads "AxB", or "A" with `absent` for B. What is not a number gives 0.
std::pair<int64_t, int64_t> parse_product(std::string_view text, int64_t absent);

}  // namespace stonezero
