#include "cli/raids/balance_crews.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <numeric>
#include <optional>
#include <sstream>

#include "sim/core/fail.hpp"
#include "sim/core/text.hpp"
#include "sim/core/try.hpp"
#include "sim/raid/offers.hpp"

namespace packraid::cli {
namespace {

using raid::Raccoon;

constexpr std::size_t weak_crew_size = 2;

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream >> std::ws, part, separator);) {
    parts.push_back(part.substr(0, part.find_last_not_of(' ') + 1));
  }
  return parts;
}

/// A starter's name, or CLASS/SPEED/STEALTH/STRENGTH/CUNNING/LUCK.
Result<Raccoon> parse_member(const std::string& text, const std::vector<Raccoon>& starters) {
  std::vector<std::string> known;
  for (const Raccoon& starter : starters) {
    if (lower_case(starter.name) == lower_case(text)) return starter;
    known.push_back(starter.name);
  }
  const std::vector<std::string> parts = split(lower_case(text), '/');
  if (parts.size() < 2)
    return fail("BAD_CREW", "no starter is named {}{}", in_quotes(text), suggest(text, known));

  const Error malformed =
      fail("BAD_CREW", "{} is not a class and five stats, such as scout/9/8/3/6/5", in_quotes(text));
  const auto* const kind = std::ranges::find(raid::class_names, parts.front());
  if (kind == raid::class_names.end() || parts.size() != 1 + raid::all_stats.size()) return malformed;
  Raccoon made_up{.name = text, .kind = static_cast<raid::Class>(kind - raid::class_names.begin())};
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const char* end = parts[i].data() + parts[i].size();
    if (std::from_chars(parts[i].data(), end, made_up.stats.values.at(i - 1)).ptr != end) return malformed;
  }
  TRY(raid::check_raccoon(made_up));
  return made_up;
}

/// The starters of each class, then one of each class, then as many as may go.
std::vector<Crew> starter_crews(const raid::HideoutRules& rules) {
  std::vector<Crew> crews;
  Crew mixed{"one of each"};
  for (std::size_t kind = 0; kind < raid::class_names.size(); ++kind) {
    Crew crew{std::string(raid::class_names.at(kind)) + 's'};
    std::ranges::copy_if(rules.starters, std::back_inserter(crew.members), [&](const Raccoon& starter) {
      return starter.kind == static_cast<raid::Class>(kind);
    });
    if (crew.members.empty()) continue;
    mixed.members.push_back(crew.members.front());
    crews.push_back(std::move(crew));
  }
  crews.push_back(mixed);
  crews.push_back({"everyone", rules.starters});
  for (Crew& crew : crews) crew.members.resize(std::min<std::size_t>(crew.members.size(), rules.max_in_crew));
  return crews;
}

/// Each member has had each training once, as far as the offers' limits allow. Empty if there is none.
std::optional<Crew> trained(Crew crew, const raid::GameRules& game) {
  bool has_learned = false;
  for (const raid::Offer& offer : game.offers) {
    const auto* training = std::get_if<raid::Training>(&offer.goods);
    if (training == nullptr) continue;
    int bought = 0;
    for (Raccoon& member : crew.members) {
      int& stat = member.stats[training->stat];
      if (stat >= training->up_to || (offer.max_times > 0 && bought == offer.max_times)) continue;
      stat = std::min(stat + training->gain, training->up_to);
      ++bought;
      has_learned = true;
    }
  }
  crew.label = "trained";
  return has_learned ? std::optional(crew) : std::nullopt;
}

/// The backup is one of each recruit that is for sale. Empty if there is none.
std::optional<Crew> backed_up(Crew crew, const raid::GameRules& game) {
  for (const raid::Offer& offer : game.offers) {
    const auto* recruit = std::get_if<Raccoon>(&offer.goods);
    if (recruit != nullptr && offer.id != raid::stray_offer_id) crew.backup.push_back(*recruit);
  }
  crew.label = "with backup";
  return crew.backup.empty() ? std::nullopt : std::optional(crew);
}

}  // namespace

Result<std::vector<Crew>> parse_crews(const std::vector<std::string>& texts, const raid::GameRules& game) {
  std::vector<Crew> crews;
  for (const std::string& text : texts) {
    Crew& crew = crews.emplace_back(Crew{text});
    for (const std::string& member : split(text, ','))
      crew.members.push_back(TRY(parse_member(member, game.hideout.starters)));
  }
  return crews;
}

std::vector<Crew> usual_raid_crews(const raid::GameRules& game) {
  std::vector<Crew> crews = starter_crews(game.hideout);
  const Crew everyone = crews.back();
  if (const std::optional<Crew> crew = trained(everyone, game)) crews.push_back(*crew);
  if (const std::optional<Crew> crew = backed_up(everyone, game)) crews.push_back(*crew);
  return crews;
}

std::vector<Crew> usual_crews_on_site(const raid::GameRules& game) {
  const Crew starters{"starters", starter_crews(game.hideout).back().members};
  Crew weak{"weak", game.hideout.starters};
  std::ranges::stable_sort(weak.members, {}, [](const Raccoon& member) {
    return std::accumulate(member.stats.values.begin(), member.stats.values.end(), 0);
  });
  weak.members.resize(std::min(starters.members.size(), weak_crew_size));
  std::vector<Crew> crews{weak, starters};
  if (const std::optional<Crew> crew = trained(starters, game)) crews.push_back(*crew);
  return crews;
}

}  // namespace packraid::cli
