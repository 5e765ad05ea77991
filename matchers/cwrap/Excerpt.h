// Strings declarations from several files together, each under the `#if`s that it stood in.
#pragma once

#include "matchers/cwrap/Items.h"

namespace thcm::cwrap {

/// The branches around `item`, outermost first, but for include guards and a generic file's own.
std::vector<int> branchesAround(const Item &item);
bool isDtypeTest(const SourceFile &file, int branch);

class Excerpt {
public:
  explicit Excerpt(bool keepsDtypeTests = false) : keepsDtypeTests(keepsDtypeTests) {}

  void add(const Item &item, StringRef code);
  std::string finish();

private:
  void closeTo(size_t depth);
  /// Writes the directives of the group of `branch`, from the one after `from`.
  void enter(int branch, int from);

  bool keepsDtypeTests;
  const SourceFile *file = nullptr;
  std::vector<int> open;
  std::string text;
};

/// `head(items)`, with a line for each item if one line would be too long.
std::string withArguments(StringRef head, llvm::ArrayRef<std::string> items,
                          StringRef indent = "    ");

/// Without carriage returns, as a new file has none.
std::string withUnixLines(StringRef text);

} // namespace thcm::cwrap
