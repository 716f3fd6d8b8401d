#include "nn/cell/board.h"

#include <algorithm>
#include <array>

#include "nn/cell/spec.h"

namespace stonezero {
namespace {

constexpr int kLibertyCodes = CellSpec::kMostLiberties + 1;

// Loops over squares here have no branch on what stands there, which no processor could predict.
constexpr int one_if(bool holds) { return holds ? 1 : 0; }

}  // namespace

CellBoard::CellBoard(const NetShape& shape)
    : hexagonal_(shape.info.hexagonal),
      stone_features_(shape.info.stone_planes * shape.squares()),
      square_features_(shape.info.feature_planes * shape.squares()) {
  const GameInfo& info = shape.info;
  const auto& spec = shape.spec_as<CellSpec>();
  const int squares = shape.squares();
  const int stride = info.files + 1;  // one column of the frame serves both sides
  const int spare = ((info.ranks + 2) * stride) + 1;
  const int lines = (3 * (info.ranks + info.files)) - 2;
  grid_ = {.ranks = info.ranks,
           .files = info.files,
           .channels = spec.channels,
           .blocks = spec.blocks,
           .codes = CellSpec::codes(info),
           .squares = squares,
           .tiled_squares = (squares + cell::kTile - 1) / cell::kTile * cell::kTile,
           .stride = stride,
           .places = spare + 3,
           .lines = lines,
           .group_rows = lines + squares + 1,
           .line_share = 1 / static_cast<float>(std::max(info.ranks, info.files)),
           .place_of = nullptr,
           .holes = nullptr,
           .hole_count = static_cast<int>(info.holes.size())};

  place_of_.assign(grid_.tiled_squares, spare);
  empty_codes_.assign(grid_.places, CellSpec::kOffBoard);
  edges_.resize(grid_.places);
  const auto neighbours = spec.square_lists(info).at("neighbours");
  for (int square = 0; square < squares; ++square) {
    const int place = (((square / info.files) + 1) * stride) + (square % info.files) + 1;
    place_of_[square] = place;
    if (neighbours[square].empty()) {
      holes_.push_back(place);
      continue;
    }
    empty_codes_[place] = CellSpec::kEmpty;
    for (int way = 0; way < 4; ++way)
      edges_[place] |= one_if(neighbours[square][way] == squares) << way;
  }
  for (const ActionSite site : info.action_sites) {
    const bool named = site.to == ActionSite::kNowhere;
    sites_.push_back({site.kind, static_cast<uint16_t>(named ? spare + 1 : place_of_[site.square]),
                      static_cast<uint16_t>(named ? spare + 2 : place_of_[site.to])});
  }
  const int edge_rows = (CellSpec::kEdgeSets - 1) * info.stone_planes;  // beyond a row a plane
  for (int feature = 0; feature < info.features; ++feature) {
    const int row = feature < square_features_ ? feature / squares
                                               : info.feature_planes + feature - square_features_;
    by_feature_.push_back(
        {place_of_[feature % squares],
         static_cast<uint16_t>(row + (feature < stone_features_ ? 0 : edge_rows))});
  }

  codes_ = parents_ = chain_of_ = stones_ = empties_ = by_chain_ = chain_ends_ = empty_codes_;
  std::ranges::fill(chain_of_, 0);
  links_.resize(size_t{6} * (squares + 1));
  chains_.resize(squares + 2);
  shares_.assign(squares + 2, 1);
  short_shares_.resize(squares);
  for (int size = 0; size <= squares; ++size)
    short_share_of_.push_back(0x10001 * ((INT16_MAX + (size / 2)) / std::max(size, 1)));
  marks_.resize(info.max_features + squares);
  numbers_.resize(info.max_features);
}

cell::Grid CellBoard::grid() const {
  cell::Grid grid = grid_;
  grid.place_of = place_of_.data();
  grid.holes = holes_.data();
  return grid;
}

cell::Position CellBoard::read(std::span<const Feature> features) {
  codes_ = empty_codes_;
  int marks = 0;
  int numbers = 0;
  for (const Feature feature : features) {
    const cell::Mark mark = by_feature_[feature];
    if (feature < stone_features_) {
      codes_[mark.place] = CellSpec::kFirstStone + (kLibertyCodes * mark.row);
    } else if (feature < square_features_) {
      marks_[marks++] = mark;
    } else {
      numbers_[numbers++] = mark.row;
    }
  }
  int stones = 0;
  int empties = 0;
  for (const uint16_t place : std::span(place_of_).first(grid_.squares)) {
    stones_[stones] = empties_[empties] = place;
    stones += one_if(codes_[place] >= CellSpec::kFirstStone);
    empties += one_if(codes_[place] == CellSpec::kEmpty);
  }
  const int chains = find_chains(stones);
  describe_chains(stones, chains);
  count_liberties(empties);
  for (const uint16_t place : std::span(stones_).first(stones)) {
    const Chain& chain = chains_[chain_of_[place]];
    const int order = chain_ends_[chain_of_[place]]++;
    by_chain_[order] = place;
    short_shares_[order] = short_share_of_[chain.size];
    const int plane = (codes_[place] - CellSpec::kFirstStone) / kLibertyCodes;
    marks_[marks++] = {place, static_cast<uint16_t>((CellSpec::kEdgeSets * plane) + chain.edges)};
    codes_[place] += std::min<int>(chain.liberties, CellSpec::kMostLiberties);
  }
  return {codes_.data(),
          chain_of_.data(),
          by_chain_.data(),
          chain_ends_.data(),
          shares_.data(),
          short_shares_.data(),
          marks_.data(),
          numbers_.data(),
          stones,
          chains,
          marks,
          numbers};
}

// Union-find, in which a stone's parent is never after it. Gives the number of chains, plus one.
int CellBoard::find_chains(int stones) {
  const std::span places = std::span(stones_).first(stones);
  size_t links = 0;
  const auto link = [&](int place, int earlier, bool needed) {
    links_[links] = place;
    links_[links + 1] = earlier;
    links += size_t{2} * (one_if(codes_[place] == codes_[earlier]) & one_if(needed));
  };
  for (const int place : places) {
    const int below = place - grid_.stride;
    const int left = one_if(codes_[place] == codes_[place - 1]);
    const int joined = one_if(codes_[place] == codes_[below]);
    parents_[place] = place - std::max(left, joined * grid_.stride);
    link(place, place - 1, joined != 0 && !hexagonal_);  // in hexagons those two touch
    if (hexagonal_) link(place, below + 1, joined == 0);
  }
  const auto root = [&](int place) {
    while (parents_[place] != place) place = parents_[place] = parents_[parents_[place]];
    return place;
  };
  for (size_t i = 0; i < links; i += 2) {
    const int a = root(links_[i]);
    const int b = root(links_[i + 1]);
    parents_[std::max(a, b)] = std::min(a, b);
  }
  std::ranges::fill(chain_of_, 0);
  int chains = 1;
  for (const int place : places) {
    chain_of_[place] = chains;
    chain_of_[place] = chain_of_[parents_[place]];
    chains += one_if(parents_[place] == place);
  }
  return chains;
}

void CellBoard::describe_chains(int stones, int chains) {
  std::fill_n(chains_.begin(), chains, Chain{});
  for (const uint16_t place : std::span(stones_).first(stones)) {
    Chain& chain = chains_[chain_of_[place]];
    ++chain.size;
    chain.edges |= edges_[place];
  }
  for (int chain = 1, before = 0; chain < chains; before += chains_[chain++].size) {
    shares_[chain] = 1 / static_cast<float>(chains_[chain].size);
    chain_ends_[chain] = before;  // until its stones are listed
  }
}

// An empty cell counts once for each chain that it touches.
void CellBoard::count_liberties(int empties) {
  const int stride = grid_.stride;
  size_t found = 0;
  const auto list = [&]<size_t Ways>(const std::array<int, Ways>& ways) {
    for (const int place : std::span(empties_).first(empties)) {
      std::array<uint16_t, Ways> near{};
#pragma GCC unroll 6
      for (size_t i = 0; i < Ways; ++i) {
        near[i] = links_[found] = chain_of_[place + ways[i]];
        int is_new = one_if(near[i] != 0);
        for (size_t before = 0; before < i; ++before) is_new &= one_if(near[before] != near[i]);
        found += is_new;
      }
    }
  };
  if (hexagonal_) {
    list(std::array{-1, 1, -stride, stride, 1 - stride, stride - 1});
  } else {
    list(std::array{-1, 1, -stride, stride});
  }
  for (const uint16_t chain : std::span(links_).first(found)) ++chains_[chain].liberties;
}

}  // namespace stonezero
