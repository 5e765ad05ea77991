// Parses the ported tree before anything is written, and finds the edits that added an error.
#pragma once

#include "tool/frontend/Survey.h"
#include "tool/plan/Plan.h"
#include "tool/plan/Propose.h"

namespace thcm {

class Recheck {
public:
  Recheck(const Tree &tree, const Survey &survey, Frontend &frontend);

  /// At first, the files with a syntax error.
  const Vetoes &vetoes() const { return vetoed; }

  /// Whether `plan` adds no error. If it does add one, the findings to blame are now vetoed.
  Expected<bool> accepts(const Plan &plan, ArrayRef<Finding> findings);

  /// A finding for the first error that the last plan leaves in each unit with something to port.
  std::vector<Finding> remainingErrors(ArrayRef<Finding> ports) const;

private:
  struct Outcome {
    /// Of the files that the errors were seen in.
    llvm::hash_code contents;
    /// With locations in the original tree.
    std::vector<ParseError> errors;
  };

  /// Whether the unit has part of a change that spans the tree. Nothing in it is then withdrawn.
  bool isMovedWhole(const Job &job) const;
  bool blame(const Job &job, const ParseError &error, ArrayRef<Finding> findings, bool wasClean);
  void addEditedUnits(const Plan &plan);
  Expected<ArrayRef<ParseError>> errorsBefore(const Job &job);

  const Tree &tree;
  const Survey &survey;
  Frontend &frontend;
  Vetoes vetoed;
  /// The files that the last plan has findings of the `TreeWide` group in.
  llvm::DenseSet<const SourceFile *> treeWide;
  std::map<Job, Outcome> latest;
  /// The errors that the added units had before the port.
  std::map<Job, std::vector<ParseError>> unsurveyed;
};

} // namespace thcm
