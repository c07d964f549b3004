#pragma once

#include <string>
#include <vector>

namespace packraid::cli {

using Row = std::vector<std::string>;

/// Aligned columns, with numbers to the right. The first row holds the headings.
std::string as_table(const std::vector<Row>& rows);
/// RFC 4180, after the byte-order mark by which Excel knows UTF-8. Text that a spreadsheet would run as a
/// formula gets a leading apostrophe.
std::string as_csv(const std::vector<Row>& rows);

}  // namespace packraid::cli
