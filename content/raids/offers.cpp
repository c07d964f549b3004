#include "content/raids/offers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "content/raids/fields.hpp"
#include "content/raids/limits.hpp"
#include "sim/core/text.hpp"
#include "sim/raid/offers.hpp"

namespace packraid::content {
namespace {

constexpr std::size_t max_offers = 100;
constexpr std::size_t max_items_in_price = 8;
constexpr std::size_t max_description_bytes = 256;
constexpr Range price_amount{1, 1e9};
constexpr Range purchase_count{1, 1000};

std::filesystem::path offers_path(const std::filesystem::path& folder) {
  return folder / "raids" / "offers.toml";
}

std::string read_description(const Table& table, const std::string& fallback) {
  std::string text = table.text("description", fallback);
  if (!text.empty() && !raid::is_name(text, max_description_bytes)) {
    table.error("description", fmt::format("it must have at most {} bytes and no control characters",
                                           max_description_bytes));
  }
  return text;
}

raid::Loot read_price(const Table& offer, std::string_view key) {
  const Table table = offer.table(key);
  raid::Loot price;
  for (const std::string& item : raid_fields::read_ids(table))
    price[item] = table.integer(item, price_amount);
  if (price.size() > max_items_in_price)
    offer.error(key, fmt::format("a price has at most {} kinds of item", max_items_in_price));
  return price;
}

raid::Training read_training(const Table& table) {
  return {raid::all_stats.at(table.choice("stat", raid_fields::list_of(raid::stat_names))),
          table.integer("gain", raid_limits::stat),
          table.integer("up_to", raid_limits::stat, raid::max_stat)};
}

raid::Goods read_goods(const Table& table) {
  std::vector<raid::Goods> given;
  if (table.has("recruit")) given.emplace_back(raid_fields::read_raccoon(table.table("recruit")));
  if (table.has("train")) given.emplace_back(read_training(table.table("train")));
  if (table.has("extra_capacity"))
    given.emplace_back(raid::ExtraCapacity{table.integer("extra_capacity", {1, 1e9})});
  if (table.has("loadout"))
    given.emplace_back(raid::LoadoutUnlock{lower_case(raid_fields::read_name(table, "loadout"))});
  if (given.size() == 1) return given.front();
  table.error({}, "an offer has exactly one of `recruit`, `train`, `extra_capacity` and `loadout`");
  return {};
}

raid::Offer read_offer(const Table& table, const std::string& id) {
  raid::Offer offer{id,
                    raid_fields::read_name(table, "name", id),
                    read_description(table, ""),
                    read_price(table, "price"),
                    read_price(table, "price_step"),
                    table.integer("most_times", purchase_count, 0),
                    read_goods(table)};
  if (!table.has("price"))
    table.error("price", "it is missing; write `price = {}` for an offer that is free");
  return offer;
}

raid::Offer read_stray_offer(const Table& table, const raid::HideoutRules& hideout) {
  // With no starters, the fault is in their file and has been reported there.
  raid::Offer offer = hideout.starters.empty() ? raid::Offer() : raid::default_stray_offer(hideout);
  offer.name = raid_fields::read_name(table, "name", offer.name);
  offer.description = read_description(table, offer.description);
  if (table.has("recruit")) offer.goods = raid_fields::read_raccoon(table.table("recruit"));
  for (const char* key : {"price", "price_step", "most_times", "train", "extra_capacity", "loadout"}) {
    if (table.has(key))
      table.error(key, "the stray is always a free recruit with no limit, so that any hideout can recover");
  }
  return offer;
}

/// What the store holds once it has been enlarged by every purchase whose price fits in it by then.
std::int64_t largest_capacity(std::span<const raid::Offer> offers, std::int64_t capacity) {
  std::vector<int> times(offers.size());
  for (bool grew = true; std::exchange(grew, false);) {
    for (std::size_t i = 0; i < offers.size(); ++i) {
      const auto* extra = std::get_if<raid::ExtraCapacity>(&offers[i].goods);
      if (extra == nullptr || (offers[i].max_times > 0 && times[i] == offers[i].max_times)) continue;
      if (raid::total(raid::price_after(times[i], offers[i])) > capacity) continue;
      if (++times[i] > purchase_count.high) return std::numeric_limits<std::int64_t>::max();
      capacity += extra->amount;
      grew = true;
    }
  }
  return capacity;
}

void warn_of_price_beyond(std::int64_t capacity, const Table& table, const raid::Offer& offer) {
  // With no limit, a price that grows is meant to end the purchases at some point.
  for (int times = 0; times < std::max(1, raid::max_times(offer)); ++times) {
    const std::int64_t items = raid::total(raid::price_after(times, offer));
    if (items <= capacity) continue;
    return table.warn(
        times == 0 ? "price" : "price_step",
        fmt::format("{} can never be paid: it is {} items, and the store can be made to hold only {}",
                    times == 0 ? "this price" : fmt::format("the price of purchase {}", times + 1), items,
                    capacity));
  }
}

}  // namespace

std::vector<raid::Offer> load_offers(const std::filesystem::path& folder, const raid::HideoutRules& hideout,
                                     Problems& problems) {
  const std::filesystem::path path = offers_path(folder);
  problems.note_file(path.string());
  // A broken link is read, so that it is reported.
  if (std::error_code error;
      std::filesystem::symlink_status(path, error).type() == std::filesystem::file_type::not_found)
    return {};

  const TomlFile file(path, problems);
  if (!raid_fields::read_version(file.root())) return {};
  const Table tables = file.root().table("offers");
  std::vector<raid::Offer> offers;
  for (const std::string& id : raid_fields::read_ids(tables)) {
    offers.push_back(id == raid::stray_offer_id ? read_stray_offer(tables.table(id), hideout)
                                                : read_offer(tables.table(id), id));
  }
  if (offers.size() > max_offers)
    file.root().error("offers",
                      fmt::format("there are {} offers; the limit is {}", offers.size(), max_offers));
  file.report_unknown_keys();
  if (problems.error_count() > 0) return offers;

  const std::int64_t capacity = largest_capacity(offers, hideout.store_capacity);
  for (const raid::Offer& offer : offers) warn_of_price_beyond(capacity, tables.table(offer.id), offer);
  return offers;
}

void warn_of_unknown_loadouts(const std::filesystem::path& folder, std::span<const raid::Offer> offers,
                              std::span<const std::string> loadout_ids, Problems& problems) {
  Problems reported_already;
  const TomlFile file(offers_path(folder), reported_already);
  for (const raid::Offer& offer : offers) {
    const auto* unlock = std::get_if<raid::LoadoutUnlock>(&offer.goods);
    if (unlock == nullptr || std::ranges::find(loadout_ids, unlock->loadout_id) != loadout_ids.end())
      continue;
    problems.warn(file.root().table("offers").table(offer.id).place("loadout"),
                  fmt::format("there is no loadout {}, so this offer sells nothing{}",
                              in_quotes(unlock->loadout_id), suggest(unlock->loadout_id, loadout_ids)));
  }
}

}  // namespace packraid::content
