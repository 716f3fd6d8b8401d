#include "tests/nn/made_up_game.h"

#include "core/random.h"

namespace stonezero {
namespace {

// One number from each of `count` equal stretches of [0, size), so that all differ.
void fill_list(NumberLists& lists, size_t list, uint32_t row, int most, int size) {
  Random random(row);
  const int count = row == 0 ? most : 1 + random.below(most);
  const int stretch = size / count;
  lists.counts[list] = static_cast<uint16_t>(count);
  uint16_t* numbers = &lists.numbers[list * lists.stride];
  for (int i = 0; i < count; ++i) {
    numbers[i] = static_cast<uint16_t>((i * stretch) + random.below(stretch));
  }
  if (row == 0) numbers[count - 1] = static_cast<uint16_t>(size - 1);
}

}  // namespace

MadeUpGame::MadeUpGame(const MadeUpSizes& sizes) {
  Random random(1);
  for (int action = 0; action < sizes.actions; ++action) {
    sites_.push_back({static_cast<uint16_t>(action % sizes.kinds),
                      static_cast<uint16_t>(random.below(sizes.files * sizes.ranks))});
  }
  info_.name = "made-up";
  info_.ranks = sizes.ranks;
  info_.files = sizes.files;
  info_.actions = sizes.actions;
  info_.action_kinds = sizes.kinds;
  info_.action_sites = sites_;
  info_.max_legal = sizes.most_legal;
  info_.features = sizes.features;
  info_.feature_planes = 4;
  info_.max_features = sizes.most_on;
}

PositionBatch MadeUpGame::positions(size_t rows) const {
  PositionBatch batch(info_, rows);
  batch.size = rows;
  batch.source = this;
  for (uint32_t row = 0; row < rows; ++row) {
    batch.keys[row] = substream(1, row);
    fill_list(batch.actions, row, row, info_.max_legal, info_.actions);
  }
  return batch;
}

void MadeUpGame::list_features(StateSpan /*states*/, std::span<const uint32_t> rows,
                               NumberLists& out) const {
  for (size_t i = 0; i < rows.size(); ++i) {
    fill_list(out, i, rows[i], info_.max_features, info_.features);
  }
}

Net net_with_large_heads(const GameInfo& info, std::string_view shape) {
  Net net = Net::random(NetShape::parse(shape, info), 1);
  Random random(2);
  const auto redraw = [&](Buffer<float>& tensor) {
    for (float& weight : tensor) weight = 0.4F * (random.uniform() - 0.5F);
  };
  for (const LayerSpec& layer : net.shape.layers(net.form)) {
    if (!layer.bias.empty()) redraw(net.tensor(layer.name, "bias"));
  }
  for (const Head& head : net.shape.heads) redraw(net.tensor(head.name, "weight"));
  return net;
}

}  // namespace stonezero
