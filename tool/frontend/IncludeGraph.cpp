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

unsigned IncludeGraph::numberOf(StringRef path) {
  auto [entry, isNew] = numbers.try_emplace(path, files.size());
  if (isNew)
    files.push_back({path.str()});
  return entry->second;
}

void IncludeGraph::record(Preprocessor &preprocessor) {
  const SourceManager &sources = preprocessor.getSourceManager();
  preprocessor.addPPCallbacks(std::make_unique<Recorder>(
      [this, &sources](SourceLocation hash, StringRef name, FileEntryRef file) {
        OptionalFileEntryRef by = sources.getFileEntryRefForID(sources.getFileID(hash));
        const unsigned includer = numberOf(by ? pathOf(*by) : Implicit.str());
        const unsigned included = numberOf(pathOf(file));
        files[includer].includes.push_back(included);
        byName.try_emplace(name, included);
      }));
}

IncludeGraph::Reach IncludeGraph::reach(ArrayRef<StringRef> roots) const {
  std::vector<unsigned> pending;
  for (StringRef root : roots)
    if (auto number = numbers.find(root); number != numbers.end())
      pending.push_back(number->second);
  llvm::BitVector reached(files.size());
  while (!pending.empty()) {
    const unsigned file = pending.back();
    pending.pop_back();
    if (!reached[file])
      llvm::append_range(pending, files[file].includes);
    reached.set(file);
  }
  return {this, std::move(reached)};
}

bool IncludeGraph::Reach::contains(StringRef path) const {
  auto number = graph->numbers.find(path);
  return number != graph->numbers.end() && files[number->second];
}

std::string IncludeGraph::publicHeaderFor(StringRef path) const {
  // Many of the standard headers include one another. The smallest is the one that is meant.
  std::optional<std::pair<size_t, StringRef>> smallest;
  for (const auto &[name, file] : byName)
    if (name.find_first_of("./") == StringRef::npos)
      if (Reach reached = reach({files[file].path}); reached.contains(path))
        smallest =
            std::min(smallest.value_or(std::pair(SIZE_MAX, "")), {reached.files.count(), name});
  if (smallest)
    return smallest->second.str();
  for (StringRef name : FrontHeaders)
    if (auto file = byName.find(name);
        file != byName.end() && reach({files[file->second].path}).contains(path))
      return name.str();
  return "";
}

// Each line is a file's path and the numbers of its includes, or a name and the number of its file.
std::string IncludeGraph::encode() const {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const File &file : files) {
    out << "file\t" << file.path << '\t';
    llvm::interleave(file.includes, out, " ");
    out << '\n';
  }
  for (const auto &[name, file] : byName)
    out << "name\t" << name << '\t' << file << '\n';
  return text;
}

IncludeGraph IncludeGraph::decode(StringRef text) {
  IncludeGraph graph;
  for (StringRef line : llvm::split(text.rtrim('\n'), '\n')) {
    auto [kind, rest] = line.split('\t');
    auto [key, values] = rest.split('\t');
    std::vector<unsigned> numbers;
    for (unsigned number = 0; !values.consumeInteger(10, number); values = values.ltrim())
      numbers.push_back(number);
    if (kind == "name") {
      graph.byName[key] = numbers.front();
    } else {
      const unsigned file = graph.numberOf(key);
      graph.files[file].includes = std::move(numbers);
    }
  }
  return graph;
}

} // namespace thcm
