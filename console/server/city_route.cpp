#include "console/server/routes.hpp"
#include "content/levels/load.hpp"
#include "services/session/scenery.hpp"
#include "sim/core/try.hpp"

namespace packraid::console {
namespace {

Result<v1::Scenery> load_city(const std::filesystem::path& content) {
  content::Problems problems;
  const world::AgentSize walkers[] = {{}};
  const auto city = content::load_level(content / "city" / "city.toml", walkers, problems);
  TRY(problems.status());
  return services::city_scenery_of(*city);
}

}  // namespace

void add_city_route(services::Router& router, const std::filesystem::path& content,
                    const Background& background) {
  // It is read again for each page, since raid content can be reloaded.
  router.unary<v1::GetCityRequest, v1::Scenery>(
      console_method("GetCity"),
      [=](const services::Caller&, const v1::GetCityRequest&, services::Responder<v1::Scenery> respond) {
        background([=] { respond(load_city(content)); });
      });
}

}  // namespace packraid::console
