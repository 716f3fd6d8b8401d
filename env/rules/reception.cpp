// How a RuleBook makes its game: it answers for the options, and takes down the description.
#include <exception>

#include "core/error.h"
#include "env/rules/rule_book.h"

namespace stonezero {
namespace {

// Gathers what a game says while it is made. No exception may pass through the game's code.
struct Reception {
  template <class Work>
  static void guarded(void* context, const Work& work) {
    auto& self = *static_cast<Reception*>(context);
    try {
      work(self);
    } catch (...) {
      self.failure = std::current_exception();
    }
  }

  static const char* option(void* context, const char* name, const char* fallback,
                            const char* choices, int low, int high) {
    const char* value = nullptr;
    guarded(context, [&](Reception& self) {
      check_word("an option's name", name);
      std::vector<std::string_view> list;
      if (*choices != 0) list = split(trim(choices), '\n');
      for (const std::string_view choice : list) {
        if (words(choice).size() == 1 && lower(choice) == choice) continue;
        throw InputError("the option {}: {} is not one word in lower case", name, quote(choice));
      }
      self.options[name] = rule_value(*self.given, name, fallback, list, low, high);
      value = self.options[name].c_str();
    });
    return value;
  }

  static int fraction(void* context, const char* name, double* value, double low, double high) {
    int accepted = 0;
    guarded(context, [&](Reception& self) {
      check_word("an option's name", name);
      *value = fraction_value(*self.given, name, *value, low, high);
      self.options[name] = formatted("{}", *value);
      accepted = 1;
    });
    return accepted;
  }

  static int flag(void* context, const char* name, int* value) {
    int accepted = 0;
    guarded(context, [&](Reception& self) {
      check_word("an option's name", name);
      *value = flag_value(*self.given, name) ? 1 : 0;
      self.options[name] = *value != 0 ? "on" : "off";
      if (*value == 0) self.flags_off.emplace_back(name);
      accepted = 1;
    });
    return accepted;
  }

  static void fact(void* context, const char* key, const char* text, int first, int second) {
    guarded(context, [&](Reception& self) { add_fact(self.game, key, text, first, second); });
  }

  const RuleOptions* given;
  RuleOptions options;
  std::vector<std::string> flags_off;
  contract::Description game;
  std::exception_ptr failure;
};

}  // namespace

contract::Description RuleBook::create(const RuleOptions& given) {
  Reception reception = {&given, {}, {}, {.seats = 2, .named_moves = {}}, nullptr};
  const abi::Host host = {&reception, Reception::option, Reception::fact, Reception::fraction,
                          Reception::flag};
  void* instance = nullptr;
  if (trace_ != nullptr) trace_->function = {"describe"};
  const abi::Failure failure = table_->create(&host, &instance);
  instance_.reset(instance);
  if (reception.failure) std::rethrow_exception(reception.failure);
  if (failure != nullptr)
    throw InputError("the game's constructor or `describe` threw: {}", failure);
  try {
    complete(reception.game);
    if (!reception.game.repetition.empty() && (reception.game.seats != 2 || has_chance())) {
      throw InputError("a repetition is for two players and no chance; use a turn_limit");
    }
    if (reception.game.wins_in_one && table_->wins_in_one == nullptr) {
      throw InputError("wins_in_one needs the function `bool wins_in_one(const Position&) const`");
    }
  } catch (const InputError& error) {
    throw InputError("the game's description is wrong: {}", error.what());
  }
  check_known(reception.game.name, reception.options, given);
  in_force_ = options_ = std::move(reception.options);
  for (const std::string& name : reception.flags_off) in_force_.erase(name);
  return std::move(reception.game);
}

}  // namespace stonezero
