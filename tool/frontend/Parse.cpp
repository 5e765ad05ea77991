#include "tool/frontend/Parse.h"

#include "matchers/api/Table.h"
#include "matchers/aten/NoOverload.h"
#include "matchers/core/ParsedUnit.h"
#include "matchers/device/Copies.h"
#include "matchers/pointwise/ApplyFacts.h"
#include "tool/frontend/Overlay.h"
#include "tool/frontend/Undeclared.h"
#include "tool/frontend/Unincluded.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/MultiplexExternalSemaSource.h"
#include "clang/Tooling/Tooling.h"

namespace thcm {
namespace {

using namespace clang;

/// Everything that is learnt while one unit is parsed.
class Session final : public ParsedUnit, public DiagnosticConsumer {
public:
  explicit Session(const ParseRequest &request) : request(request) {}

  const Tree &tree() const override { return request.tree; }
  ASTContext &ast() const override { return compiler->getASTContext(); }
  Sema &sema() const override { return compiler->getSema(); }

  std::optional<Location> spelled(SourceLocation loc) const override {
    auto [id, offset] = sources().getDecomposedSpellingLoc(loc);
    const SourceFile *file = fileFor(id);
    if (!file)
      return std::nullopt;
    // Clang starts a token at the line continuation before it.
    size_t token = file->tokenAt(offset);
    return token < file->tokens.size() ? file->at(token) : Location{file->path, offset};
  }

  std::optional<Location> expanded(SourceLocation loc) const override {
    return spelled(sources().getExpansionLoc(loc));
  }

  Origin originOf(SourceLocation loc, bool isSpelled) const override {
    loc = isSpelled ? sources().getSpellingLoc(loc) : sources().getExpansionLoc(loc);
    if (const SourceFile *file = fileFor(sources().getFileID(loc)))
      return copies.contains(file) ? Origin::Legacy : Origin::Tree;
    return sources().getFilename(loc).starts_with(ReferenceRoot) ? Origin::Legacy : Origin::Library;
  }

  bool hasError(const Decl &decl) const override {
    return decl.isInvalidDecl() || errorIn(decl) != nullptr;
  }

  std::vector<Location> skippedBranches() const override {
    return {skipped.begin(), skipped.end()};
  }

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &info) override {
    if (level == DiagnosticsEngine::Note && followsError)
      extendTrail(info.getLocation());
    if (level != DiagnosticsEngine::Note)
      followsError = level >= DiagnosticsEngine::Error;
    if (level < DiagnosticsEngine::Error)
      return;
    SmallString<128> message;
    info.FormatDiagnostic(message);
    // nvcc does not insist on the `template` keyword.
    bool isSyntax = info.getID() >= diag::DIAG_START_PARSE && info.getID() < diag::DIAG_START_AST &&
                    info.getID() != diag::err_missing_dependent_template_keyword;
    errors.push_back({.message = message.str().str(), .isSyntax = isSyntax});
    if (compiler && info.getLocation().isValid())
      errorLocs.push_back({sources().getExpansionLoc(info.getLocation()), errors.size() - 1});
    extendTrail(info.getLocation());
    if (info.getID() == diag::err_pp_file_not_found)
      errors.back().missingHeader = info.getArgStdStr(0);
    if (compiler && llvm::is_contained({diag::err_ovl_no_viable_function_in_call,
                                        diag::err_ovl_no_viable_member_function_in_call},
                                       info.getID()))
      if (std::optional<Location> name = spelled(info.getLocation()))
        facts.add(*name, NoOverload{});
    if (auto undeclared = compiler ? undeclaredIn(*this, info) : std::nullopt)
      noteUndeclared(undeclared->first, undeclared->second);
  }

  void begin(CompilerInstance &instance) {
    compiler = &instance;
    if (request.preamble && request.isRealConfiguration)
      unincluded.emplace(*this, *request.preamble).watch(instance.getPreprocessor());
  }
  void entered(FileID id) {
    if (fileFor(id))
      inclusions[id];
  }
  void skippedRange(SourceRange range) {
    auto [id, begin] = sources().getDecomposedLoc(range.getBegin());
    if (fileFor(id))
      inclusions[id].push_back({begin + 1, sources().getFileOffset(range.getEnd())});
  }
  void declared(Decl &decl) {
    const auto *function = dyn_cast<FunctionDecl>(&decl);
    // An instantiation is reached through its template.
    if (expanded(decl.getLocation()) && !(function && function->isTemplateInstantiation()))
      ownDecls.push_back(&decl);
  }

  void observe() {
    recordBranches();
    std::ranges::sort(errorLocs, BeforeThanCompare<SourceLocation>(sources()), &ErrorLoc::where);
    if (request.isRealConfiguration)
      llvm::for_each(ownDecls, [&](const Decl *decl) { recordBroken(*decl); });
    ast().setTraversalScope(ownDecls);
    for (Observer observer : request.observers)
      observer(*this, facts);
    // A header that was not found may be the one that includes the rest.
    if (unincluded && llvm::all_of(errors, [](auto &error) { return error.missingHeader.empty(); }))
      llvm::append_range(lacks, unincluded->lacks());
  }

  Parsed result() {
    for (ParseError &error : errors)
      if (error.trail.empty())
        error.trail.push_back({request.main.path, 0});
    return {facts.pack(), std::move(errors), std::move(lacks)};
  }

private:
  SourceManager &sources() const { return compiler->getSourceManager(); }

  const SourceFile *fileFor(FileID id) const {
    if (id.isInvalid())
      return nullptr;
    auto [known, isNew] = files.try_emplace(id, nullptr);
    if (OptionalFileEntryRef entry = isNew ? sources().getFileEntryRefForID(id) : std::nullopt) {
      SmallString<128> path = entry->getName();
      llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
      if (StringRef inside = path; inside.consume_front(tree().root()) && inside.consume_front("/"))
        known->second = tree().find(inside);
    }
    return known->second;
  }

  void noteUndeclared(const Location &place, const Undeclared &fact) {
    errors.back().undeclared = fact.name;
    errors.back().isSyntax = false;
    facts.add(place, fact);
    for (const std::string &header : api::table().headersOf(fact.name))
      lacks.push_back({place, fact.name, header});
  }

  void extendTrail(SourceLocation loc) {
    std::vector<Location> &trail = errors.back().trail;
    if (!compiler || loc.isInvalid())
      return;
    for (auto place : {spelled(loc), expanded(loc)})
      if (place && !Tree::isBundled(tree().file(place->file)))
        trail.push_back(*place);
  }

  const ParseError *errorIn(const Decl &decl) const {
    CharSourceRange range = sources().getExpansionRange(decl.getSourceRange());
    if (range.isInvalid())
      return nullptr;
    BeforeThanCompare<SourceLocation> isBefore(sources());
    auto first = std::ranges::lower_bound(errorLocs, range.getBegin(), isBefore, &ErrorLoc::where);
    auto end = std::ranges::upper_bound(first, errorLocs.end(), range.getEnd(), isBefore,
                                        &ErrorLoc::where);
    return first == end
               ? nullptr
               : &errors[std::ranges::min_element(first, end, {}, &ErrorLoc::index)->index];
  }

  void recordBroken(const Decl &decl) {
    const ParseError *error = errorIn(decl);
    if (error && isa<NamespaceDecl, LinkageSpecDecl>(decl)) {
      for (const Decl *inner : cast<DeclContext>(decl).decls())
        recordBroken(*inner);
      return;
    }
    auto begin = expanded(decl.getBeginLoc()), end = expanded(decl.getEndLoc());
    if (error && begin && end)
      facts.add(*begin, Broken{end->offset, error->message});
  }

  void recordBranches() {
    for (const auto &[id, ranges] : inclusions) {
      const SourceFile &file = *fileFor(id);
      auto isActive = [&](int branch) {
        return branch == None || llvm::none_of(ranges, [&](Range range) {
                 return range.contains(file.branches[branch].body.begin);
               });
      };
      facts.add({file.path, 0}, Compiled{request.isRealConfiguration});
      for (auto [index, branch] : llvm::enumerate(file.branches)) {
        if (branch.body.empty())
          continue;
        if (isActive(static_cast<int>(index)))
          facts.add({file.path, branch.body.begin}, Compiled{request.isRealConfiguration});
        else if (isActive(branch.parent))
          skipped.insert({file.path, branch.body.begin});
      }
    }
    std::erase_if(skipped, [&](const Location &branch) { return facts.has<Compiled>(branch); });
  }

  const ParseRequest &request;
  const llvm::DenseSet<const SourceFile *> copies = device::copiesOfThc(request.tree);
  CompilerInstance *compiler = nullptr;
  mutable llvm::DenseMap<FileID, const SourceFile *> files;
  /// Each inclusion of a file of the tree, and the bytes that it skipped.
  std::map<FileID, std::vector<Range>> inclusions;
  std::set<Location> skipped;
  std::vector<Decl *> ownDecls;
  std::vector<ParseError> errors;
  struct ErrorLoc {
    SourceLocation where;
    size_t index;
  };
  /// In the unit's order, once the parse has ended.
  std::vector<ErrorLoc> errorLocs;
  bool followsError = false;
  std::optional<UnincludedFinder> unincluded;
  std::vector<include::Lack> lacks;
  Facts facts;
};

class Watcher final : public PPCallbacks {
public:
  explicit Watcher(Session &session) : session(session) {}

  void LexedFileChanged(FileID id, LexedFileChangeReason, SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    session.entered(id);
  }
  void SourceRangeSkipped(SourceRange range, SourceLocation) override {
    session.skippedRange(range);
  }

private:
  Session &session;
};

class Consumer final : public ASTConsumer {
public:
  explicit Consumer(Session &session) : session(session) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *decl : group)
      session.declared(*decl);
    return true;
  }
  void HandleInterestingDecl(DeclGroupRef) override {}
  void HandleTranslationUnit(ASTContext &) override { session.observe(); }

  // Most of a parse would go to bodies that no rule reads: the libraries', and THC's own apply.
  bool shouldSkipFunctionBody(Decl *decl) override {
    const auto *named = cast<NamedDecl>(decl);
    // This one decides whether the parts of a stable check's message can be printed.
    if (named->getIdentifier() && named->getName() == "stdTorchCheckMsgImpl")
      return false;
    return !session.expanded(decl->getLocation()) ||
           (named->getIdentifier() && pointwise::isApplyName(named->getName()));
  }

private:
  Session &session;
};

/// On first touching a declaration, Clang searches for its twins in other modules, which loads
/// every specialisation of a template. A lone preamble has no twins, and the search is a third of a
/// parse.
class LonePreamble final : public MultiplexExternalSemaSource {
public:
  explicit LonePreamble(ExternalSemaSource &reader)
      : MultiplexExternalSemaSource(&reader, llvm::makeIntrusiveRefCnt<ExternalSemaSource>()) {}

  void CompleteRedeclChain(const Decl *) override {}
};

class ObserveAction final : public ASTFrontendAction {
public:
  explicit ObserveAction(Session &session) : session(session) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    session.begin(compiler);
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    // The worker exits straight after, so taking the AST apart would be wasted time.
    compiler.getFrontendOpts().DisableFree = true;
    // After a fatal error, such as a missing header, Clang would stop instantiating templates.
    compiler.getDiagnostics().setFatalsAsError(true);
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<Watcher>(session));
    return std::make_unique<Consumer>(session);
  }

  void ExecuteAction() override {
    ASTContext &ast = getCompilerInstance().getASTContext();
    if (auto *reader = dyn_cast_or_null<ExternalSemaSource>(ast.getExternalSource()))
      ast.setExternalSource(llvm::makeIntrusiveRefCnt<LonePreamble>(*reader));
    ASTFrontendAction::ExecuteAction();
  }

private:
  Session &session;
};

} // namespace

void runClang(const std::vector<std::string> &command, const FileSystem &files,
              std::unique_ptr<FrontendAction> action, DiagnosticConsumer &diagnostics) {
  auto manager = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), files);
  tooling::ToolInvocation invocation(command, std::move(action), manager.get());
  invocation.setDiagnosticConsumer(&diagnostics);
  invocation.run();
}

Parsed parse(const ParseRequest &request) {
  Session session(request);
  runClang(request.command, request.files, std::make_unique<ObserveAction>(session), session);
  return session.result();
}

} // namespace thcm
