// The tables of the manual that are made from the code. With UPDATE_DOCS=1 these tests rewrite them.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "packraid/v1/console.pb.h"
#include "services/access/policy.hpp"
#include "services/access/tokens.hpp"
#include "services/common/code_names.hpp"
#include "sim/core/reasons.hpp"
#include "tests/support/results.hpp"

namespace packraid::testing {
namespace {

using services::Policy;
using services::Role;

void expect_table(const std::string& page, const std::string& name, const std::string& table) {
  std::string text = (std::ostringstream() << std::ifstream(page).rdbuf()).str();
  const std::string opening = fmt::format("<!-- generated: {} -->\n", name);
  const std::size_t mark = text.find(opening);
  const std::size_t end = text.find("<!-- end -->", mark);
  ASSERT_NE(end, std::string::npos) << page << " has no " << opening << "...\n<!-- end -->";
  const std::size_t start = mark + opening.size();
  const std::string spaced = "\n" + table + "\n";
  if (std::getenv("UPDATE_DOCS") != nullptr) {
    std::ofstream(page) << text.replace(start, end - start, spaced);
  } else {
    EXPECT_EQ(text.substr(start, end - start), spaced) << "Run: UPDATE_DOCS=1 scripts/test -R DocsTables";
  }
}

TEST(DocsTables, ErrorsListsEveryReasonThatAClientCanMeet) {
  std::vector<Reason> sorted(reasons.begin(), reasons.end());
  std::ranges::sort(sorted, {}, &Reason::name);
  std::string failures = "| Reason | Code | Retry | Meaning |\n|---|---|---|---|\n";
  std::string notices = "| Reason | Meaning |\n|---|---|\n";
  for (const Reason& reason : sorted) {
    if (reason.meaning.empty()) continue;
    if (reason.code == no_code) {
      notices += fmt::format("| `{}` | {} |\n", reason.name, reason.meaning);
    } else {
      failures += fmt::format("| `{}` | `{}` | {} | {} |\n", reason.name, services::code_name(reason.code),
                              reason.retry == Retry::yes ? "Yes" : "No", reason.meaning);
    }
  }
  expect_table("docs/errors.md", "failures", failures);
  expect_table("docs/errors.md", "notices", notices);
}

std::string role_cells(const Policy& policy) {
  std::string cells;
  for (std::size_t number = 0; number < services::role_names.size(); ++number) {
    const auto role = static_cast<Role>(number);
    const char* admitted = role == Role::player && policy.has_owner ? " Its own hideout |" : " Yes |";
    cells += policy.admits(role) ? admitted : " |";
  }
  return cells;
}

TEST(DocsTables, SecurityListsWhoMayMakeEachCall) {
  struct Row {
    std::string cells;
    std::vector<std::string> calls;
  };
  std::vector<Row> rows;  // The calls that admit the same callers share one.
  for (const auto* message :
       {v1::Raid::descriptor(), v1::Frame::descriptor(), v1::Observation::descriptor()}) {
    const google::protobuf::ServiceDescriptor& service = *message->file()->service(0);
    for (int i = 0; i < service.method_count(); ++i) {
      const std::string cells = role_cells(must(services::declared_policy(*service.method(i))));
      auto row = std::ranges::find(rows, cells, &Row::cells);
      if (row == rows.end()) row = rows.insert(row, {cells});
      row->calls.push_back(service.method(i)->name());
    }
  }
  std::string table =
      fmt::format("| Calls | {} |\n|---|---|---|---|---|\n", fmt::join(services::role_names, " | "));
  for (const Row& row : rows) table += fmt::format("| `{}` |{}\n", fmt::join(row.calls, "`, `"), row.cells);
  expect_table("docs/security.md", "roles", table);
}

}  // namespace
}  // namespace packraid::testing
