#include "nn/mlp/patterns.h"

#include <algorithm>

#include "core/error.h"
#include "env/include/stonezero/table.h"

namespace stonezero {
namespace {

// In (files, ranks). Each leads to a higher square. Hexagonal cells have only the first three.
constexpr std::array<std::array<int, 2>, 4> kWays = {{{1, 0}, {0, 1}, {-1, 1}, {1, 1}}};

// Every whole line of the board, by direction and then by its first square.
std::vector<std::vector<uint16_t>> rays_of(const GameInfo& info, int ways) {
  const auto inside = [&](int file, int rank) {
    return file >= 0 && file < info.files && rank >= 0 && rank < info.ranks;
  };
  std::vector<std::vector<uint16_t>> rays;
  for (const auto& [files, ranks] : std::span(kWays).first(ways)) {
    for (int square = 0; square < info.files * info.ranks; ++square) {
      int file = square % info.files;
      int rank = square / info.files;
      if (inside(file - files, rank - ranks)) continue;
      std::vector<uint16_t>& ray = rays.emplace_back();
      for (; inside(file, rank); file += files, rank += ranks) {
        ray.push_back((rank * info.files) + file);
      }
    }
  }
  return rays;
}

}  // namespace

Patterns::Patterns(PatternKind kind, const GameInfo& info)
    : kind_(kind),
      squares_(info.files * info.ranks),
      planes_(info.stone_planes),
      ways_(info.hexagonal ? 3 : 4),
      stones_(info.features, {squares_, 0}) {
  static_assert(kMostSquares > abi::kMostSquares);
  for (int feature = 0; feature < planes_ * squares_; ++feature) {
    stones_[feature] = {feature % squares_, 1 + (feature / squares_)};
  }
  const auto rays = rays_of(info, ways_);
  if (kind == PatternKind::kPairs) {
    add_pairs(rays);
  } else {
    add_lines(rays);
  }
  const int64_t count = std::ssize(sites_) * site_rows_;
  if (count == 0) throw InputError("the board of {} is too small for {}", info.name, name());
  if (count > kMostRows) {
    throw InputError("{} has {} {}, and {} is the most", info.name, count, name(), kMostRows);
  }
}

void Patterns::add_pairs(std::span<const std::vector<uint16_t>> rays) {
  site_rows_ = planes_ * planes_;
  places_.resize(squares_);
  std::vector<int> ways_done(squares_);
  for (size_t ray = 0; ray < rays.size(); ++ray) {
    const std::vector<uint16_t>& squares = rays[ray];
    for (int end = 0; end < std::ssize(squares); ++end) {
      places_[squares[end]][ways_done[squares[end]]++] = {static_cast<uint16_t>(sites_.size()),
                                                          static_cast<uint8_t>(ray),
                                                          static_cast<uint8_t>(end)};
      for (int start = end - 1; start >= 0; --start) {
        sites_.emplace_back(squares.begin() + start, squares.begin() + end + 1);
      }
      if (end > 0) run_ends_.push_back(rows());
    }
  }
}

// A line is as long as the board and the limit on rows allow.
void Patterns::add_lines(std::span<const std::vector<uint16_t>> rays) {
  for (int length = kLongestLine; length >= 2; --length) {
    sites_.clear();
    for (const std::vector<uint16_t>& ray : rays) {
      for (int start = 0; start + length <= std::ssize(ray); ++start) {
        sites_.emplace_back(ray.begin() + start, ray.begin() + start + length);
      }
    }
    int64_t contents = 1;
    for (int i = 0; i < length; ++i) contents *= planes_ + 1;
    site_rows_ = static_cast<int>(std::min<int64_t>(contents - 1, kMostRows + 1));
    if (!sites_.empty() && std::ssize(sites_) * site_rows_ <= kMostRows) break;
  }
  for (const std::vector<uint16_t>& site : sites_) {
    squares_of_.emplace_back().fill(squares_);
    std::ranges::copy(site, squares_of_.back().begin());
    run_ends_.push_back(static_cast<int>(squares_of_.size()) * site_rows_);
  }
}

int Patterns::list(std::span<const Feature> features, uint16_t* out) const {
  std::array<uint8_t, kMostSquares> board;
  std::fill_n(board.data(), squares_ + 1, 0);
  for (const Feature feature : features) board[stones_[feature].first] = stones_[feature].second;
  return kind_ == PatternKind::kPairs ? list_pairs(board.data(), out)
                                      : list_lines(board.data(), out);
}

// Squares are taken in order, so the last stone seen on a ray is the nearest one before.
int Patterns::list_pairs(const uint8_t* board, uint16_t* out) const {
  std::array<uint16_t, kMostSquares> taken;
  int stones = 0;
  for (int square = 0; square < squares_; ++square) {
    taken[stones] = static_cast<uint16_t>(square);
    stones += board[square] != 0 ? 1 : 0;
  }
  // By ray: that stone's part of a row's number, which is positive unless there is none.
  constexpr int kSeen = 1 << 24;
  std::array<int, kMostRays> last{};
  int size = 0;
  for (const uint16_t square : std::span(taken.data(), stones)) {
    const int plane = board[square] - 1;
    for (const Place& place : std::span(places_[square].data(), ways_)) {
      const int before = last[place.ray];
      out[size] = static_cast<uint16_t>(before + plane +
                                        ((place.first_site + place.step - 1) * site_rows_));
      size += before != 0 ? 1 : 0;
      last[place.ray] = kSeen + (plane * planes_) - (place.step * site_rows_);
    }
  }
  return size;
}

int Patterns::list_lines(const uint8_t* board, uint16_t* out) const {
  const int base = planes_ + 1;
  int size = 0;
  int before_site = -1;
  for (const auto& [a, b, c, d] : squares_of_) {
    const int contents = board[a] + (base * (board[b] + (base * (board[c] + (base * board[d])))));
    out[size] = static_cast<uint16_t>(before_site + contents);
    size += contents != 0 ? 1 : 0;
    before_site += site_rows_;
  }
  return size;
}

}  // namespace stonezero
