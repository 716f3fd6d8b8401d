// The cell net's forward pass by tensor operations alone. Boards are (batch, squares, channels).
#include <algorithm>
#include <array>

#include "nn/cell/kernels.h"
#include "nn/cell/spec.h"
#include "nn/cell/torch/gradients.h"
#include "nn/torch/torch_family.h"

namespace stonezero {
namespace {

Tensor clipped(const Tensor& x) { return at::hardtanh(x, 0, cell::kCeiling); }

// The game's board, as matrices.
struct Geometry {
  Geometry(const NetShape& shape, torch::Device device) {
    const GameInfo& info = shape.info;
    const int64_t squares = shape.squares();
    const auto neighbours = shape.spec->square_lists(info).at("neighbours");
    adjacent = torch::zeros({squares, squares + 1});
    edges = torch::zeros({squares, 4});
    cells = torch::zeros({squares, 1});
    for (int64_t square = 0; square < squares; ++square) {
      for (size_t way = 0; way < neighbours[square].size(); ++way) {
        cells.accessor<float, 2>()[square][0] = 1;
        adjacent.accessor<float, 2>()[square][neighbours[square][way]] = 1;
        if (way < 4 && neighbours[square][way] == squares)
          edges.accessor<float, 2>()[square][static_cast<int64_t>(way)] = 1;
      }
    }
    adjacent = adjacent.narrow(1, 0, squares).contiguous().to(device);
    edges = edges.to(device);
    cells = cells.to(device);
    const Tensor rank = torch::arange(squares).floor_divide(info.files);
    const Tensor file = torch::arange(squares).remainder(info.files);
    std::vector<Tensor> members;
    std::vector<int64_t> sources;
    for (const Tensor& line : {rank, file, rank + file, rank - file}) {
      const int64_t source = cell::kTaps + std::ssize(members);
      members.push_back(at::one_hot(line - line.min()));
      sources.insert(sources.end(), members.back().size(1), source);
    }
    lines = torch::cat(members, 1).to(device, torch::kFloat);
    line_sources = torch::tensor(sources).to(device);
    std::array<std::vector<int64_t>, 3> columns;
    for (const ActionSite site : info.action_sites) {
      const bool named = site.to == ActionSite::kNowhere;
      columns[0].push_back(site.kind);
      columns[1].push_back(named ? squares : site.square);
      columns[2].push_back(named ? squares + 1 : site.to);
    }
    for (const auto& column : columns) sites.push_back(torch::tensor(column).to(device));
  }

  Tensor adjacent;      // (squares, squares)
  Tensor edges;         // (squares, 4): whether it lies at each
  Tensor cells;         // (squares, 1): 0 for a hole
  Tensor lines;         // (squares, the lines of all four ways)
  Tensor line_sources;  // (lines): the row of a block's sources for each one's way
  // By action: its kind, and its two rows of a board that the summary follows.
  std::vector<Tensor> sites;
};

class CellTrunk final : public Trunk {
 public:
  CellTrunk(const NetShape& shape, std::span<const TensorSpec> specs, Device device)
      : info_(shape.info),
        squares_(shape.squares()),
        channels_(shape.spec_as<CellSpec>().channels),
        board_(shape, torch_device(device)),
        stem_(specs, CellSpec::kStem),
        mix_(specs, CellSpec::kMix),
        summary_(specs, CellSpec::kSummary),
        owners_(specs, CellSpec::kOwners),
        policy_(specs, kPolicyHead),
        inputs_(find_tensor(specs, CellSpec::kInputs, "weight")),
        gather_(find_tensor(specs, CellSpec::kGather, "weight")),
        pool_(find_tensor(specs, CellSpec::kPool, "weight")) {}

  TrunkOutput run(const Weights& weights, const Lists& on, const Lists& legal) const override {
    const auto type = weights[inputs_].scalar_type();
    const Tensor features = multi_hot(on, info_.features, board_.cells.options());
    const Tensor planes = features.narrow(1, 0, info_.feature_planes * squares_)
                              .unflatten(1, {info_.feature_planes, squares_})
                              .transpose(1, 2);
    const Tensor joined = chains(planes.narrow(2, 0, info_.stone_planes));
    const Tensor chain_means = (joined / joined.sum(2, true).clamp_min(1)).to(type);
    const Tensor cells = board_.cells.to(type);

    const Tensor lines = board_.lines.to(type).expand({features.size(0), -1, -1});

    // A GPU's time goes by the number of kernels, so all blocks' weights are cut up at once.
    const Tensor& sources = weights[gather_];  // (blocks, sources, channels)
    const auto kernels = sources.narrow(1, 0, cell::kTaps)
                             .transpose(1, 2)
                             .reshape({-1, channels_, 1, 3, 3})
                             .unbind();
    const auto line_gains =
        (sources.index_select(1, board_.line_sources) / std::max(info_.ranks, info_.files))
            .unbind();
    const auto chain_gains = sources.select(1, cell::kSources - 1).unbind();
    const auto mixes = weights[mix_.weight].unbind();
    const auto biases = weights[mix_.bias].unbind();
    const auto pools = weights[pool_].unbind();

    Tensor x = clipped(stem(weights, features, planes, joined)) * cells;
    for (size_t block = 0; block < pools.size(); ++block) {
      const Tensor near =
          torch::conv2d(as_image(x), kernels[block], std::nullopt, 1, 1, 1, channels_)
              .flatten(2)
              .transpose(1, 2);
      const Tensor gathered =
          torch::baddbmm(near, lines, lines.transpose(1, 2).bmm(x) * line_gains[block])
              .addcmul(chain_means.bmm(x), chain_gains[block]);
      const Tensor shift = torch::addmm(biases[block], x.mean(1), pools[block]);
      x = clipped(x + gathered.matmul(mixes[block]) + shift.unsqueeze(1)) * cells;
    }
    const Tensor pooled =
        torch::cat({x.mean(1) * cell::kMeanGain, std::get<0>(x.max(1)) * cell::kTopGain}, 1);
    const Tensor summary = summary_.dense(weights, pooled).relu();
    return {logits(weights, torch::cat({x, summary.unflatten(1, {2, channels_})}, 1), legal),
            summary, owners_.head(weights, x).squeeze(2)};
  }

  int64_t dense_columns() const override {
    return std::max({int64_t{info_.features}, squares_ * std::max(squares_, channels_),
                     4 * channels_ * info_.max_legal});
  }

 private:
  // (batch, squares, squares): 1 where two stones are in one chain. Each squaring doubles the
  // reach.
  Tensor chains(const Tensor& stones) const {
    const Tensor near = board_.adjacent + torch::eye(squares_, stones.options());
    Tensor joined = stones.bmm(stones.transpose(1, 2)) * near;
    for (int64_t reach = 1; reach < squares_; reach *= 2) joined = joined.bmm(joined).clamp_max_(1);
    return joined;
  }

  Tensor as_image(const Tensor& board) const {
    return board.transpose(1, 2).unflatten(2, {info_.ranks, info_.files});
  }

  Tensor stem(const Weights& weights, const Tensor& features, const Tensor& planes,
              const Tensor& joined) const {
    const auto type = weights[inputs_].scalar_type();
    const int64_t kinds = info_.stone_planes;
    const Tensor stones = planes.narrow(2, 0, kinds);
    const Tensor empty = board_.cells - stones.sum(2, true);
    const Tensor liberties =
        joined.matmul(board_.adjacent).clamp_max(1).bmm(empty).clamp_max(CellSpec::kMostLiberties);
    const Tensor bits = torch::pow(2, torch::arange(4, features.options())).unsqueeze(1);
    const Tensor edges = joined.matmul(board_.edges).clamp_max(1).matmul(bits);
    const auto with_stones = [&](const Tensor& number, int64_t choices) {
      return (stones.unsqueeze(3) *
              (number == torch::arange(choices, number.options())).unsqueeze(2))
          .flatten(2);
    };
    const Tensor codes =
        torch::cat({empty, with_stones(liberties, CellSpec::kMostLiberties + 1)}, 2);
    // Every tap adds the row for what is off the board, unless it finds a code to take its place.
    const Tensor outside = weights[stem_.weight].narrow(2, CellSpec::kOffBoard, 1);
    const Tensor kernel = weights[stem_.weight].slice(2, CellSpec::kEmpty) - outside;
    const Tensor taps = torch::conv2d(as_image(codes.to(type)), kernel.permute({3, 2, 0, 1}),
                                      outside.sum({0, 1, 2}), 1, 1);
    const Tensor marks =
        torch::cat({with_stones(edges, CellSpec::kEdgeSets), planes.slice(2, kinds)}, 2).to(type);
    const Tensor numbers = features.slice(1, info_.feature_planes * squares_).to(type);
    return taps.flatten(2).transpose(1, 2) + weights[stem_.bias].flatten(0, 1) +
           marks.matmul(weights[inputs_].narrow(0, 0, marks.size(2))) +
           numbers.mm(weights[inputs_].slice(0, marks.size(2))).unsqueeze(1);
  }

  Tensor logits(const Weights& weights, const Tensor& rows, const Lists& legal) const {
    const Tensor unused = legal.unused();
    const Tensor actions = legal.numbers(unused, 0);
    const auto vectors = [&](const Tensor& places) {
      return rows.gather(1, places.take(actions).unsqueeze(2).expand({-1, -1, channels_}));
    };
    const Tensor both = torch::cat({vectors(board_.sites[1]), vectors(board_.sites[2])}, 2);
    const Tensor kinds =
        weights[policy_.weight].index_select(0, board_.sites[0].take(actions).flatten());
    const Tensor bias = weights[policy_.bias].index_select(0, actions.flatten());
    return ((both * kinds.view_as(both)).sum(2) + bias.view_as(actions))
        .to(torch::kFloat)
        .masked_fill(unused, kUnusedLogit);
  }

  GameInfo info_;
  int64_t squares_;
  int64_t channels_;
  Geometry board_;
  TorchLayer stem_;
  TorchLayer mix_;
  TorchLayer summary_;
  TorchLayer owners_;
  TorchLayer policy_;
  size_t inputs_;  // these have no bias
  size_t gather_;
  size_t pool_;
};

}  // namespace

namespace cell {
extern const TorchFamily kTorchFamily;
constexpr TorchFamily kTorchFamily = {make_trunk<CellTrunk>, cell_gradients};
}  // namespace cell

}  // namespace stonezero
