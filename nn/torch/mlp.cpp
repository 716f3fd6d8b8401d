// The MLP's forward pass. On a CPU its sparse layers are autograd functions over our row kernels.
#include <torch/csrc/autograd/custom_function.h>

#include <algorithm>

#include "nn/kernels/kernels.h"
#include "nn/mlp/spec.h"
#include "nn/torch/trunk.h"

namespace stonezero {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

// Calls work(position, its rows of `table`). All are on the host.
template <class Work>
void for_each_list(const Lists& lists, const Tensor& table, const Work& work) {
  const auto* list = static_cast<const uint16_t*>(lists.indices.const_data_ptr());
  const auto* lengths = lists.counts.const_data_ptr<int32_t>();
  const int64_t size = lists.indices.size(0);
  const int64_t stride = lists.indices.stride(0);
  const auto width = static_cast<int>(table.size(1));
  for (int64_t i = 0; i < size; ++i) work(i, Rows{list + (i * stride), lengths[i], width});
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

class MlpTrunk final : public Trunk {
 public:
  MlpTrunk(const NetShape& shape, std::span<const TensorSpec> specs, Device device)
      : info_(shape.info),
        own_kernels_(device.own_kernels()),
        first_(specs, MlpSpec::layer_name(0)),
        policy_(specs, kPolicyHead) {
    for (size_t layer = 1; layer < shape.spec_as<MlpSpec>().widths.size(); ++layer) {
      later_.emplace_back(specs, MlpSpec::layer_name(layer));
    }
  }

  TrunkOutput run(const Weights& weights, const Lists& on, const Lists& legal) const override {
    const Tensor& table = weights[first_.weight];
    Tensor hidden = own_kernels_
                        ? SumRows::apply(table, weights[first_.bias], on.indices, on.counts)
                        : first_.dense(weights, multi_hot(on, info_.features, table.options()));
    hidden.relu_();
    for (const TorchLayer& layer : later_) hidden = layer.dense(weights, hidden).relu_();
    return {own_kernels_ ? DotRows::apply(weights[policy_.weight], weights[policy_.bias], hidden,
                                          legal.indices, legal.counts)
                         : pick(legal, policy_.head(weights, hidden)),
            hidden};
  }

  int64_t dense_columns() const override {
    return own_kernels_ ? info_.max_legal : std::max(info_.features, info_.actions);
  }

 private:
  GameInfo info_;
  bool own_kernels_;
  TorchLayer first_;
  std::vector<TorchLayer> later_;
  TorchLayer policy_;
};

}  // namespace

std::unique_ptr<Trunk> make_mlp_trunk(const NetShape& shape, NetForm form, Device device) {
  return std::make_unique<MlpTrunk>(shape, shape.tensors(form), device);
}

}  // namespace stonezero
