// `apply` with a fixed port in the place of the rules, so that a test can interrupt it hundreds of
// times. In the current folder it edits, moves, deletes and adds files.
//
// Usage: apply_sample [--commit | --out DIR | --recover]
#include "tool/apply/Apply.h"
#include "tool/discover/Discover.h"

namespace thcm {
namespace {

Error run(StringRef option, StringRef value) {
  std::string root = llvm::cantFail(rootOf("."));
  if (Error error = recover(root); error || option == "--recover")
    return error;
  auto tree = loadTree(root, {});
  if (!tree)
    return tree.takeError();
  Port port{std::move(*tree)};
  if (port.tree.find("src/moved.c"))
    port.findings = {
        {.rule = "include/header",
         .file = "src/moved.c",
         .status = Status::Review,
         .message = "look here",
         .edits = {{"src/moved.c", {0, 3}, "new"},
                   {"src/edited.cu", {0, 3}, "new"},
                   {"setup.py", {0, 3}, "new"},
                   {"src/aten_compat/detail/added.h", {}, "added\n"}},
         .moves = {{"src/moved.c", "src/moved.cpp"}, {"make.sh", ""}}},
        {.rule = "python/renamed", .file = "layer.py", .edits = {{"layer.py", {0, 3}, "new"}}}};
  port.plan = planFor(port.tree, port.findings);
  return apply(port, {.out = value.str(), .commit = option == "--commit"});
}

} // namespace
} // namespace thcm

int main(int argc, char **argv) {
  llvm::errs().enable_colors(false);
  llvm::Error error = thcm::run(argc > 1 ? argv[1] : "", argc > 2 ? argv[2] : "");
  if (!error)
    return 0;
  thcm::tell("error", toString(std::move(error)));
  return thcm::Failure;
}
