#include "netsim/scenario/read_claim.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>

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

void read_word(const content::Table& table, Bound& bound) {
  const Measure& measure = *bound.measure;
  bound.written = table.text(measure.name);
  bound.negated = lower_case(bound.written).starts_with("not ");
  const std::string word = bound.written.substr(bound.negated ? 4 : 0);
  const auto found = std::ranges::find(measure.words, squeezed(word), squeezed);
  if (found == measure.words.end() && table.is_text(measure.name)) {
    table.error(measure.name,
                fmt::format("{} is not one of its values{}", in_quotes(word), suggest(word, measure.words)));
  }
  bound.low = bound.high = found - measure.words.begin();
}

Bound read_bound(const content::Table& table, const Measure& measure, bool awaited) {
  Bound bound{.measure = &measure};
  if (measure.kind == Measure::word) {
    read_word(table, bound);
  } else if (measure.kind == Measure::flag) {
    bound.low = bound.high = table.flag(measure.name) ? 1 : 0;
    bound.written = bound.low != 0 ? "true" : "false";
  } else {
    bound.written = table.is_text(measure.name) ? table.text(measure.name)
                                                : fmt::format("{}", table.number(measure.name, {-1e9, 1e9}));
    if (awaited && measure.kind == Measure::total && number_in(bound.written)) bound.written.insert(0, ">= ");
    if (!parse_range(squeezed(bound.written), bound)) {
      table.error(measure.name,
                  fmt::format(R"({} is not a number or a range like "<= 2", "> 0" or "1.5 to 3")",
                              in_quotes(bound.written)));
    }
  }
  return bound;
}

std::string_view how_to_ask_about(const Measure& measure) {
  if ((measure.about & about_member) != 0) return "is measured on members: say which with `members`";
  if ((measure.about & about_peer) != 0)
    return "is measured on peers: say which with `peers`, and leave out `members`";
  return "is measured on the whole session: leave out `members` and `peers`";
}

Claim read_claim(const content::Table& table, const session::Rules& rules, bool awaited) {
  Claim claim;
  claim.about = table.has("members") ? about_member : table.has("peers") ? about_peer : about_session;
  claim.type = read_member_type(table, rules);
  claim.peers = read_peers(table);
  claim.need = static_cast<Need>(table.choice("need", {"each", "any", "together"}, 0));
  for (const Measure& measure : all_measures()) {
    if (!table.has(measure.name)) continue;
    claim.bounds.push_back(read_bound(table, measure, awaited));
    if ((measure.about & claim.about) == 0) table.error(measure.name, std::string(how_to_ask_about(measure)));
    if (awaited && measure.server_only)
      table.error(measure.name, "peers cannot see this, so it can be expected but not waited for");
    if (!awaited && measure.is_peer_only())
      table.error(measure.name, "only the peer itself knows this, so it can be waited for but not expected");
    if (measure.is_peer_only() && claim.need != Need::any && !std::has_single_bit(claim.peers.bits))
      table.error(measure.name, "a peer knows only its own, so name one peer, or add need = \"any\"");
    if (claim.need == Need::together && measure.kind != Measure::total) {
      table.error(measure.name, "is not a total, so it cannot be added up with need = \"together\"");
    }
  }
  if (claim.bounds.empty()) table.error({}, "names nothing to measure");
  return claim;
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

Claim read_expected_claim(const content::Table& table, const session::Rules& rules) {
  Claim claim = read_claim(table, rules, false);
  claim.when = static_cast<When>(table.choice("when", {"always", "ever", "at_end"}, 0));
  return claim;
}

Claim read_awaited_claim(const content::Table& table, const session::Rules& rules) {
  Claim claim = read_claim(table, rules, true);
  claim.when = When::at_end;
  return claim;
}

}  // namespace packraid::netsim
