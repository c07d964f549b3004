#include <fmt/core.h>

#include "console/codegen/typescript.hpp"
#include "services/common/code_names.hpp"
#include "sim/core/reasons.hpp"
#include "sim/core/time.hpp"

namespace packraid::codegen {

std::string constants_module() {
  std::string text = "// Generated from sim/core by console/codegen.\n\n";
  text += fmt::format("export const TICKS_PER_SECOND = {};\n", ticks_per_second);

  text += "\n/** gRPC's status codes. */\nexport const CODE = {\n";
  for (int number = 0; const char* name : services::code_names)
    text += fmt::format("  {}: {},\n", name, number++);
  text += "} as const;\n";

  text += "\n/** With `retry`, the same request may succeed after a pause. */\nexport const REASONS = {\n";
  for (const Reason& reason : reasons) {
    if (reason.meaning.empty()) continue;
    text += fmt::format("  /** {}. */\n  {}: {{ code: {}, retry: {} }},\n", reason.meaning, reason.name,
                        static_cast<int>(reason.code), reason.retry == Retry::yes);
  }
  return text + "} as const;\nexport type Reason = keyof typeof REASONS;\n";
}

}  // namespace packraid::codegen
