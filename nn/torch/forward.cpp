#include "nn/torch/forward.h"

#include <torch/csrc/autograd/custom_function.h>

#include <algorithm>

#include "nn/cpu/kernels.h"

namespace stonezero {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

constexpr float kUnusedLogit = -1e9F;

// Calls work(position, its rows of `table`). All are on the host.
template <class Work>
void for_each_list(const Lists& lists, const Tensor& table, const Work& work) {
  const auto* list = static_cast<const uint16_t*>(lists.indices.const_data_ptr());
  const auto* lengths = static_cast<const uint16_t*>(lists.counts.const_data_ptr());
  const int64_t size = lists.indices.size(0);
  const int64_t stride = lists.indices.stride(0);
  const auto width = static_cast<int>(table.size(1));
  for (int64_t i = 0; i < size; ++i) work(i, Rows{list + (i * stride), lengths[i], width});
}

Tensor unused(const Lists& lists) {
  return torch::arange(lists.indices.size(1), lists.counts.options()) >= lists.counts.unsqueeze(1);
}

// (batch, size): 1 for each listed index, and 0 for the rest. Unused places go to a spare column.
Tensor dense(const Lists& lists, int64_t size, const torch::TensorOptions& options) {
  const Tensor columns = lists.indices.to(torch::kInt64).masked_fill_(unused(lists), size);
  return torch::zeros({columns.size(0), (size + 8) / 8 * 8}, options)
      .scatter_(1, columns, 1)
      .narrow(1, 0, size);
}

// The listed columns of (batch, actions) logits, in floats.
Tensor pick(const Lists& lists, const Tensor& logits) {
  const Tensor spare = unused(lists);
  return logits.gather(1, lists.indices.to(torch::kInt64).masked_fill_(spare, 0))
      .to(torch::kFloat)
      .masked_fill(spare, kUnusedLogit);
}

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
    for_each_list({indices, counts}, table, [&](int64_t i, Rows rows) {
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
    for_each_list({saved[1], saved[2]}, saved[0],
                  [&](int64_t i, Rows rows) { kernels.add_to_rows(out[0], rows, nullptr, in[i]); });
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
    for_each_list({indices, counts}, table, [&](int64_t i, Rows rows) {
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
    for_each_list({saved[2], saved[3]}, saved[0], [&](int64_t i, Rows rows) {
      kernels.sum_rows(weights[0], rows, in[i], to_hidden[i], to_hidden[i]);
      kernels.add_to_rows(to_table[0], rows, in[i], hidden[i]);
      for (int k = 0; k < rows.count; ++k) to_bias[0][rows.indices[k]] += in[i][k];
    });
    return {table_gradient, bias_gradient, hidden_gradient, Tensor(), Tensor()};
  }
};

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
              bool own_kernels) {
  const size_t policy = shape.policy_layer();
  Tensor hidden = own_kernels
                      ? SumRows::apply(layers.weight(0), layers.bias(0), on.indices, on.counts)
                      : layers.dense(0, dense(on, shape.info.features, layers.weight(0).options()));
  hidden.relu_();
  for (size_t layer = 1; layer < policy; ++layer) hidden = layers.dense(layer, hidden).relu_();
  return {own_kernels ? DotRows::apply(layers.weight(policy), layers.bias(policy), hidden,
                                       legal.indices, legal.counts)
                      : pick(legal, layers.head(policy, hidden)),
          layers.head(shape.value_layer(), hidden).to(torch::kFloat)};
}

// Boards are (batch, channels, ranks, files), with the channels last in memory.
Tensor convolve(const Tensor& boards, const Tensor& kernel, const std::optional<Tensor>& bias) {
  return torch::conv2d(boards, kernel, bias, /*stride=*/1, /*padding=*/1);
}

// The pooling operators are the faster on a CPU; on a GPU, the maximum's would copy the boards.
Tensor pooled(const Tensor& boards, bool own_kernels) {
  if (!own_kernels) return torch::cat({boards.mean({2, 3}), boards.amax({2, 3})}, 1);
  const Tensor tops = std::get<0>(at::adaptive_max_pool2d(boards, {1, 1}));
  return torch::cat({at::adaptive_avg_pool2d(boards, {1, 1}).flatten(1), tops.flatten(1)}, 1);
}

NetOutput resnet(const NetShape& shape, const Layers& layers, const Lists& on, const Lists& legal,
                 const Tensor& places, bool own_kernels) {
  const GameInfo& info = shape.info;
  const auto on_every_square = [](const Tensor& vectors) {
    return vectors.unsqueeze(2).unsqueeze(3);
  };

  const Tensor features = dense(on, info.features, layers.weight(0).options());
  const Tensor planes = features.narrow(1, 0, int64_t{info.feature_planes} * shape.squares())
                            .unflatten(1, {info.feature_planes, info.ranks, info.files})
                            .contiguous(at::MemoryFormat::ChannelsLast);
  Tensor x = convolve(planes, layers.weight(NetShape::kStemLayer), std::nullopt)
                 .add_(layers.bias(NetShape::kStemLayer).permute({2, 0, 1}))
                 .add_(on_every_square(layers.dense(NetShape::kContextLayer, features)))
                 .relu_();
  for (size_t conv = 0; conv < shape.convs(); conv += 2) {
    const size_t first = NetShape::conv_layer(conv);
    const Tensor y = convolve(x, layers.weight(first), layers.bias(first)).relu_();
    const Tensor shift = layers.dense(NetShape::pool_layer(conv / 2), pooled(y, own_kernels)) +
                         layers.bias(first + 1);
    x = convolve(y, layers.weight(first + 1), std::nullopt)
            .add_(on_every_square(shift))
            .add_(x)
            .relu_();
  }

  const Tensor logits = torch::linear(x.permute({0, 2, 3, 1}), layers.weight(shape.policy_layer()))
                            .flatten(1)
                            .index_select(1, places);
  const Tensor summary = layers.dense(shape.summary_layer(), pooled(x, own_kernels)).relu_();
  return {pick(legal, logits + layers.bias(shape.policy_layer())),
          layers.head(shape.value_layer(), summary).to(torch::kFloat)};
}

}  // namespace

Forward::Forward(NetShape shape, Device device) : shape_(std::move(shape)), device_(device) {
  if (!shape_.residual()) return;
  std::vector<int64_t> places;
  for (const ActionSite site : action_sites(shape_.info)) {
    places.push_back((site.square * std::ssize(shape_.info.action_kinds)) + site.kind);
  }
  places_ = torch::tensor(places).to(torch_device(device));
}

std::vector<Tensor> Forward::prepare(std::vector<Tensor> tensors, NetForm form) const {
  const auto reorder = [](Tensor& kernel) {
    kernel = kernel.permute({3, 2, 0, 1}).contiguous(at::MemoryFormat::ChannelsLast);
  };
  if (shape_.residual()) reorder(tensors[2 * NetShape::kStemLayer]);
  for (size_t conv = 0; conv < shape_.convs(); ++conv) {
    Tensor& kernel = tensors[2 * NetShape::conv_layer(conv)];
    if (form == NetForm::kTraining) {
      const Tensor squares = kernel.square().sum({0, 1, 2}) + kNormEpsilon;
      kernel = kernel * (tensors[shape_.scale_tensor(conv)] * squares.rsqrt());
    }
    reorder(kernel);
  }
  tensors.resize(shape_.scale_tensor(0));
  for (Tensor& tensor : tensors) {
    tensor = tensor.to(torch_device(device_), device_.bfloat ? torch::kBFloat16 : torch::kFloat);
  }
  return tensors;
}

NetOutput Forward::run(const std::vector<Tensor>& prepared, const Lists& features,
                       const Lists& legal) const {
  const Layers layers(prepared);
  return shape_.residual() ? resnet(shape_, layers, features, legal, places_, device_.own_kernels())
                           : mlp(shape_, layers, features, legal, device_.own_kernels());
}

}  // namespace stonezero
