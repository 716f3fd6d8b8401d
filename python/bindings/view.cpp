// A game's view as plain dicts, ready for JSON. env/rules/view.h describes them.
#include "python/bindings/bindings.h"

namespace stonezero::python {
namespace {

using namespace pybind11::literals;

// A game file's text need not be valid UTF-8.
py::object text(const std::string& bytes) {
  return py::bytes(bytes).attr("decode")("utf-8", "replace");
}

template <class Items, class Convert>
py::list list_of(const Items& items, const Convert& convert) {
  py::list list;
  for (const auto& item : items) list.append(convert(item));
  return list;
}

py::dict board(const GameHandle& game) {
  const BoardStyle style = game->style();
  const auto stone = [](const StoneStyle& each) {
    return py::dict("letter"_a = each.letter, "name"_a = each.name,
                    "player"_a = each.player ? std::optional(index(*each.player)) : std::nullopt,
                    "kind"_a = each.kind, "colour"_a = each.colour, "symbol"_a = text(each.symbol));
  };
  return py::dict("name"_a = style.name, "title"_a = text(style.title),
                  "players"_a = list_of(style.players, text), "files"_a = style.files,
                  "ranks"_a = style.ranks, "cells"_a = style.hexagonal ? "hexagonal" : "square",
                  "file_labels"_a = style.file_labels, "drops"_a = style.drops,
                  "stones"_a = list_of(style.stones, stone), "colours"_a = style.colours,
                  "rules"_a = text(style.rules));
}

py::dict position(const GameHandle& game, StateRef state) {
  const View seen = game->view(state);
  const auto counter = [](const View::Counter& each) {
    return py::dict("name"_a = each.name, "values"_a = each.values);
  };
  const auto mark = [](const View::Mark& each) {
    return py::dict("name"_a = each.name, "squares"_a = each.squares);
  };
  return py::dict("rows"_a = seen.rows, "counters"_a = list_of(seen.counters, counter),
                  "marks"_a = list_of(seen.marks, mark), "turns_left"_a = seen.turns_left,
                  "summary"_a = list_of(seen.summary, text), "ending"_a = text(seen.ending));
}

py::dict path_dict(const MovePath& path) {
  py::dict dict("move"_a = text(path.move));
  for (const auto& [key, value] : {std::pair("from", &path.from), std::pair("over", &path.over),
                                   std::pair("to", &path.to), std::pair("kind", &path.kind)}) {
    if (!value->empty()) dict[key] = *value;
  }
  if (path.exit) dict["exit"] = *path.exit;
  return dict;
}

py::list legal_paths(const GameHandle& game, StateRef state) {
  std::vector<MovePath> paths;
  for (const Action action : game->legal_actions(state)) paths.push_back(game->path(state, action));
  std::ranges::sort(paths, {}, &MovePath::move);
  return list_of(paths, path_dict);
}

}  // namespace

void bind_view(py::class_<GameHandle>& type) {
  type.def_property_readonly("board", board)
      .def("view", position)
      .def("path", [](const GameHandle& game, StateRef state,
                      Action action) { return path_dict(game->path(state, action)); })
      .def("paths", legal_paths);
}

}  // namespace stonezero::python
