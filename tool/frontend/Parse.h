// Runs Clang on one unit, in this process.
#pragma once

#include "matchers/core/Rule.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace clang {
class DiagnosticConsumer;
class FrontendAction;
} // namespace clang

namespace thcm {

struct ParseError {
  std::string message;
  /// The places in the tree that lead to it, nearest first. Never empty.
  std::vector<Location> trail;
  /// Whether the code is malformed, and not just ill-typed.
  bool isSyntax = false;
  /// Whether Clang crashed or ran into a limit, so that nothing is known of the unit.
  bool isCrash = false;
  /// Whether that limit was the time.
  bool isTimeout = false;

  void fields(auto &visit) { visit(message, trail, isSyntax); }
};

struct Parsed {
  /// From `Facts::pack`.
  std::string facts;
  std::vector<ParseError> errors;

  void fields(auto &visit) { visit(facts, errors); }
};

using FileSystem = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

struct ParseRequest {
  const Tree &tree;
  const SourceFile &main;
  /// A whole `clang` command line.
  std::vector<std::string> command;
  FileSystem files;
  ArrayRef<Observer> observers;
  /// Whether errors are the code's own, and so leave `Broken` facts.
  bool isRealConfiguration;
};

Parsed parse(const ParseRequest &request);

void runClang(const std::vector<std::string> &command, const FileSystem &files,
              std::unique_ptr<clang::FrontendAction> action,
              clang::DiagnosticConsumer &diagnostics);

} // namespace thcm
