// What a rule proposes: a place, a verdict, and edits that apply together or not at all.
#pragma once

#include "matchers/core/Headers.h"
#include "matchers/core/Precedence.h"

#include "llvm/ADT/Twine.h"

namespace thcm {

enum class Status {
  /// Ported; behaviour is kept.
  Exact,
  /// Ported; the message says what may differ.
  Review,
  /// Not ported; the message says why, and what to write.
  Manual,
  /// Already risky, and left as it is.
  Hazard,
};

StringRef toString(Status status);

/// New text, and then the bytes `source` of the same file as all the other edits leave them.
struct Piece {
  std::string text;
  Range source;
  void fields(auto &visit) { visit(text, source); }
};

struct Edit {
  std::string file;
  Range range;
  /// Its "\n" become the file's own line ending.
  std::string text;
  /// For an insertion that opens or closes something around existing code, that code.
  /// It keeps insertions at one offset properly nested.
  std::optional<Range> around;
  /// A collage has these in the place of `text`. It moves code that other rules may edit, so an
  /// edit in its range does not collide with it, and shows only where a piece has that code.
  std::vector<Piece> pieces;
};

/// A header that the code at `use` needs. The plan includes it once, in a place that works.
struct Need {
  Location use;
  /// As between angle brackets.
  std::string header;
  /// Where the header used to come from. If that is another file, it is included there, once for
  /// all.
  std::optional<Location> source;

  /// Whether the header is one of ours, which is copied into the tree.
  bool isBundled() const { return isBundledFolder(StringRef(header).split('/').first); }
};

/// A file of the tree that gets another name. With no `to`, it is deleted.
struct Move {
  std::string from, to;
};

/// A kind of change that other rules, and `verify`, adapt to.
enum class Change {
  None,
  /// THC's applies, and the operations that are built on them, go to the runtime.
  Applies,
  /// TH's tensors become at::Tensor.
  Tensors,
  /// CUDA's half becomes at::Half.
  Halves,
  /// THC's streams become PyTorch's.
  Streams,
  /// THC's BLAS wrappers become cuBLAS calls.
  CudaBlas,
  /// C sources become C++.
  Language,
  /// Generic files become templates.
  Templates,
  /// TH's and THC's headers go.
  Headers,
  /// An ffi module gets a new build script.
  BuildScript,
  /// `zeros_like` and its kin give dense tensors.
  DenseLikes,
};

/// Findings that only work together. If one of them adds an error, the re-check withdraws them all.
struct Group {
  /// What they are all about, such as the declaration that goes.
  Location anchor;
  auto operator<=>(const Group &) const = default;
};

/// The tensors' new type, and all that follows from it. This one group is never withdrawn: no unit
/// would build without it, so the re-check reports the errors that it leaves.
inline const Group TreeWide;

struct Finding {
  /// Filled in when the finding is reported.
  StringRef rule;
  std::string file;
  /// The code that the finding is about. It accounts for the legacy names in it.
  Range range;
  Status status = Status::Exact;
  std::string message;
  std::vector<Edit> edits;
  std::vector<Need> needs;
  /// Libraries that the ported code must be linked with, such as "cublas".
  std::vector<std::string> libraries;
  /// Edits keep naming a moved file by its old path.
  std::vector<Move> moves;
  std::optional<Group> group;
  /// What the expression builder made of some code, and needs of its operands. See Brackets.h.
  std::vector<std::pair<Range, Precedence>> results, demands;
  /// Whether today's PyTorch cannot run the legacy code without these edits, whatever header it is
  /// given. `verify` then makes them on its legacy side too.
  bool isNeededToRun = false;
  /// Whether the ported code may round in another way, which `verify` then allows for.
  bool mayRound = false;
  /// These two are filled in with `rule`: what that rule makes, and whether it holds this code.
  Change change = Change::None;
  bool isHeld = false;

  Location where() const { return {file, range.begin}; }
  bool isPorted() const { return status == Status::Exact || status == Status::Review; }

  /// These edit the finding's own file.
  void replace(Range old, const llvm::Twine &text) { edits.push_back({file, old, text.str()}); }
  void insert(unsigned offset, const llvm::Twine &text) { replace({offset, offset}, text); }
  void remove(Range old) { replace(old, ""); }
  void wrap(Range old, const llvm::Twine &before, const llvm::Twine &after) {
    edits.push_back({file, {old.begin, old.begin}, before.str(), old});
    edits.push_back({file, {old.end, old.end}, after.str(), old});
  }
  void collage(Range old, std::vector<Piece> pieces) {
    edits.push_back({.file = file, .range = old, .pieces = std::move(pieces)});
  }
  void need(StringRef header) { needs.push_back({where(), header.str()}); }

  /// These set the verdict and return the finding, so that a rule can `return finding.manual(...)`.
  Finding &exact(const llvm::Twine &what);
  Finding &review(const llvm::Twine &what);
  /// Drops the edits.
  Finding &manual(const llvm::Twine &why);
  Finding &hazard(const llvm::Twine &why);
};

} // namespace thcm
