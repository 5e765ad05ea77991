#include "tool/discover/Read.h"

#include "tool/support/Files.h"
#include "tool/support/Limits.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace thcm {
namespace {

/// Scripts and YAML files are often installers and data, which hold nothing to port.
Omission refuse(const std::string &path, const std::string &why) {
  bool mayBeData = path.ends_with(".sh") || path.ends_with(".yaml");
  return {path, mayBeData ? Omission::Skipped : Omission::Refused, why};
}

/// The first token that is nested too deeply. Each branch of an `#if` starts at the same depth.
std::optional<Token> tooDeep(const SourceFile &file) {
  std::vector<unsigned> groups;
  unsigned brackets = 0, inDirective = 0;
  for (auto [index, token] : llvm::enumerate(file.tokens)) {
    if (token.directive != None && file.directives[token.directive].first == index) {
      StringRef name = file.directives[token.directive].name;
      inDirective = 0;
      if (name.starts_with("if"))
        groups.push_back(brackets);
      else if (name.starts_with("el") && !groups.empty())
        brackets = groups.back();
      else if (name == "endif" && !groups.empty())
        groups.pop_back();
    }
    unsigned &depth = token.directive == None ? brackets : inDirective;
    if (token.kind == tok::l_paren || token.kind == tok::l_square || token.kind == tok::l_brace)
      ++depth;
    if (token.kind == tok::r_paren || token.kind == tok::r_square || token.kind == tok::r_brace)
      depth -= depth > 0;
    if (depth > limits::Nesting || groups.size() > limits::Nesting)
      return token;
  }
  return std::nullopt;
}

} // namespace

ReadFile sourceOf(const std::string &path, std::string bytes) {
  if (bytes.starts_with(std::string_view("\0\5\26\7", 4)))
    return Omission{path, Omission::Skipped, "it holds macOS's attributes of another file"};
  if (bytes.starts_with("#define _CFFI_"))
    return Omission{path, Omission::Skipped,
                    "cffi wrote it in an earlier build; it can be deleted"};
  // Clang's lexer sees no tokens in these, so without a word they would look free of THC.
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    return refuse(path, "this file is UTF-16, which compilers do not read; save it as UTF-8");
  if (bytes.find('\0') != std::string::npos)
    return refuse(path,
                  "this file holds zero bytes, so it is binary or UTF-16; save it as UTF-8 text");
  Language language = languageOf(path).value_or(Language::Header);
  if ((language == Language::CMake || language == Language::Shell) &&
      StringRef(bytes).rtrim().contains('\r') && !StringRef(bytes).rtrim().contains('\n'))
    return refuse(path, "this file's lines end in CR alone, which CMake, make and the shell read "
                        "as one line; save it with LF");
  auto file = std::make_shared<SourceFile>(path, std::move(bytes), language);
  if (std::optional<Token> token = tooDeep(*file))
    return refuse(path, llvm::formatv("the nesting on line {0} is past the limit of {1} levels; "
                                      "flatten it, or exclude this file",
                                      file->position(token->begin).line, limits::Nesting));
  return file;
}

Expected<ReadFile> readSource(StringRef root, const std::string &path) {
  std::string absolute = joinPath(root, path);
  if (uint64_t size = 0;
      !llvm::sys::fs::file_size(absolute, size) && size > uint64_t{limits::FileMebibytes} << 20)
    return refuse(path, llvm::formatv("this file's size is past the limit of {0} MiB; split it, "
                                      "or exclude it",
                                      limits::FileMebibytes));
  auto bytes = readFile(absolute);
  if (!bytes)
    return bytes.takeError();
  return sourceOf(path, std::move(*bytes));
}

} // namespace thcm
