#include "tests/support/InMemory.h"

#include "llvm/Support/FormatVariadic.h"

namespace thcm::test {
namespace {

template <typename T>
T orThrow(Expected<T> value) {
  if (!value)
    throw std::runtime_error(toString(value.takeError()));
  return std::move(*value);
}

} // namespace

Tree treeOf(const Files &files) {
  Tree::Files sources;
  for (const auto &[path, text] : files)
    if (std::optional<Language> language = languageOf(path))
      sources.push_back(std::make_shared<SourceFile>(path, text, *language));
  return {"/in-memory", std::move(sources)};
}

std::string Ported::text(const std::string &path) const {
  auto change = port.plan.find(path);
  return change == port.plan.end() ? port.tree.file(path).text : change->second.after;
}

std::string Ported::findings() const {
  std::string lines;
  for (const Finding &finding : port.findings)
    lines += llvm::formatv("{0}:{1}: {2} {3}: {4}\n", finding.file,
                           port.tree.file(finding.file).position(finding.range.begin).line,
                           toString(finding.status), finding.rule, finding.message);
  return lines;
}

Ported portOf(const Files &files, const Words &rules, PortOptions options) {
  options.rules = orThrow(selectRules(rules));
  return {orThrow(portTree(treeOf(files), options))};
}

} // namespace thcm::test
