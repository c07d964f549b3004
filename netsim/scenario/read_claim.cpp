#include "netsim/scenario/read_claim.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "netsim/scenario/game_measures.hpp"
#include "sim/core/text.hpp"

namespace packraid::netsim {
namespace {

/// Sums of thirtieths of a second do not come out exact.
constexpr double rounding = 1e-9;

std::string squeezed(std::string_view text) {
  std::string result = lower_case(text);
  std::erase_if(result, [](char c) { return c == ' ' || c == '_' || c == '\t'; });
  return result;
}

/// "<= 2", "> 0", "1 to 3" or "4"
bool parse_range(std::string_view text, Bound& bound) {
  if (text.starts_with('<') || text.starts_with('>')) {
    const bool or_equal = text.size() > 1 && text[1] == '=';
    const std::optional<double> limit = number_in(text.substr(or_equal ? 2 : 1));
    const double slack = or_equal ? rounding : -rounding;
    if (limit && text[0] == '<') bound.high = *limit + slack;
    if (limit && text[0] == '>') bound.low = *limit - slack;
    return limit.has_value();
  }
  const std::size_t to = text.find("to");
  const std::optional<double> low = number_in(text.substr(0, to));
  const std::optional<double> high = to == std::string_view::npos ? low : number_in(text.substr(to + 2));
  if (!low || !high || *low > *high) return false;
  bound.low = *low - rounding;
  bound.high = *high + rounding;
  return true;
}

/// The words of a bound, without the "not" that negates it.
std::string read_words(const content::Table& table, std::string_view key, Bound& bound) {
  bound.written = table.text(key);
  bound.negated = lower_case(bound.written).starts_with("not ");
  return bound.written.substr(bound.negated ? 4 : 0);
}

void read_word(const content::Table& table, std::string_view key, Bound& bound) {
  const std::vector<std::string>& words = bound.measure->words;
  const std::string word = read_words(table, key, bound);
  const auto found = std::ranges::find(words, squeezed(word), squeezed);
  if (found == words.end() && table.is_text(key))
    table.error(key, fmt::format("{} is not one of its values{}", in_quotes(word), suggest(word, words)));
  bound.low = bound.high = found - words.begin();
}

Bound read_bound(const content::Table& table, std::string_view key, const Measure& measure, bool awaited) {
  Bound bound{.measure = std::make_shared<Measure>(measure)};
  if (measure.kind == Measure::word) {
    read_word(table, key, bound);
  } else if (measure.kind == Measure::flag) {
    bound.low = bound.high = table.flag(key) ? 1 : 0;
    bound.written = bound.low != 0 ? "true" : "false";
  } else {
    bound.written = table.is_text(key) ? table.text(key) : fmt::format("{}", table.number(key, {-1e9, 1e9}));
    if (awaited && measure.kind == Measure::total && number_in(bound.written)) bound.written.insert(0, ">= ");
    if (!parse_range(squeezed(bound.written), bound)) {
      table.error(key, fmt::format(R"({} is not a number or a range like "<= 2", "> 0" or "1.5 to 3")",
                                   in_quotes(bound.written)));
    }
  }
  return bound;
}

Bound read_why(const content::Table& table) {
  Bound bound{.low = 1, .high = 1};
  const std::string words = read_words(table, "why", bound);
  if (trimmed(words).empty()) table.error("why", "needs some words to look for");
  bound.measure = std::make_shared<Measure>(why_measure(words));
  bound.written = fmt::format("{} {}", bound.negated ? "lacks" : "has", in_quotes(words));
  return bound;
}

std::string_view how_to_ask_about(const Measure& measure) {
  if ((measure.about & about_member) != 0) return "is measured on members: say which with `members`";
  if ((measure.about & about_door) != 0) return "is measured on doors: say which with `doors`";
  if ((measure.about & about_peer) != 0)
    return "is measured on peers: say which with `peers`, and leave out `members`";
  return "is measured on the whole session: leave out `members` and `peers`";
}

/// Adds a bound that was read from `key`, and says if it does not suit the claim.
void add_bound(const content::Table& table, std::string_view key, Bound bound, bool awaited, Claim& claim) {
  const Measure& measure = *claim.bounds.emplace_back(std::move(bound)).measure;
  const bool is_one_peers = claim.need == Need::any || std::has_single_bit(claim.peers.bits);
  if ((measure.about & claim.about) == 0) table.error(key, std::string(how_to_ask_about(measure)));
  if (awaited && measure.server_only)
    table.error(key, "peers cannot see this, so it can be expected but not waited for");
  if (!awaited && measure.is_peer_only())
    table.error(key, "only the peer itself knows this, so it can be waited for but not expected");
  if ((measure.is_peer_only() || (awaited && measure.owner_only)) && !is_one_peers)
    table.error(key, "a peer knows only its own, so name one peer, or add need = \"any\"");
  if (claim.need == Need::together && measure.kind != Measure::total)
    table.error(key, "is not a total, so it cannot be added up with need = \"together\"");
}

FieldHolder field_holder_of(const Claim& claim) {
  if (claim.about == about_game_entity) return {claim.about, claim.type};
  if (claim.about == about_member) return {claim.about, "enemy"};
  if (claim.about == about_door) return {claim.about, "door"};
  return {claim.about, claim.about == about_peer ? "player" : "session"};
}

/// Returns whether it names any, even wrongly.
bool read_game_bounds(const content::Table& table, const session::Rules& rules, bool awaited, Claim& claim) {
  bool names_any = false;
  for (const MeasureFamily& family : measure_families()) {
    if (!table.has(family.key)) continue;
    const content::Table names = table.table(family.key);
    for (const std::string& name : names.keys()) {
      names_any |= names.has(name);
      Result<Measure> measure = family.make(name, rules, field_holder_of(claim));
      if (!measure) {
        names.error(name, measure.error().message);
        continue;
      }
      measure->name = fmt::format("{}.{}", family.key, name);
      add_bound(names, name, read_bound(names, name, *measure, awaited), awaited, claim);
    }
  }
  return names_any;
}

/// `claim` has the peers, and what it is about if the table names no other subjects.
Claim read_claim(const content::Table& table, const session::Rules& rules, bool awaited, Claim claim) {
  if (table.has("members")) {
    claim.about = about_member;
    claim.type = read_member_type(table, rules);
  }
  for (const auto& [key, about] :
       {std::pair("entities", about_game_entity), std::pair("doors", about_door)}) {
    if (!table.has(key)) continue;
    if (claim.about != about_session && claim.about != about_peer)
      table.error(key, "a claim is about only one of `members`, `entities` and `doors`");
    claim.about = about;
    claim.type = about == about_door ? lower_case(table.text(key)) : read_entity_kind(table, rules);
    claim.place = table.place(key);
  }
  if (claim.about == about_door && claim.type == "all") claim.type.clear();
  claim.need = static_cast<Need>(table.choice("need", {"each", "any", "together"}, 0));
  for (const Measure& measure : all_measures()) {
    if (table.has(measure.name))
      add_bound(table, measure.name, read_bound(table, measure.name, measure, awaited), awaited, claim);
  }
  if (table.has("why")) add_bound(table, "why", read_why(table), awaited, claim);
  if (!read_game_bounds(table, rules, awaited, claim) && claim.bounds.empty())
    table.error({}, "names nothing to measure");
  return claim;
}

Claim claim_of_named_peers(const content::Table& table) {
  return {.about = table.has("peers") ? about_peer : about_session, .peers = read_peers(table)};
}

}  // namespace

std::optional<double> number_in(std::string_view text) {
  double value = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (problem != std::errc() || end != text.data() + text.size() || !std::isfinite(value))
    return std::nullopt;
  return value;
}

PeerSet read_peers(const content::Table& table, PeerSet fallback) {
  if (!table.has("peers")) return fallback;
  std::string text;
  if (table.is_text("peers")) {
    text = squeezed(table.text("peers"));
  } else {
    for (const std::string& one : table.texts("peers")) text += squeezed(one);
  }
  if (text == "all") return {};
  if (text == "others") return other_peers;
  std::erase(text, ',');
  PeerSet peers{0};
  const auto is_peer = [](char c) { return c >= 'a' && c < 'a' + max_peers; };
  if (text.empty() || !std::ranges::all_of(text, is_peer)) {
    table.error("peers", fmt::format(R"(must be "all", "others", or letters from A to {} as in "A, C")",
                                     peer_name(max_peers - 1)));
    return fallback;
  }
  for (const char letter : text) peers.bits |= 1U << (letter - 'a');
  return peers;
}

std::string read_member_type(const content::Table& table, const session::Rules& rules) {
  std::vector<std::string> names{"all"};
  for (const pack::EnemyType& type : rules.enemies) names.push_back(type.name);
  const std::size_t chosen = table.choice("members", names, 0);
  return chosen == 0 ? "" : names[chosen];
}

std::string read_entity_kind(const content::Table& table, const session::Rules& rules) {
  const std::vector<std::string> kinds = session::names_in(rules.declared.kinds);
  if (!kinds.empty()) return kinds[table.choice("entities", kinds)];
  table.error("entities", fmt::format("the game declares no kind {}", in_quotes(table.text("entities"))));
  return {};
}

Claim read_expected_claim(const content::Table& table, const session::Rules& rules) {
  Claim claim = read_claim(table, rules, false, claim_of_named_peers(table));
  claim.when = static_cast<When>(table.choice("when", {"always", "ever", "at_end"}, 0));
  return claim;
}

Claim read_awaited_claim(const content::Table& table, const session::Rules& rules) {
  Claim claim = read_claim(table, rules, true, claim_of_named_peers(table));
  claim.when = When::at_end;
  return claim;
}

Claim read_own_claim(const content::Table& table, const session::Rules& rules) {
  Claim claim = read_claim(table, rules, true, {.about = about_peer, .peers = {1}, .when = When::at_end});
  if (claim.has_totals()) table.error({}, "is judged on one frame at a time, so it can have no total");
  return claim;
}

}  // namespace packraid::netsim
