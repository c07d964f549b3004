#include "content/levels/meshes/marker_names.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "sim/core/text.hpp"

namespace packraid::content {
namespace {

constexpr std::string_view separators = "_-. ";
constexpr std::string_view digits_and_separators = "0123456789_-. ";
/// Shorter words are one slip away from too many others.
constexpr std::size_t min_letters_of_near_miss = 6;

struct KindWord {
  std::string_view letters;
  MarkerKind kind;
  Certainty certainty = Certainty::games_word;
};

/// Each comes before any that it begins with.
constexpr auto kind_words = std::to_array<KindWord>({
    {"playerspawnpoint", MarkerKind::player_spawn},
    {"playerspawn", MarkerKind::player_spawn},
    {"playerstart", MarkerKind::player_spawn},
    {"spawnplayer", MarkerKind::player_spawn},
    {"spawnpointplayer", MarkerKind::player_spawn},
    {"infoplayerstart", MarkerKind::player_spawn},
    {"infoplayerdeathmatch", MarkerKind::player_spawn},
    {"packspawnpoint", MarkerKind::pack_spawn},
    {"packspawn", MarkerKind::pack_spawn},
    {"enemyspawnpoint", MarkerKind::pack_spawn},
    {"enemyspawner", MarkerKind::pack_spawn},
    {"enemyspawn", MarkerKind::pack_spawn},
    {"spawnpack", MarkerKind::pack_spawn},
    {"spawnenemy", MarkerKind::pack_spawn},
    {"spawnpointenemy", MarkerKind::pack_spawn},
    {"waypoint", MarkerKind::waypoint},
    {"patrolpoint", MarkerKind::waypoint},
    {"holdpost", MarkerKind::hold_post},
    {"spawnpoint", MarkerKind::player_spawn, Certainty::common_word},
    {"spawn", MarkerKind::player_spawn, Certainty::common_word},
    {"container", MarkerKind::container, Certainty::common_word},
    {"core", MarkerKind::core, Certainty::common_word},
    {"place", MarkerKind::place, Certainty::common_word},
    {"cover", MarkerKind::cover, Certainty::common_word},
    {"door", MarkerKind::door, Certainty::common_word},
    {"drop", MarkerKind::drop, Certainty::common_word},
    {"leap", MarkerKind::leap, Certainty::common_word},
    {"jump", MarkerKind::leap, Certainty::common_word},
    {"link", MarkerKind::leap, Certainty::common_word},
    {"ladder", MarkerKind::ladder, Certainty::common_word},
});

struct EndWord {
  std::string_view letters;
  LinkEnd end;
  LinkEnd end_of_drop;
};

constexpr auto end_words = std::to_array<EndWord>({{"from", LinkEnd::from, LinkEnd::from},
                                                   {"start", LinkEnd::from, LinkEnd::from},
                                                   {"to", LinkEnd::to, LinkEnd::to},
                                                   {"end", LinkEnd::to, LinkEnd::to},
                                                   {"foot", LinkEnd::from, LinkEnd::to},
                                                   {"bottom", LinkEnd::from, LinkEnd::to},
                                                   {"top", LinkEnd::to, LinkEnd::from}});

bool is_small_letter(char c) { return c >= 'a' && c <= 'z'; }
bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
bool is_letter(char c) { return is_small_letter(c) || is_capital(c); }

bool begins_word(std::string_view text, std::size_t at) {
  return at == 0 || at == text.size() || !is_letter(text[at - 1]) || !is_letter(text[at]) ||
         (is_small_letter(text[at - 1]) && is_capital(text[at]));
}

std::string_view without_separators(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(separators), text.size()));
  return text.substr(0, text.find_last_not_of(separators) + 1);
}

/// What follows, if the text begins with words that spell these letters.
std::optional<std::string_view> after_words(std::string_view text, std::string_view letters) {
  std::size_t at = 0;
  for (const char letter : letters) {
    at = text.find_first_not_of(separators, at);
    if (at == std::string_view::npos || !is_letter(text[at]) || (text[at] | ' ') != letter)
      return std::nullopt;
    ++at;
  }
  return begins_word(text, at) ? std::optional(text.substr(at)) : std::nullopt;
}

/// The name without Maya's namespace, and apart from it Blender's ".001" or Unity's " (1)".
std::pair<std::string_view, std::string_view> split_copy(std::string_view name) {
  name = trimmed(name.substr(name.rfind(':') + 1));
  const bool bracketed = name.ends_with(')');
  const std::size_t digits_end = name.size() - (bracketed ? 1 : 0);
  const std::size_t mark = name.substr(0, digits_end).find_last_not_of("0123456789");
  if (mark == std::string_view::npos || mark + 1 == digits_end || name[mark] != (bracketed ? '(' : '.'))
    return {name, {}};
  const std::size_t stem = trimmed(name.substr(0, mark)).size();
  return {name.substr(0, stem), name.substr(stem)};
}

/// A number alone only tells copies apart.
void set_label(MarkerName& marker, std::string_view text) {
  text = without_separators(text);
  if (text.find_first_not_of(digits_and_separators) == std::string_view::npos) {
    marker.copy.insert(0, text);
  } else {
    marker.label = lower_case(text);
  }
}

/// Takes the word for an end from the front or the back of the text, and returns the rest.
std::string take_end(MarkerName& marker, std::string_view text) {
  const std::string_view stem = text.substr(0, text.find_last_not_of(digits_and_separators) + 1);
  for (const bool at_back : {true, false}) {
    for (const EndWord& word : end_words) {
      if (stem.size() < word.letters.size()) continue;
      const std::size_t at = at_back ? stem.size() - word.letters.size() : 0;
      const auto rest = after_words(text.substr(at), word.letters);
      if (!rest || !begins_word(text, at)) continue;
      marker.end = marker.kind == MarkerKind::drop ? word.end_of_drop : word.end;
      return std::string(without_separators(text.substr(0, at))).append(*rest);
    }
  }
  return std::string(text);
}

/// One letter added, dropped or changed, or two swapped.
bool is_one_slip_from(std::string_view a, std::string_view b) {
  while (!a.empty() && !b.empty() && a.front() == b.front()) a.remove_prefix(1), b.remove_prefix(1);
  while (!a.empty() && !b.empty() && a.back() == b.back()) a.remove_suffix(1), b.remove_suffix(1);
  return (a.size() <= 1 && b.size() <= 1) || (a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0]);
}

}  // namespace

std::optional<MarkerName> parse_marker_name(std::string_view name) {
  const auto [stem, copy] = split_copy(name);
  const auto declared = after_words(stem, "marker");
  for (const KindWord& word : kind_words) {
    const auto rest = after_words(declared.value_or(stem), word.letters);
    if (!rest) continue;
    MarkerName marker{word.kind, declared ? Certainty::declared : word.certainty, {}, {}, std::string(copy)};
    set_label(marker, is_link(word.kind) ? take_end(marker, *rest) : *rest);
    if (word.certainty == Certainty::common_word && !marker.label.empty() && marker.end == LinkEnd::none) {
      // `SpawnPoint_Ammo` is no player's, and `PlaceHolder` no place.
      if (word.kind == MarkerKind::player_spawn || (!declared && is_letter(rest->front())))
        return std::nullopt;
    }
    return marker;
  }
  return std::nullopt;
}

std::optional<MarkerName> parse_name_in_group(std::string_view name, std::string_view group) {
  if (std::optional<MarkerName> link = parse_marker_name(group); link && is_link(link->kind)) {
    const std::string rest = take_end(*link, split_copy(name).first);
    const bool is_only_an_end = rest.find_first_not_of(digits_and_separators) == std::string::npos;
    return is_only_an_end && link->end != LinkEnd::none ? link : std::nullopt;
  }
  for (const KindWord& word : kind_words) {
    if (word.certainty == Certainty::games_word && after_words(group, std::string(word.letters) + 's'))
      return labelled(word.kind, word.certainty, name);
  }
  return std::nullopt;
}

MarkerName labelled(MarkerKind kind, Certainty certainty, std::string_view name) {
  const auto [stem, copy] = split_copy(name);
  MarkerName marker{kind, certainty, {}, {}, std::string(copy)};
  set_label(marker, stem);
  return marker;
}

bool is_near_miss(std::string_view name) {
  const std::string_view stem = split_copy(name).first;
  const auto declared = after_words(stem, "marker");
  const std::string_view text = declared.value_or(stem);
  std::string letters;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_letter(text[at])) continue;
    letters += static_cast<char>(text[at] | ' ');
    const auto is_near = [&](const KindWord& word) {
      return (declared || word.letters.size() >= min_letters_of_near_miss) &&
             is_one_slip_from(letters, word.letters);
    };
    if (begins_word(text, at + 1) && std::ranges::any_of(kind_words, is_near)) return true;
  }
  return letters.find("spawn") != std::string::npos || letters.find("waypoint") != std::string::npos;
}

}  // namespace packraid::content
