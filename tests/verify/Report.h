// Runs `verify` and reads its JSON report.
#pragma once

#include "tests/support/Cli.h"
#include "tests/support/Scratch.h"

#include "llvm/Support/JSON.h"

#include <gmock/gmock.h>

namespace thcm::test {

/// A folder under fixtures/.
std::string fixture(const std::string &name);

/// Replaces the one place in a file of `files` that holds `from`.
void replaceOnce(Files &files, const std::string &path, const std::string &from,
                 const std::string &to);

/// The tool's port of `legacy`.
Files portedFiles(const std::string &legacy);

class Report {
public:
  Report(const std::string &json, int status);
  /// Runs `verify` with `args`. Its temporary folders last as long as `temporary`.
  static Report of(Words args, const Scratch &temporary);

  const int status;
  std::string text(llvm::StringRef key) const;
  /// "verdict: message" for each site.
  std::vector<std::string> sites() const;
  /// The same for the site of `legacy` that is the first from `landmark` on.
  std::string siteAfter(const std::string &legacy, const std::string &file,
                        const std::string &landmark) const;
  /// The first difference that was found in `function`, or an empty object.
  llvm::json::Object differenceIn(llvm::StringRef function) const;

private:
  const llvm::json::Array &findings() const { return *root.getArray("findings"); }

  llvm::json::Object root;
};

/// The parameter is "cpu" or "cuda". Skips the second where there is no GPU.
class OnDevice : public testing::TestWithParam<const char *> {
protected:
  void SetUp() override;
  Report verify(Words args) const;

  const Scratch temporary;
};

} // namespace thcm::test
