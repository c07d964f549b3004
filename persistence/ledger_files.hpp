#pragma once

#include <filesystem>

#include "sim/core/result.hpp"

// A ledger as a file. What only reads one may run beside its server.
namespace packraid::persistence {

/// A ledger holds rolls that have not happened yet. After this, the process makes no file that every user can
/// read.
void keep_new_files_private();
/// So that a file which root made in a data folder does not shut out the folder's server.
void give_to_owner_of_folder(const std::filesystem::path& file);

/// Checks every page and index. Fails with LEDGER_DAMAGED.
Status check_pages(const std::filesystem::path& ledger);

/// Writes the ledger as it is at one moment, with the commits in its log, to one new file.
Status copy_ledger(const std::filesystem::path& ledger, const std::filesystem::path& copy);

/// Renames a ledger that nobody has open, with its log if it has one, so that a power cut does not undo it.
Status move_ledger(const std::filesystem::path& from, const std::filesystem::path& to);

/// Deletes one that nobody has open, with its log, as far as it can.
void remove_ledger(const std::filesystem::path& ledger);

}  // namespace packraid::persistence
