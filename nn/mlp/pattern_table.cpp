#include "nn/mlp/pattern_table.h"

#include <algorithm>
#include <cmath>

#include "nn/kernels/byte_weights.h"

namespace stonezero {

BytePatternTable::BytePatternTable(const Net& net, const Patterns& patterns) : patterns_(patterns) {
  const Buffer<float>& table = net.tensor(patterns.name(), "weight");
  const size_t units = table.size() / patterns.rows();
  largest_.resize(units);
  bounds_.resize(units);
  std::vector<float> in_run(units);
  size_t row = 0;
  for (const size_t end : patterns.run_ends()) {
    std::ranges::fill(in_run, 0.0F);
    for (; row < end; ++row) {
      for (size_t unit = 0; unit < units; ++unit) {
        in_run[unit] = std::max(in_run[unit], std::abs(table[(row * units) + unit]));
      }
    }
    for (size_t unit = 0; unit < units; ++unit) {
      largest_[unit] = std::max(largest_[unit], in_run[unit]);
      bounds_[unit] += in_run[unit];
    }
  }
}

void BytePatternTable::add_bounds(std::span<double> bounds) const {
  const double roundings = patterns_.most_on() / (2.0 * kTopByte);
  for (size_t unit = 0; unit < bounds_.size(); ++unit) {
    bounds[unit] += bounds_[unit] + (roundings * largest_[unit]);
  }
}

void BytePatternTable::quantize(const Net& net, float first_step) {
  const size_t units = largest_.size();
  const size_t padded = round_up(static_cast<int>(units), 64);
  multiples_ = Buffer<int16_t>(padded);
  weights_ = Buffer<int8_t>(patterns_.rows() * padded);
  std::vector<float> factors(units);
  for (size_t unit = 0; unit < units; ++unit) {
    const float multiple = std::floor(largest_[unit] / (kTopByte * first_step)) + 1;
    multiples_[unit] = static_cast<int16_t>(multiple);
    factors[unit] = 1 / (multiple * first_step);
  }
  const float* table = net.tensor(patterns_.name(), "weight").data();
  for (size_t row = 0; row < weights_.size() / padded; ++row) {
    int8_t* bytes = &weights_[row * padded];
    for (size_t unit = 0; unit < units; ++unit) {
      bytes[unit] = rounded<int8_t>(factors[unit] * table[(row * units) + unit]);
    }
  }
}

}  // namespace stonezero
