#include "cli/raids/table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace packraid::cli {
namespace {

bool is_number(const std::string& cell) {
  return cell.find_first_not_of("0123456789.%") == std::string::npos;
}

std::size_t letters_in(const std::string& text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

std::string csv_cell(std::string cell) {
  const std::size_t first = cell.find_first_not_of(' ');
  if (first != std::string::npos && cell.find_first_of("=+-@\t\r") == first) cell.insert(cell.begin(), '\'');
  if (cell.find_first_of(",;\"\r\n") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace

std::string as_table(const std::vector<Row>& rows) {
  std::vector<std::string> lines(rows.size());
  for (std::size_t column = 0; column < rows.front().size(); ++column) {
    std::size_t width = 0;
    for (const Row& row : rows) width = std::max(width, letters_in(row[column]));
    const bool numbers =
        std::all_of(rows.begin() + 1, rows.end(), [&](const Row& row) { return is_number(row[column]); });
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::string& cell = rows[i][column];
      const std::string padding(width - letters_in(cell), ' ');
      lines[i] += (numbers ? padding + cell : cell + padding) + "  ";
    }
  }
  std::string table;
  for (const std::string& line : lines) table += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  return table;
}

std::string as_csv(const std::vector<Row>& rows) {
  std::string csv = "\xEF\xBB\xBF";
  for (Row row : rows) {
    std::ranges::transform(row, row.begin(), csv_cell);
    csv += fmt::format("{}\r\n", fmt::join(row, ","));
  }
  return csv;
}

}  // namespace packraid::cli
