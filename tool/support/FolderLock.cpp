#include "tool/support/FolderLock.h"

#include "tool/support/Error.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace thcm {

FolderLock::FolderLock(llvm::StringRef folder, Use use)
    : descriptor(open(folder.str().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  int operation = use == Write ? LOCK_EX : LOCK_SH;
  if (flock(descriptor, operation | LOCK_NB) == 0 || errno != EWOULDBLOCK)
    return;
  if (llvm::errs().is_displayed())
    tell("note", "waiting for another run that uses '" + folder + "'");
  flock(descriptor, operation);
}

FolderLock::~FolderLock() { close(descriptor); }

} // namespace thcm
