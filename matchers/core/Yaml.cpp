#include "matchers/core/Yaml.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace thcm {
namespace {

namespace yaml = llvm::yaml;

constexpr int MaxDepth = 32;

class Reader {
public:
  /// The parser takes only UTF-8, even in a comment. So it reads a copy, which has a `?` for each
  /// byte of another encoding.
  Reader(const SourceFile &file, Range range)
      : file(file), start(range.begin), text(file.slice(range)) {
    for (size_t at = 0, valid = 0; !llvm::json::isUTF8(StringRef(text).substr(at), &valid);)
      text[at += valid] = '?';
  }

  StringRef input() const { return text; }

  Yaml read(yaml::Node *node, int depth = 0) {
    Yaml value;
    if (!node || depth > MaxDepth)
      return value;
    llvm::SmallString<64> storage;
    if (auto *scalar = llvm::dyn_cast<yaml::ScalarNode>(node)) {
      value.text = scalar->getValue(storage);
      value.range = rangeOf(*node);
    } else if (auto *block = llvm::dyn_cast<yaml::BlockScalarNode>(node)) {
      value.text = block->getValue();
      value.range = rangeOf(*node);
    } else if (auto *list = llvm::dyn_cast<yaml::SequenceNode>(node)) {
      value.kind = Yaml::List;
      for (yaml::Node &item : *list)
        adopt(value, read(&item, depth + 1));
    } else if (auto *map = llvm::dyn_cast<yaml::MappingNode>(node)) {
      value.kind = Yaml::Map;
      for (yaml::KeyValueNode &pair : *map) {
        Yaml key = read(pair.getKey(), depth + 1), child = read(pair.getValue(), depth + 1);
        child.key = key.text;
        child.range = {key.range.begin, std::max(key.range.end, child.range.end)};
        closeBrackets(child.range);
        adopt(value, std::move(child));
      }
    }
    return value;
  }

  unsigned offsetOf(llvm::SMLoc place) const { return place.getPointer() - text.data() + start; }

private:
  Range rangeOf(const yaml::Node &node) const {
    Range range{offsetOf(node.getSourceRange().Start), offsetOf(node.getSourceRange().End)};
    return {range.begin, range.begin + static_cast<unsigned>(file.slice(range).rtrim().size())};
  }

  /// The parser knows where scalars are, but not where `[a, b]` ends.
  void closeBrackets(Range &range) const {
    StringRef text = file.slice(range);
    auto open =
        static_cast<long>(text.count('[') + text.count('{') - text.count(']') - text.count('}'));
    for (; open > 0; --open) {
      size_t next = file.text.find_first_not_of(" \t\r\n,", range.end);
      if (next == std::string::npos || !StringRef("]}").contains(file.text[next]))
        return;
      range.end = next + 1;
    }
  }

  static void adopt(Yaml &parent, Yaml child) {
    if (parent.range.empty())
      parent.range = child.range;
    parent.range.end = std::max(parent.range.end, child.range.end);
    parent.children.push_back(std::move(child));
  }

  const SourceFile &file;
  unsigned start;
  std::string text;
};

} // namespace

const Yaml *Yaml::find(StringRef name) const {
  auto found = llvm::find_if(children, [&](const Yaml &child) { return child.key == name; });
  return found == children.end() ? nullptr : &*found;
}

StringRef Yaml::get(StringRef name) const {
  const Yaml *child = find(name);
  return child ? StringRef(child->text) : "";
}

std::vector<std::string> Yaml::words() const {
  std::vector<std::string> all;
  if (!text.empty())
    all.push_back(text);
  for (const Yaml &child : children)
    all.push_back(child.text);
  return all;
}

std::optional<Yaml> readYaml(const SourceFile &file, Range range, std::vector<Fault> &faults) {
  std::optional<llvm::SMDiagnostic> first;
  llvm::SourceMgr sources;
  sources.setDiagHandler(
      [](const llvm::SMDiagnostic &diagnostic, void *context) {
        if (auto &kept = *static_cast<decltype(first) *>(context); !kept)
          kept = diagnostic;
      },
      &first);
  Reader reader(file, range);
  yaml::Stream stream(reader.input(), sources);
  Yaml value;
  for (yaml::Document &document : stream)
    value = reader.read(document.getRoot());
  if (!first)
    return value;
  faults.push_back({&file, std::clamp(reader.offsetOf(first->getLoc()), range.begin, range.end),
                    "it is not YAML (" + first->getMessage().str() + ")", range});
  return std::nullopt;
}

std::vector<Yaml> readEntries(const SourceFile &file, std::vector<Fault> &faults) {
  std::vector<unsigned> starts;
  auto size = static_cast<unsigned>(file.text.size());
  for (unsigned at = 0; at < size; at = file.lineAt(at).end)
    if (file.slice(file.lineAt(at)).starts_with("- "))
      starts.push_back(file.lineAt(at).begin);
  starts.push_back(size);

  std::vector<Yaml> entries;
  for (auto [begin, end] : llvm::zip(starts, llvm::drop_begin(starts)))
    if (std::optional<Yaml> list = readYaml(file, {begin, end}, faults))
      for (Yaml &entry : list->children)
        entries.push_back(std::move(entry));
  return entries;
}

} // namespace thcm
