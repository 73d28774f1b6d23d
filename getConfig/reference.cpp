#include <fmt/format.h>

#include "getConfig/options.h"

namespace sentio {

std::string options_reference() {
  std::string page = R"(# Configuration

<!-- Written by `sentio options > docs/config.md`. Edit getConfig/options.cpp instead. -->

A job is an ini file of `key = value` lines. Every key is also a flag on the verbs that it bears on (`train_data` is
`--train-data`), and a flag wins. Sections only group keys. `#` and `;` start a comment; quote a value that holds one
after a space. Paths in an ini are relative to it, and paths in flags to the current folder.

```ini
train_data = reviews.csv
model_dir = model_data/reviews
```
)";
  for (const auto& group : option_groups()) {
    page += fmt::format("\n## {}\n\n| Key | Values | Default | Meaning |\n|-|-|-|-|\n", group.title);
    for (const auto& option : group.options) {
      page += fmt::format("| `{}` | {} | {} | {} |\n", option.key, option.allowed(), option.defaults(), option.help);
    }
  }
  return page;
}

}  // namespace sentio
