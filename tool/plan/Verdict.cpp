#include "tool/plan/Verdict.h"

#include "matchers/api/Table.h"
#include "matchers/core/Legacy.h"
#include "matchers/core/PipelineRules.h"

#include "llvm/Support/Path.h"

namespace thcm {
namespace {

/// In a unit whose edits cannot be withdrawn, each error is a place to mend. Later ones tend to
/// follow from these.
constexpr size_t MaxErrorsToMend = 10;

/// A unit that Clang rejects after the port.
struct Failure {
  Job job;
  std::vector<ParseError> errors;
  /// Whether the real compiler is to be asked.
  bool isInDoubt = false;
};

/// Whether the header is neither PyTorch's nor CUDA's, old or new.
bool isFromElsewhere(StringRef header) {
  return !isTorchHeader(header) && !isLegacyHeader(header) && !header.starts_with("thrust/") &&
         !header.starts_with("cub/") && !api::table().adviceAbout(("<" + header + ">").str());
}

class Judge {
public:
  Judge(const VerdictRequest &request, std::vector<Finding> &findings)
      : request(request), tree(request.tree), findings(findings) {
    for (const Finding &finding : findings) {
      if (finding.status != Status::Hazard)
        touched.insert(tree.find(finding.file));
      if (finding.status == Status::Manual)
        waiting.insert(tree.find(finding.file));
    }
  }

  Error run(std::vector<Omission> &omitted) {
    for (const auto &[job, errors] : request.recheck.errorsLeft())
      consider(job, errors, omitted);
    if (Error error = askRealCompiler())
      return error;
    std::set<Location> reported;
    for (const Failure &failure : failures) {
      const bool isPorted = request.recheck.isMovedWhole(failure.job);
      for (const ParseError &error :
           ArrayRef(failure.errors).take_front(isPorted ? MaxErrorsToMend : 1))
        if (reported.insert(error.trail[0]).second)
          report(error, isPorted);
    }
    for (Finding &finding : findings)
      if (finding.status == Status::Manual && isUnbuilt(tree.file(finding.file)))
        finding.hazard("no build here compiles this file; if one does: " + finding.message);
    return Error::success();
  }

private:
  using Files = llvm::DenseSet<const SourceFile *>;

  void consider(const Job &job, const std::vector<ParseError> &errors,
                std::vector<Omission> &omitted) {
    const Unit unit = tree.unitFor(tree.file(job.main));
    auto has = [&](const Files &files) {
      return llvm::any_of(unit.files, [&](const SourceFile *file) { return files.contains(file); });
    };
    const Built built = request.frontend.flags().builtOf(*unit.main);
    const ParseError &first = errors.front();
    const bool mustBuild = request.mustBuild(*unit.main) && built.certainty != Built::No;
    const bool isOurs = has(touched) || unit.usesTorch || built.certainty == Built::InModule;
    if (!first.isCrash && !has(touched) && !mustBuild)
      return;
    // The real compiler is not asked about a file that nothing builds, so the error is not sure.
    const bool isUnsure = mustBuild ? !isOurs || mayComeLater(first.missingHeader, built)
                                    : request.mustBuild(*unit.main);
    if (!first.isCrash && isUnsure)
      return omitted.push_back({job.main, Omission::Unchecked, first.message});
    failures.push_back(
        {job, errors,
         mustBuild && !has(waiting) && first.missingHeader.empty() && !first.isTimeout});
  }

  /// Whether the build may have a header that is not found: in a folder that only running it would
  /// tell, or from a script that writes it.
  bool mayComeLater(StringRef header, const Built &built) const {
    auto names = [name = llvm::sys::path::filename(header)](const SourceFile &file) {
      return !file.isCode() && StringRef(file.text).contains(name);
    };
    return !header.empty() && isFromElsewhere(header) &&
           (!built.hasKnownFolders || llvm::any_of(tree.files(), names));
  }

  /// Units that have the same errors, from a header that they share, get one answer.
  Error askRealCompiler() {
    std::map<std::string, size_t> answerFor;
    std::vector<std::string> mains;
    for (const Failure &failure : failures)
      if (failure.isInDoubt && answerFor.try_emplace(encode(failure.errors), mains.size()).second)
        mains.push_back(pathAfter(request.plan, failure.job.main).str());
    if (mains.empty())
      return Error::success();
    auto answers = request.frontend.compile(applied(tree, request.plan), mains);
    if (!answers)
      return answers.takeError();
    for (Failure &failure : failures)
      if (failure.isInDoubt)
        settle(failure, (*answers)[answerFor.at(encode(failure.errors))]);
    return Error::success();
  }

  /// Clang's words are kept where both mean the same line, since it tells more of the cause.
  void settle(Failure &failure, Compilation answer) const {
    if (answer.isAccepted)
      failure.errors.clear();
    if (!answer.error)
      return;
    mapBack(*answer.error, request.plan, failure.job);
    const Location place = answer.error->trail[0];
    const Range line = tree.file(place.file).lineAt(place.offset);
    auto same = llvm::find_if(failure.errors, [&](const ParseError &error) {
      return llvm::any_of(error.trail, [&](const Location &step) {
        return step.file == place.file && line.contains(step.offset);
      });
    });
    if (same == failure.errors.end())
      failure.errors = {*answer.error};
    else
      failure.errors.erase(failure.errors.begin(), same);
  }

  void report(const ParseError &error, bool isPorted) {
    const Location &place = error.trail[0];
    const std::optional<StringRef> advice = api::table().adviceAbout(
        error.missingHeader.empty() ? error.undeclared : "<" + error.missingHeader + ">");
    const std::string remedy =
        advice            ? "write " + advice->str()
        : tree.holdsThc() ? "give a configured build with -p, or the -I or -D that it needs"
                          : "mend it, or give the -I or -D that it needs";
    Finding finding{ParseErrorRule, place.file, {place.offset, place.offset}};
    if (error.isCrash)
      return findings.push_back(finding.manual(error.message + " on this file; port it by hand" +
                                               (error.isTimeout ? ", or raise --timeout" : "")));
    findings.push_back(finding.manual(
        (isPorted ? "the port of this file does not compile: " : "this file does not compile: ") +
        error.message + "; " + remedy));
  }

  bool isUnbuilt(const SourceFile &file) const {
    bool isInUnit = false;
    for (const Unit &unit : tree.units())
      if (unit.files.contains(&file)) {
        if (request.frontend.flags().builtOf(*unit.main).certainty != Built::No)
          return false;
        isInUnit = true;
      }
    return isInUnit;
  }

  const VerdictRequest &request;
  const Tree &tree;
  std::vector<Finding> &findings;
  /// The files that have any finding but a hazard, and those that have a `manual` one.
  Files touched, waiting;
  std::vector<Failure> failures;
};

} // namespace

Error giveVerdict(const VerdictRequest &request, std::vector<Finding> &findings,
                  std::vector<Omission> &omitted) {
  return Judge(request, findings).run(omitted);
}

} // namespace thcm
