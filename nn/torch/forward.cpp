#include "nn/torch/forward.h"

#include <torch/csrc/autograd/custom_function.h>

#include <algorithm>

#include "nn/cpu/kernels.h"

namespace stonezero {
namespace {

using torch::Tensor;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

constexpr float kUnusedLogit = -1e9F;

// A list of table rows for each position. What follows a list's end is arbitrary.
struct Lists {
  Tensor indices;  // (batch, longest)
  Tensor counts;   // (batch)

  static Lists copy(const NumberLists& lists, size_t size) {
    const int64_t longest = std::ranges::max(std::span(lists.counts).first(size));
    const auto rows = static_cast<int64_t>(size);
    Lists copy = {torch::empty({rows, longest}, torch::kInt16),
                  torch::empty({rows}, torch::kInt16)};
    std::copy_n(lists.counts.data(), size, copy.counts.data_ptr<int16_t>());
    auto* out = copy.indices.data_ptr<int16_t>();
    for (size_t row = 0; row < size; ++row) out = std::copy_n(lists[row].data(), longest, out);
    return copy;
  }

  // Calls work(position, its rows of `table`).
  template <class Work>
  void for_each(const Tensor& table, const Work& work) const {
    const auto* list = static_cast<const uint16_t*>(indices.const_data_ptr());
    const auto* lengths = static_cast<const uint16_t*>(counts.const_data_ptr());
    const int64_t size = indices.size(0);
    const int64_t stride = indices.stride(0);
    const auto width = static_cast<int>(table.size(1));
    for (int64_t i = 0; i < size; ++i) work(i, Rows{list + (i * stride), lengths[i], width});
  }

  Tensor in_use() const { return torch::arange(indices.size(1)) < counts.unsqueeze(1); }
  Tensor safe_indices() const { return indices.to(torch::kInt64) * in_use(); }
  // (batch, size): 1 for each listed index, and 0 for the rest.
  Tensor dense(int64_t size) const {
    return torch::zeros({counts.size(0), size})
        .scatter_add(1, safe_indices(), in_use().to(torch::kFloat));
  }
  // The listed columns of (batch, actions) logits.
  Tensor pick(const Tensor& logits) const {
    return logits.gather(1, safe_indices()).masked_fill(~in_use(), kUnusedLogit);
  }
};

// The rows of a contiguous float tensor, which must outlive this.
class Matrix {
 public:
  explicit Matrix(const Tensor& tensor)
      : data_(tensor.data_ptr<float>()), stride_(tensor.size(-1)) {}
  float* operator[](int64_t row) const { return data_ + (row * stride_); }

 private:
  float* data_;
  int64_t stride_;
};

// The first layer: the bias plus the rows of the features that are on.
struct SumRows : torch::autograd::Function<SumRows> {
  static Tensor forward(AutogradContext* context, const Tensor& table, const Tensor& bias,
                        const Tensor& indices, const Tensor& counts) {
    const RowKernels& kernels = *current_kernels().rows;
    context->save_for_backward({table, indices, counts});
    Tensor sums = torch::empty({indices.size(0), table.size(1)});
    const Matrix weights(table);
    const Matrix start(bias);
    const Matrix out(sums);
    Lists{indices, counts}.for_each(table, [&](int64_t i, Rows rows) {
      kernels.sum_rows(weights[0], rows, nullptr, start[0], out[i]);
    });
    return sums;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const RowKernels& kernels = *current_kernels().rows;
    const variable_list saved = context->get_saved_variables();
    const Tensor gradient = gradients[0].contiguous();
    const Tensor table_gradient = torch::zeros_like(saved[0]);
    const Matrix in(gradient);
    const Matrix out(table_gradient);
    Lists{saved[1], saved[2]}.for_each(
        saved[0], [&](int64_t i, Rows rows) { kernels.add_to_rows(out[0], rows, nullptr, in[i]); });
    return {table_gradient, gradient.sum(0), Tensor(), Tensor()};
  }
};

// The policy head, computed for the legal actions only.
struct DotRows : torch::autograd::Function<DotRows> {
  static Tensor forward(AutogradContext* context, const Tensor& table, const Tensor& bias,
                        const Tensor& hidden, const Tensor& indices, const Tensor& counts) {
    const RowKernels& kernels = *current_kernels().rows;
    context->save_for_backward({table, hidden, indices, counts});
    Tensor logits = torch::full(indices.sizes(), kUnusedLogit);
    const Matrix weights(table);
    const Matrix biases(bias);
    const Matrix in(hidden);
    const Matrix out(logits);
    Lists{indices, counts}.for_each(table, [&](int64_t i, Rows rows) {
      kernels.dot_rows(weights[0], rows, in[i], biases[0], out[i]);
    });
    return logits;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const RowKernels& kernels = *current_kernels().rows;
    const variable_list saved = context->get_saved_variables();
    const Tensor gradient = gradients[0].contiguous();
    const Tensor table_gradient = torch::zeros_like(saved[0]);
    const Tensor bias_gradient = torch::zeros({saved[0].size(0)});
    const Tensor hidden_gradient = torch::zeros_like(saved[1]);
    const Matrix weights(saved[0]);
    const Matrix hidden(saved[1]);
    const Matrix in(gradient);
    const Matrix to_table(table_gradient);
    const Matrix to_bias(bias_gradient);
    const Matrix to_hidden(hidden_gradient);
    Lists{saved[2], saved[3]}.for_each(saved[0], [&](int64_t i, Rows rows) {
      kernels.sum_rows(weights[0], rows, in[i], to_hidden[i], to_hidden[i]);
      kernels.add_to_rows(to_table[0], rows, in[i], hidden[i]);
      for (int k = 0; k < rows.count; ++k) to_bias[0][rows.indices[k]] += in[i][k];
    });
    return {table_gradient, bias_gradient, hidden_gradient, Tensor(), Tensor()};
  }
};

Tensor first_layer(const Tensor& table, const Tensor& bias, const Lists& on, ForwardPath path) {
  if (path == ForwardPath::kSparse) return SumRows::apply(table, bias, on.indices, on.counts);
  return torch::addmm(bias, on.dense(table.size(0)), table);
}

Tensor legal_logits(const Tensor& table, const Tensor& bias, const Tensor& hidden,
                    const Lists& legal, ForwardPath path) {
  if (path == ForwardPath::kSparse) {
    return DotRows::apply(table, bias, hidden, legal.indices, legal.counts);
  }
  return legal.pick(torch::linear(hidden, table, bias));
}

class Layers {
 public:
  explicit Layers(const std::vector<Tensor>& parameters) : parameters_(&parameters) {}

  const Tensor& weight(size_t layer) const { return (*parameters_)[2 * layer]; }
  const Tensor& bias(size_t layer) const { return (*parameters_)[(2 * layer) + 1]; }
  Tensor dense(size_t layer, const Tensor& x) const {
    return torch::addmm(bias(layer), x, weight(layer));
  }
  Tensor head(size_t layer, const Tensor& x) const {
    return torch::linear(x, weight(layer), bias(layer));
  }

 private:
  const std::vector<Tensor>* parameters_;
};

NetOutput mlp(const NetShape& shape, const Layers& layers, const Lists& on, const Lists& legal,
              ForwardPath path) {
  const size_t policy = shape.policy_layer();
  Tensor hidden = first_layer(layers.weight(0), layers.bias(0), on, path).relu_();
  for (size_t layer = 1; layer < policy; ++layer) hidden = layers.dense(layer, hidden).relu_();
  return {legal_logits(layers.weight(policy), layers.bias(policy), hidden, legal, path),
          layers.head(shape.value_layer(), hidden)};
}

// Boards are (batch, channels, ranks, files), with the channels last in memory.
Tensor convolve(const Tensor& boards, const Tensor& weights, const std::optional<Tensor>& bias) {
  const Tensor kernel = weights.permute({3, 2, 0, 1}).contiguous(at::MemoryFormat::ChannelsLast);
  return torch::conv2d(boards, kernel, bias, /*stride=*/1, /*padding=*/1);
}

Tensor pooled(const Tensor& boards) {
  const Tensor tops = std::get<0>(at::adaptive_max_pool2d(boards, {1, 1}));
  return torch::cat({at::adaptive_avg_pool2d(boards, {1, 1}).flatten(1), tops.flatten(1)}, 1);
}

NetOutput resnet(const NetShape& shape, const std::vector<Tensor>& parameters, const Lists& on,
                 const Lists& legal) {
  const GameInfo& info = shape.info;
  const Layers layers(parameters);
  const auto on_every_square = [](const Tensor& vectors) {
    return vectors.unsqueeze(2).unsqueeze(3);
  };
  const auto normalized = [&](size_t conv) {
    const Tensor& direction = layers.weight(NetShape::conv_layer(conv));
    const Tensor squares = direction.square().sum({0, 1, 2}) + kNormEpsilon;
    return direction * (parameters[shape.scale_tensor(conv)] * squares.rsqrt());
  };

  const Tensor features = on.dense(info.features);
  const Tensor planes = features.narrow(1, 0, int64_t{info.feature_planes} * shape.squares())
                            .unflatten(1, {info.feature_planes, info.ranks, info.files})
                            .contiguous(at::MemoryFormat::ChannelsLast);
  Tensor x = convolve(planes, layers.weight(NetShape::kStemLayer), std::nullopt)
                 .add_(layers.bias(NetShape::kStemLayer).permute({2, 0, 1}))
                 .add_(on_every_square(layers.dense(NetShape::kContextLayer, features)))
                 .relu_();
  for (size_t conv = 0; conv < shape.convs(); conv += 2) {
    const size_t first = NetShape::conv_layer(conv);
    const Tensor y = convolve(x, normalized(conv), layers.bias(first)).relu_();
    const Tensor shift =
        layers.dense(NetShape::pool_layer(conv / 2), pooled(y)) + layers.bias(first + 1);
    x = convolve(y, normalized(conv + 1), std::nullopt)
            .add_(on_every_square(shift))
            .add_(x)
            .relu_();
  }

  std::vector<int64_t> places;  // of each action in (squares, kinds)
  for (const ActionSite site : action_sites(info)) {
    places.push_back((site.square * std::ssize(info.action_kinds)) + site.kind);
  }
  const Tensor logits = torch::linear(x.permute({0, 2, 3, 1}), layers.weight(shape.policy_layer()))
                            .flatten(1)
                            .index_select(1, torch::tensor(places));
  return {legal.pick(logits + layers.bias(shape.policy_layer())),
          layers.head(shape.value_layer(), layers.dense(shape.summary_layer(), pooled(x)).relu_())};
}

}  // namespace

NetOutput forward(const NetShape& shape, const std::vector<Tensor>& parameters,
                  const PositionBatch& batch, ForwardPath path) {
  NumberLists features(shape.info.max_features, batch.size);
  batch.list_features(batch.all_rows(), features);
  const Lists on = Lists::copy(features, batch.size);
  const Lists legal = Lists::copy(batch.actions, batch.size);
  return shape.residual() ? resnet(shape, parameters, on, legal)
                          : mlp(shape, Layers(parameters), on, legal, path);
}

}  // namespace stonezero
