// Parses the ported tree before anything is written, and finds the edits that added an error.
#pragma once

#include "tool/frontend/Survey.h"
#include "tool/plan/Plan.h"
#include "tool/plan/Propose.h"

#include "llvm/ADT/StringSet.h"

namespace thcm {

/// Where a place of the ported tree was before. There is none for one in a new file.
std::optional<Location> placeBefore(const Plan &plan, const Location &place);
/// Takes an error of the ported tree to the places that it has in the original.
void mapBack(ParseError &error, const Plan &plan, const Job &job);

class Recheck {
public:
  Recheck(const Tree &tree, Survey &survey, Frontend &frontend);

  /// At first, the files with a syntax error.
  const Vetoes &vetoes() const { return vetoed; }

  /// Whether `plan` adds no error and lacks no header. If not, the findings to blame are now
  /// vetoed, or the survey has facts about the headers.
  Expected<bool> accepts(const Plan &plan, ArrayRef<Finding> findings);

  /// The surveyed units that the last plan leaves with errors, as their builds compile them.
  std::map<Job, std::vector<ParseError>> errorsLeft() const;
  /// Whether the unit has part of a change that spans the tree. Nothing in it is then withdrawn.
  bool isMovedWhole(const Job &job) const;

private:
  struct Outcome {
    /// Of the files that the errors were seen in.
    llvm::hash_code contents;
    /// With locations in the original tree.
    std::vector<ParseError> errors;
    std::vector<include::Lack> lacks;
  };

  /// Whether each edited Python file still parses. One that does not is vetoed.
  Expected<bool> acceptsPython(const Plan &plan, const Tree &ported);
  /// Returns whether any is new.
  bool learnLacks();
  bool blame(const Job &job, const ParseError &error, ArrayRef<Finding> findings, bool wasClean);
  void addEditedUnits(const Plan &plan);
  Expected<ArrayRef<ParseError>> errorsBefore(const Job &job);

  const Tree &tree;
  Survey &survey;
  Frontend &frontend;
  Vetoes vetoed;
  /// The files that the last plan has findings of the `TreeWide` group in.
  llvm::DenseSet<const SourceFile *> treeWide;
  std::map<Job, Outcome> latest;
  /// The files that are known to lack a header, each with that header.
  std::set<std::pair<std::string, std::string>> lacking;
  /// The edited Python that has been parsed.
  llvm::StringSet<> parsedPython;
  /// The errors that the added units had before the port.
  std::map<Job, std::vector<ParseError>> unsurveyed;
};

} // namespace thcm
