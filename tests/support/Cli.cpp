#include "tests/support/Cli.h"

#include "tests/support/Scratch.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Program.h"

namespace thcm::test {

std::ostream &operator<<(std::ostream &stream, const Outcome &outcome) {
  return stream << "status " << outcome.status << "\n" << outcome.out << outcome.err;
}

Outcome run(const Words &command, const std::string &folder) {
  Scratch output;
  std::string out = output.path("out"), err = output.path("err");
  std::vector<llvm::StringRef> words = {"env", "-C", folder};
  llvm::append_range(words, command);
  int status = llvm::sys::ExecuteAndWait("/usr/bin/env", words, std::nullopt, {"", out, err});
  Files printed = output.read();
  return {status, printed["out"], printed["err"]};
}

Outcome runTool(const Words &args, const std::string &folder, const Words &environment) {
  Words command = environment;
  command.emplace_back(THCM_PROGRAM);
  llvm::append_range(command, args);
  return run(command, folder);
}

} // namespace thcm::test
