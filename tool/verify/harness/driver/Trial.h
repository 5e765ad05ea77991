// The result of making one call on both sides, as plain data that can cross a pipe.
#pragma once

#include "Outcome.h"

namespace harness {

/// Cut short if it does not fit.
struct Text {
  std::array<char, 512> chars{};

  Text() = default;
  Text(const std::string &text) { text.copy(chars.data(), chars.size() - 1); }
  std::string str() const { return chars.data(); }
};

struct Trial {
  enum Verdict {
    Same,
    Different,
    /// This call says nothing about the port, for `reason`.
    Void,
    /// The legacy side ran and the port could not, so part of the port stays unseen.
    Unseen,
    /// No call of this function can, for `reason`.
    Impossible,
  } verdict = Same;
  Text reason;
  /// See Mismatch.
  Text subject, index, legacy, ported;

  /// These describe the legacy side. If it raised an error, `reason` holds it.
  bool returned = false;
  bool crashed = false;
  size_t raisedAt = 0;
  struct Reach {
    int site;
    /// Null if it worked on no element. The processes are forks, so the pointer holds in both.
    const DType *dtype;
  };
  std::array<Reach, 64> reached{};
  int reachedCount = 0;

  bool compared() const { return verdict == Same || verdict == Different; }
  std::vector<Reach> reaches() const { return {reached.begin(), reached.begin() + reachedCount}; }
  void differ(const Mismatch &mismatch) {
    verdict = Different;
    subject = mismatch.subject;
    index = mismatch.index;
    legacy = mismatch.legacy;
    ported = mismatch.ported;
  }
};

} // namespace harness
