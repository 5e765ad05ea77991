#include "tool/support/Progress.h"

#include "llvm/Support/raw_ostream.h"

#include <chrono>

namespace thcm {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds BetweenLines(20);

bool isHidden = false;

} // namespace

void showProgress(llvm::StringRef activity, size_t done, size_t count) {
  static Clock::time_point lastLine = Clock::now();
  if (isHidden)
    return;
  if (llvm::errs().has_colors()) {
    llvm::errs() << "\r\033[K";
    if (done < count)
      llvm::errs() << activity << " " << done << "/" << count;
  } else if (done < count && Clock::now() - lastLine >= BetweenLines) {
    lastLine = Clock::now();
    llvm::errs() << "thc-migrate: " << activity << " " << done << "/" << count << '\n';
  }
}

void hideProgress() { isHidden = true; }

} // namespace thcm
