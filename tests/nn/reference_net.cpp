#include "tests/nn/reference_net.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "nn/cpu/cpu_evaluator.h"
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
    for (size_t i = 0; input != 0 && i < y.size(); ++i) y[i] += input * weights[i];
    weights += y.size();
  }
  return y;
}

const float* weight_of(const Net& net, const std::string& layer) {
  return net.tensor(layer, "weight").data();
}
const float* bias_of(const Net& net, const std::string& layer) {
  return net.tensor(layer, "bias").data();
}

bool has_layer(const Net& net, const std::string& layer) {
  return std::ranges::count(net.specs(), layer + ".bias", &TensorSpec::name) > 0;
}

Vector dense(const Net& net, const std::string& layer, const Vector& x) {
  const Buffer<float>& bias = net.tensor(layer, "bias");
  return add_product({bias.begin(), bias.end()}, x, weight_of(net, layer));
}

double dot(const Net& net, const std::string& layer, size_t row, const Vector& x) {
  return std::inner_product(x.begin(), x.end(), weight_of(net, layer) + (row * x.size()), 0.0);
}

// Without its bias.
Vector convolved(const Net& net, const std::string& layer, const Board& x, int square) {
  const GameInfo& info = net.shape.info;
  Vector y(net.tensor(layer, "bias").size() / (layer == "stem" ? x.size() : 1));
  for (int tap = 0; tap < 9; ++tap) {
    const int rank = (square / info.files) + (tap / 3) - 1;
    const int file = (square % info.files) + (tap % 3) - 1;
    if (rank < 0 || rank >= info.ranks || file < 0 || file >= info.files) continue;
    y = add_product(y, x[(rank * info.files) + file],
                    weight_of(net, layer) + (tap * x[0].size() * y.size()));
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
  const Vector context = dense(net, "context", features);
  Board x(squares);
  Board y(squares);
  for (int s = 0; s < squares; ++s) {
    const Vector sum = plus(convolved(net, "stem", planes, s), context.data());
    x[s] = relu(plus(sum, bias_of(net, "stem") + (s * sum.size())));
  }
  for (int block = 0; has_layer(net, formatted("blocks.{}.pool", block)); ++block) {
    const std::string first = formatted("blocks.{}.conv0", block);
    const std::string second = formatted("blocks.{}.conv1", block);
    const std::string pool = formatted("blocks.{}.pool", block);
    for (int s = 0; s < squares; ++s)
      y[s] = relu(plus(convolved(net, first, x, s), bias_of(net, first)));
    const Vector shift = plus(dense(net, pool, pooled(y)), bias_of(net, second));
    for (int s = 0; s < squares; ++s) {
      x[s] = relu(plus(plus(convolved(net, second, y, s), shift.data()), x[s].data()));
    }
  }
  return x;
}

// Calls use(what the ray's squares hold) for each whole line of the board.
void for_each_ray(const GameInfo& info, const Vector& features, const auto& use) {
  const auto inside = [&](int file, int rank) {
    return file >= 0 && file < info.files && rank >= 0 && rank < info.ranks;
  };
  const int squares = info.files * info.ranks;
  for (const auto& [right, up] : {std::pair(1, 0), {0, 1}, {-1, 1}, {1, 1}}) {
    if (info.hexagonal && right + up == 2) continue;
    for (int square = 0; square < squares; ++square) {
      int file = square % info.files;
      int rank = square / info.files;
      if (inside(file - right, rank - up)) continue;
      std::vector<int> ray;
      for (; inside(file, rank); file += right, rank += up) {
        ray.push_back(0);
        for (int plane = 0; plane < info.stone_planes; ++plane) {
          if (features[(plane * squares) + (rank * info.files) + file] != 0) ray.back() = plane + 1;
        }
      }
      use(ray);
    }
  }
}

// Each gives a 0 or a 1 for every row of its table.
Vector pairs_of(const GameInfo& info, const Vector& features) {
  Vector on;
  for_each_ray(info, features, [&](const std::vector<int>& ray) {
    for (auto end = ray.begin(); end != ray.end(); ++end) {
      for (auto start = end; start != ray.begin();) {
        const bool clear = std::all_of(start--, end, [](int code) { return code == 0; });
        for (int i = 0; i < info.stone_planes * info.stone_planes; ++i) {
          const bool match =
              *start == 1 + (i / info.stone_planes) && *end == 1 + (i % info.stone_planes);
          on.push_back(clear && match ? 1 : 0);
        }
      }
    }
  });
  return on;
}

Vector lines_of(const GameInfo& info, const Vector& features, size_t length = 4) {
  Vector on;
  for_each_ray(info, features, [&](const std::vector<int>& ray) {
    for (size_t start = 0; start + length <= ray.size(); ++start) {
      double contents = 0;
      for (size_t i = 0; i < length; ++i)
        contents += ray[start + i] * std::pow(info.stone_planes + 1, i);
      for (int code = 1; code < std::pow(info.stone_planes + 1, length); ++code) {
        on.push_back(code == contents ? 1 : 0);
      }
    }
  });
  return on.empty() || on.size() > 65'535 ? lines_of(info, features, length - 1) : on;
}

Vector with_patterns(const Net& net, const Vector& features, Vector sums) {
  for (const TensorSpec& spec : net.specs()) {
    const std::string layer = spec.name.substr(0, spec.name.find('.'));
    if (layer != "pairs" && layer != "lines") continue;
    const GameInfo& info = net.shape.info;
    const Vector on = layer == "pairs" ? pairs_of(info, features) : lines_of(info, features);
    if (std::ssize(on) != spec.shape[0]) throw RunError("{} has {} rows", layer, on.size());
    const Vector terms = add_product(Vector(spec.shape[1]), on, weight_of(net, layer));
    std::ranges::transform(terms, sums, sums.begin(), std::plus());
  }
  return sums;
}

}  // namespace

Evaluations by_definition(const Net& net, const PositionBatch& batch) {
  const NetShape& shape = net.shape;
  const auto sites = shape.info.action_sites;
  const bool residual = shape.text().starts_with("resnet:");
  Evaluations out(batch);
  for (size_t row = 0; row < batch.size; ++row) {
    Vector x(shape.info.features);
    for (const Feature feature : features_of(batch, row)) x[feature] = 1;
    Board board;
    if (residual) {
      board = trunk(net, x);
      x = relu(dense(net, "summary", pooled(board)));
    }
    for (int layer = 0; has_layer(net, formatted("hidden.{}", layer)); ++layer) {
      const Vector sums = dense(net, formatted("hidden.{}", layer), x);
      x = relu(layer == 0 ? with_patterns(net, x, sums) : sums);
    }

    float* logit = out.logits(row);
    for (const Action action : batch.actions[row]) {
      const std::string policy = "policy";
      const double sum = residual
                             ? dot(net, policy, sites[action].kind, board[sites[action].square])
                             : dot(net, policy, action, x);
      *logit++ = static_cast<float>(sum + bias_of(net, policy)[action]);
    }
    const auto odds = [&](size_t outcome) {
      return std::exp(dot(net, "value", outcome, x) + bias_of(net, "value")[outcome]);
    };
    const double total = odds(0) + odds(1) + odds(2);
    out.values[row] = {static_cast<float>((odds(0) - odds(2)) / total),
                       static_cast<float>(odds(1) / total)};
  }
  return out;
}

void expect_as_defined(const Net& net, const PositionBatch& batch, float integer_tolerance) {
  SCOPED_TRACE(net.shape.text());
  const Evaluations expected = by_definition(net, batch);
  for_each_isa([&] {
    expect_close(batch, make_cpu_evaluator(net, Precision::kFloat)->evaluate_all(batch), expected,
                 1e-4F);
    expect_close(batch, make_cpu_evaluator(net, Precision::kFast)->evaluate_all(batch), expected,
                 integer_tolerance);
  });
}

}  // namespace stonezero
