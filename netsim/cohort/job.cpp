#include "netsim/cohort/job.hpp"

#include <nlohmann/json.hpp>

#include "content/files/files.hpp"
#include "sim/core/fail.hpp"
#include "sim/core/try.hpp"

namespace packraid::netsim {
namespace {

using nlohmann::json;

constexpr std::size_t max_job_bytes = std::size_t{1} << 20U;

json json_of(std::optional<Micros> span) { return span ? json(span->count()) : json(); }

std::optional<Micros> span_in(const json& value) {
  return value.is_null() ? std::nullopt : std::optional(Micros(value.get<std::int64_t>()));
}

}  // namespace

void to_json(json& value, const Profile& profile) {
  value = {profile.name,
           json_of(profile.delay),
           json_of(profile.jitter),
           profile.loss,
           profile.burst_packets,
           profile.bits_per_second,
           json_of(profile.black_hole_after),
           json_of(profile.black_hole_for),
           json_of(profile.reset_after),
           json_of(profile.new_address_after),
           profile.duplicate,
           profile.reorder,
           json_of(profile.reorder_delay),
           profile.blocks_udp};
}

void from_json(const json& value, Profile& profile) {
  profile = {value.at(0),
             span_in(value.at(1)).value_or(Micros{}),
             span_in(value.at(2)).value_or(Micros{}),
             value.at(3),
             value.at(4),
             value.at(5),
             span_in(value.at(6)),
             span_in(value.at(7)),
             span_in(value.at(8)),
             span_in(value.at(9)),
             value.at(10),
             value.at(11),
             span_in(value.at(12)).value_or(Micros{}),
             value.at(13)};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, scenario, name, may_skip, peers, link, lane, profile, first_seed,
                                   seeds, draws_first, level, server, tls, trusted, token, program, content,
                                   scratch, bundles)

// CBOR, because paths need not be UTF-8.
Status write_job(const std::filesystem::path& file, const Job& job) {
  std::string bytes;
  json::to_cbor(job, bytes);
  return content::write_file(file, bytes);
}

Result<Job> read_job(const std::filesystem::path& file) {
  const std::string bytes = TRY(content::read_file(file, max_job_bytes));
  try {
    return json::from_cbor(bytes).get<Job>();
  } catch (const json::exception& error) {
    return fail("BAD_JOB", "this is not a job that `cohort` wrote: {}", error.what());
  }
}

}  // namespace packraid::netsim
