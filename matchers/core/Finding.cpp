#include "matchers/core/Finding.h"

#include "llvm/Support/ErrorHandling.h"

namespace thcm {
namespace {

Finding &conclude(Finding &finding, Status status, const llvm::Twine &message) {
  finding.status = status;
  finding.message = message.str();
  if (!finding.isPorted()) {
    finding.edits.clear();
    finding.needs.clear();
    finding.libraries.clear();
    finding.moves.clear();
    finding.results.clear();
    finding.demands.clear();
  }
  return finding;
}

} // namespace

StringRef toString(Status status) {
  switch (status) {
  case Status::Exact:
    return "exact";
  case Status::Review:
    return "review";
  case Status::Manual:
    return "manual";
  case Status::Hazard:
    return "hazard";
  }
  llvm_unreachable("every status has a name");
}

Finding &Finding::exact(const llvm::Twine &what) { return conclude(*this, Status::Exact, what); }
Finding &Finding::review(const llvm::Twine &what) { return conclude(*this, Status::Review, what); }
Finding &Finding::manual(const llvm::Twine &why) { return conclude(*this, Status::Manual, why); }
Finding &Finding::hazard(const llvm::Twine &why) { return conclude(*this, Status::Hazard, why); }

} // namespace thcm
