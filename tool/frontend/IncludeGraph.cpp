#include "tool/frontend/IncludeGraph.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace thcm {
namespace {

using namespace clang;

/// The narrower come first.
constexpr StringRef FrontHeaders[] = {"cuda_runtime.h",
                                      "cuda.h",
                                      "cuda_fp16.h",
                                      "cuda_bf16.h",
                                      "cublas_v2.h",
                                      "cusparse.h",
                                      "ATen/ATen.h",
                                      "c10/cuda/CUDAException.h",
                                      "c10/cuda/CUDAStream.h",
                                      "ATen/cuda/Exceptions.h",
                                      "ATen/cuda/CUDAContext.h",
                                      "torch/types.h",
                                      "torch/extension.h"};

class Recorder final : public PPCallbacks {
public:
  using Add = std::function<void(SourceLocation, StringRef, FileEntryRef)>;
  explicit Recorder(Add add) : add(std::move(add)) {}

  void InclusionDirective(SourceLocation hash, const Token &, StringRef name, bool, CharSourceRange,
                          OptionalFileEntryRef file, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (file)
      add(hash, name, *file);
  }

private:
  Add add;
};

} // namespace

std::string IncludeGraph::pathOf(FileEntryRef file) {
  SmallString<128> path = file.getName();
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return path.str().str();
}

void IncludeGraph::record(Preprocessor &preprocessor) {
  const SourceManager &sources = preprocessor.getSourceManager();
  preprocessor.addPPCallbacks(std::make_unique<Recorder>(
      [this, &sources](SourceLocation hash, StringRef name, FileEntryRef file) {
        OptionalFileEntryRef by = sources.getFileEntryRefForID(sources.getFileID(hash));
        included[by ? pathOf(*by) : Implicit.str()].push_back(pathOf(file));
        paths.try_emplace(name, pathOf(file));
      }));
}

llvm::StringSet<> IncludeGraph::reach(std::vector<StringRef> roots,
                                      const IncludeGraph *other) const {
  llvm::StringSet<> reached;
  while (!roots.empty()) {
    StringRef path = roots.back();
    roots.pop_back();
    if (!reached.insert(path).second)
      continue;
    for (const IncludeGraph *graph : {this, other})
      if (graph)
        if (auto next = graph->included.find(path); next != graph->included.end())
          roots.insert(roots.end(), next->second.begin(), next->second.end());
  }
  return reached;
}

std::string IncludeGraph::publicHeaderFor(StringRef path) const {
  // Many of the standard headers include one another. The smallest is the one that is meant.
  std::optional<std::pair<size_t, StringRef>> smallest;
  for (const auto &[name, file] : paths)
    if (name.find_first_of("./") == StringRef::npos)
      if (llvm::StringSet<> reached = reach({file}); reached.contains(path))
        smallest = std::min(smallest.value_or(std::pair(SIZE_MAX, "")), {reached.size(), name});
  if (smallest)
    return smallest->second.str();
  for (StringRef name : FrontHeaders)
    if (auto file = paths.find(name); file != paths.end() && reach({file->second}).contains(path))
      return name.str();
  return "";
}

// Each line is a kind and a key, and then its values, with tabs between them.
std::string IncludeGraph::encode() const {
  std::string text;
  for (const auto &[by, files] : included)
    text += ("includes\t" + by + "\t" + llvm::join(files, "\t") + "\n").str();
  for (const auto &[name, path] : paths)
    text += ("path\t" + name + "\t" + path + "\n").str();
  return text;
}

IncludeGraph IncludeGraph::decode(StringRef text) {
  IncludeGraph graph;
  for (StringRef line : llvm::split(text.rtrim('\n'), '\n')) {
    auto [kind, rest] = line.split('\t');
    auto [key, values] = rest.split('\t');
    if (kind == "path")
      graph.paths[key] = values;
    else
      for (StringRef file : llvm::split(values, '\t'))
        graph.included[key].push_back(file.str());
  }
  return graph;
}

} // namespace thcm
