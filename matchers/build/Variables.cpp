#include "matchers/build/Variables.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace thcm::build {
namespace {

/// The variable that `text` starts with a use of: $X, $$X, ${X}, $(X) or ${X[@]}.
StringRef variableAt(StringRef text) {
  if (!text.starts_with("$"))
    return "";
  return text.ltrim("${(").take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
}

using Roles = llvm::StringMap<Role>;

void learnFromFlag(StringRef word, StringRef before, Roles &roles) {
  static const llvm::Regex Standard(R"(std[=:]([a-z]+\+\+)?(\$.*))"),
      Portable(R"((^-arch=|^-arch=sm_|^-arch=compute_|code=compute_)(\$.*))"),
      Real(R"((sm|compute)_(\$.*))");
  llvm::SmallVector<StringRef> parts;
  std::string flag = (before == "-arch" ? "-arch=" : "") + word.str();
  // Most words are none of these, and a regular expression is slow to say so.
  if (llvm::none_of(ArrayRef<StringRef>{"std", "-arch=", "sm_", "compute_"},
                    [&](StringRef part) { return StringRef(flag).contains(part); }))
    return;
  if (Standard.match(flag, &parts))
    roles[variableAt(parts[2])] = Role::Standard;
  else if (Portable.match(flag, &parts))
    roles[variableAt(parts[2])] = Role::PortableArchitectures;
  else if (Real.match(flag, &parts))
    roles.try_emplace(variableAt(parts[2]), Role::Architectures);
}

} // namespace

void Variables::add(StringRef variable, bool appends, std::vector<Word> words) {
  appends |= llvm::any_of(words, [&](const Word &word) {
    return !variable.empty() && variableAt(word.text) == variable;
  });
  unsigned group = definitions.size();
  if (appends)
    group = groups.try_emplace(variable, group).first->second;
  groups[variable] = group;
  definitions.push_back(
      {variable.str(),
       {.group = group, .separator = " ", .mayBeEmpty = true, .words = std::move(words)}});
}

std::vector<WordList> Variables::lists() && {
  Roles roles = {{"CMAKE_CXX_STANDARD", Role::Standard},
                 {"CMAKE_CUDA_STANDARD", Role::Standard},
                 {"CMAKE_CUDA_ARCHITECTURES", Role::PortableArchitectures},
                 {"CUDAARCHS", Role::PortableArchitectures},
                 {"TORCH_CUDA_ARCH_LIST", Role::TorchArchitectures}};
  for (const auto &[variable, list] : definitions)
    for (auto [index, word] : llvm::enumerate(list.words))
      if (StringRef(word.text).contains('$'))
        learnFromFlag(word.text, index ? StringRef(list.words[index - 1].text) : "", roles);
  roles.erase("");

  for (size_t known = 0; known != roles.size();) {
    known = roles.size();
    for (const auto &[variable, list] : definitions)
      for (const Word &word : list.words)
        if (roles.contains(variable) && !variableAt(word.text).empty())
          roles.try_emplace(variableAt(word.text), roles.lookup(variable));
  }

  std::vector<WordList> found;
  for (auto &[variable, list] : definitions) {
    list.variable = variable;
    list.role = roles.lookup(variable);
    // A variable with one number may be pasted into a flag, where two would not fit.
    if (list.role != Role::Flags && list.words.size() == 1)
      list.separator.clear();
    list.mayBeEmpty = list.role == Role::Flags;
    found.push_back(std::move(list));
  }
  return found;
}

std::vector<Word> splitWords(const SourceFile &file, Range range, StringRef separators) {
  llvm::SmallVector<StringRef> pieces;
  llvm::SplitString(file.slice(range), pieces, separators);
  std::vector<Word> words;
  for (StringRef piece : pieces)
    if (piece != "\\")
      words.push_back({piece.str(), file.rangeOf(piece), file.rangeOf(piece)});
  return words;
}

} // namespace thcm::build
