#include "tests/nn/reference_net.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/support/support.h"

namespace stonezero {
namespace {

using Vector = std::vector<double>;
using Board = std::vector<Vector>;  // channels, by square

Vector relu(Vector x) {
  for (double& each : x) each = std::max(each, 0.0);
  return x;
}

Vector plus(Vector x, const auto* y) {
  std::transform(x.begin(), x.end(), y, x.begin(), std::plus());
  return x;
}

// y + x @ weights
Vector add_product(Vector y, const Vector& x, const float* weights) {
  for (const double input : x) {
    for (double& output : y) output += input * *weights++;
  }
  return y;
}

Vector dense(const Net& net, size_t layer, const Vector& x) {
  const Buffer<float>& bias = net.tensors[(2 * layer) + 1];
  return add_product({bias.begin(), bias.end()}, x, net.weight(layer));
}

double dot(const Net& net, size_t layer, size_t row, const Vector& x) {
  return std::inner_product(x.begin(), x.end(), net.weight(layer) + (row * x.size()), 0.0);
}

// Without its bias.
Vector convolved(const Net& net, size_t layer, const Board& x, int square) {
  const GameInfo& info = net.shape.info;
  Vector y(net.shape.channels);
  for (int tap = 0; tap < 9; ++tap) {
    const int rank = (square / info.files) + (tap / 3) - 1;
    const int file = (square % info.files) + (tap % 3) - 1;
    if (rank < 0 || rank >= info.ranks || file < 0 || file >= info.files) continue;
    y = add_product(y, x[(rank * info.files) + file],
                    net.weight(layer) + (tap * x[0].size() * y.size()));
  }
  return y;
}

Vector pooled(const Board& x) {
  const size_t channels = x[0].size();
  Vector both(2 * channels);
  for (const Vector& square : x) {
    for (size_t i = 0; i < channels; ++i) {
      both[i] += square[i] / static_cast<double>(x.size());
      both[channels + i] = std::max(both[channels + i], square[i]);
    }
  }
  return both;
}

Board trunk(const Net& net, const Vector& features) {
  const int squares = net.shape.squares();
  Board planes(squares);
  for (int i = 0; i < net.shape.info.feature_planes * squares; ++i) {
    planes[i % squares].push_back(features[i]);
  }
  const Vector context = dense(net, NetShape::kContextLayer, features);
  Board x(squares);
  Board y(squares);
  for (int s = 0; s < squares; ++s) {
    const Vector sum = plus(convolved(net, NetShape::kStemLayer, planes, s), context.data());
    x[s] = relu(plus(sum, net.bias(NetShape::kStemLayer) + (s * sum.size())));
  }
  for (size_t conv = 0; conv < net.shape.convs(); conv += 2) {
    const size_t first = NetShape::conv_layer(conv);
    for (int s = 0; s < squares; ++s)
      y[s] = relu(plus(convolved(net, first, x, s), net.bias(first)));
    const Vector shift = plus(dense(net, first + 2, pooled(y)), net.bias(first + 1));
    for (int s = 0; s < squares; ++s) {
      x[s] = relu(plus(plus(convolved(net, first + 1, y, s), shift.data()), x[s].data()));
    }
  }
  return x;
}

}  // namespace

Evaluations by_definition(const Net& net, const PositionBatch& batch) {
  const NetShape& shape = net.shape;
  const std::vector<ActionSite> sites = action_sites(shape.info);
  Evaluations out(batch);
  for (size_t row = 0; row < batch.size; ++row) {
    Vector x(shape.info.features);
    for (const Feature feature : features_of(batch, row)) x[feature] = 1;
    Board board;
    if (shape.residual()) {
      board = trunk(net, x);
      x = relu(dense(net, shape.summary_layer(), pooled(board)));
    }
    for (size_t layer = 0; layer < shape.widths.size(); ++layer) x = relu(dense(net, layer, x));

    float* logit = out.logits(row);
    for (const Action action : batch.actions[row]) {
      const size_t policy = shape.policy_layer();
      const double sum = shape.residual()
                             ? dot(net, policy, sites[action].kind, board[sites[action].square])
                             : dot(net, policy, action, x);
      *logit++ = static_cast<float>(sum + net.bias(policy)[action]);
    }
    const auto odds = [&](size_t outcome) {
      const size_t value = shape.value_layer();
      return std::exp(dot(net, value, outcome, x) + net.bias(value)[outcome]);
    };
    const double total = odds(0) + odds(1) + odds(2);
    out.values[row] = {static_cast<float>((odds(0) - odds(2)) / total),
                       static_cast<float>(odds(1) / total)};
  }
  return out;
}

}  // namespace stonezero
