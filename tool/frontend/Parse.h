// Runs Clang on one unit, in this process.
#pragma once

#include "matchers/core/Rule.h"
#include "matchers/include/Lack.h"
#include "tool/frontend/IncludeGraph.h"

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
  /// If that is the error: a name, as in `Undeclared`, or a header that was not found.
  std::string undeclared, missingHeader;

  void fields(auto &visit) { visit(message, trail, isSyntax, undeclared, missingHeader); }
};

struct Parsed {
  /// From `Facts::pack`.
  std::string facts;
  std::vector<ParseError> errors;
  std::vector<include::Lack> lacks;

  void fields(auto &visit) { visit(facts, errors, lacks); }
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
  /// That of the precompiled headers, if there are any.
  const IncludeGraph *preamble = nullptr;
};

Parsed parse(const ParseRequest &request);

void runClang(const std::vector<std::string> &command, const FileSystem &files,
              std::unique_ptr<clang::FrontendAction> action,
              clang::DiagnosticConsumer &diagnostics);

} // namespace thcm
