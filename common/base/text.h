// Unicode text, all of it UTF-8.
#pragma once

#include <absl/status/status.h>

#include <string>
#include <string_view>

namespace tundish {

// Without the white space around it, no-break and ideographic spaces included.
std::string_view Trimmed(std::string_view text);

// The form in which a name is stored: trimmed, composed (NFC), and with plain spaces for no-break ones.
// Points into `text` or into `buffer`.
std::string_view CanonicalName(std::string_view text, std::string& buffer);

// With full-width and other variant characters in their plain forms (NFKC).
std::string Plain(std::string_view text);

// For comparing what people type: lower case, no accents, no width variants, and one space between words,
// which end at white space and punctuation.
std::string Folded(std::string_view text);

// The same without spaces, for the names of columns and relations: "Coil ID" is "coil_id" and "CoilId".
std::string Squeezed(std::string_view text);

std::u32string CodePoints(std::string_view text);

// At most `max_bytes` of `text`, cut between characters, with an ellipsis if anything was cut.
std::string Abbreviated(std::string_view text, size_t max_bytes);

// With control characters spelled out, so that it cannot forge a log line or command a terminal.
std::string Printable(std::string_view text);

// Columns on a terminal, where a Chinese character takes two.
int DisplayWidth(std::string_view text);

// "1 fact", "2 facts".
std::string Counted(int64_t count, std::string_view singular, std::string_view plural = "");

// Checks the name of a graph or a model, which also appears in resource names and links.
absl::Status CheckIdentifier(std::string_view kind, std::string_view name);

}  // namespace tundish
