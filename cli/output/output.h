// How isokex prints results, as text or JSON, and warnings and progress.

#ifndef ISOKEX_CLI_OUTPUT_OUTPUT_H_
#define ISOKEX_CLI_OUTPUT_OUTPUT_H_

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "core/suite.h"

namespace isokex::cli {

using Json = nlohmann::ordered_json;
using Table = std::vector<std::vector<std::string>>;

std::string Hex(ByteView bytes);
// Returns a text file's content without its last line end unless it has others.
std::string_view PrintedForm(ByteView content);
// Escapes control characters, so that a file's name or a server's message
// cannot send commands to the terminal.
std::string Printable(std::string_view text);

void PrintJson(const Json& value);
// Prints one "name: value" a line.
void PrintFields(const Json& object);
void PrintTable(const Table& rows);

// Warns on standard error if the suite is not post-quantum.
void WarnIfWeak(const SuiteInfo& suite);
// Draws a bar on standard error if that is a terminal, and erases it when all
// is done.
void ShowProgress(size_t done, size_t total);

}  // namespace isokex::cli

#endif  // ISOKEX_CLI_OUTPUT_OUTPUT_H_
