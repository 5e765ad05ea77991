#include "tool/verify/operators/Operators.h"

#include "tool/support/Files.h"
#include "tool/verify/Gpu.h"
#include "tool/verify/operators/Sides.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"

namespace thcm::verification {
namespace {

namespace fs = llvm::sys::fs;
namespace json = llvm::json;

enum Verdict { Verified, Different, NotExercised, Pending };
/// As the harness and the report write them.
constexpr StringRef VerdictWords[] = {"verified", "different", "not exercised"};

/// One operator that the user named.
struct Row {
  const cwrap::Operator *op;
  const Finding *finding;
  Verdict verdict = Pending;
  std::string reason;

  void skip(std::string why) {
    verdict = NotExercised;
    reason = std::move(why);
  }
  /// Reads the harness's "WORD: REASON".
  void read(StringRef line) {
    auto [word, why] = line.split(": ");
    const StringRef *known = llvm::find(VerdictWords, word);
    verdict = std::min(static_cast<Verdict>(known - VerdictWords), NotExercised);
    reason = why.trim();
  }
  StringRef word() const { return VerdictWords[verdict]; }
};

std::vector<Row> rowsOf(const cwrap::Framework &legacy, ArrayRef<Finding> findings,
                        const Tree &ported, ArrayRef<std::string> names) {
  std::vector<Row> rows;
  for (const cwrap::Operator &op : legacy.operators) {
    if (llvm::none_of(names, [&](const std::string &name) { return legacy.find(name) == &op; }) ||
        !op.hasCuda())
      continue;
    auto finding = llvm::find_if(
        findings, [&](const Finding &one) { return one.where() == cwrap::findingFor(op).where(); });
    Row &row = rows.emplace_back(Row{&op, &*finding});
    if (!finding->isPorted())
      row.skip(finding->message);
    else if (!ported.find(legacy.pathFor(op, ".cu")))
      row.skip("the ported tree has no " + legacy.pathFor(op, ".cu"));
  }
  return rows;
}

Error write(const HarnessFiles &files, StringRef folder) {
  for (const auto &[path, text] : files)
    if (Error error = writeFile(joinPath(folder, path), text))
      return error;
  return Error::success();
}

Expected<ExitStatus> emit(const HarnessFiles &files, StringRef folder) {
  std::error_code code;
  if (fs::exists(folder) &&
      (fs::directory_iterator(folder, code) != fs::directory_iterator() || code))
    return fail("'" + folder + "' is not an empty folder; name a new one for --emit");
  if (Error error = write(files, folder)) {
    std::ignore = fs::remove_directories(folder);
    return error;
  }
  llvm::errs() << "wrote the harness; run it with: sh " << folder << "/run.sh\n";
  return Success;
}

/// The folder stays if a verdict names a log in it.
Error run(const HarnessFiles &files, unsigned jobs, std::vector<Row> &rows) {
  auto cuda = findCuda();
  if (!cuda)
    return cuda.takeError();
  auto scratch = TemporaryFolder::create();
  if (!scratch)
    return scratch.takeError();
  const std::string folder = scratch->path(), log = joinPath(folder, "run.log");
  if (Error error = write(files, folder))
    return error;
  llvm::sys::ExecuteAndWait("/usr/bin/env",
                            {"env", "CUDA_HOME=" + *cuda, "JOBS=" + std::to_string(jobs), "sh",
                             joinPath(folder, "run.sh")},
                            std::nullopt, {"", log, log});
  for (Row &row : rows) {
    if (row.verdict != Pending)
      continue;
    auto verdict =
        llvm::expectedToOptional(readFile(folder + "/build/" + row.op->name + ".verdict"));
    if (!verdict || StringRef(*verdict).contains(folder))
      scratch->keep();
    if (!verdict)
      return fail("the harness did not build; see make.log and run.log in '" + folder + "'");
    row.read(*verdict);
  }
  return Error::success();
}

ExitStatus print(ArrayRef<Row> rows, const Tree &tree, const Options &options,
                 const std::optional<std::string> &device, llvm::raw_ostream &out) {
  auto count = [&](Verdict wanted) {
    return static_cast<size_t>(
        llvm::count_if(rows, [&](auto &row) { return row.verdict == wanted; }));
  };
  bool isComplete = !rows.empty() && count(Verified) == rows.size();
  ExitStatus status = count(Different) > 0 ? Attention : isComplete ? Success : Incomplete;
  StringRef verdict = status == Success     ? "equivalent"
                      : status == Attention ? "different"
                                            : "incomplete";
  bool onHost = options.verify.device == Device::Cpu;

  json::Array findings;
  for (const Row &row : rows) {
    const Finding &finding = *row.finding;
    Position position = tree.file(finding.file).position(finding.range.begin);
    findings.push_back(json::Object{{"rule", finding.rule},
                                    {"file", jsonText(finding.file)},
                                    {"line", position.line},
                                    {"column", position.column},
                                    {"status", toString(finding.status)},
                                    {"operator", jsonText(row.op->name)},
                                    {"verdict", row.word()},
                                    {"message", jsonText(row.reason)}});
    if (options.format != Format::Json)
      out << llvm::formatv("{0}:{1}:{2}: {3}: {4}: {5} [{6}]\n", finding.file, position.line,
                           position.column, row.word(), row.op->name, row.reason, finding.rule);
  }
  if (options.format == Format::Json)
    out << llvm::formatv("{0:2}\n", json::Value(json::Object{{"schema", 1},
                                                             {"verdict", verdict},
                                                             {"device", onHost ? "cpu" : "cuda"},
                                                             {"device_name", device},
                                                             {"findings", std::move(findings)}}));
  else
    out << llvm::formatv("{0}: {1} verified, {2} different, {3} not exercised; {4}\n", verdict,
                         count(Verified), count(Different), count(NotExercised),
                         rows.empty() ? "no such operator is in THC; if it is ported, give --base"
                         : !device    ? "nothing ran"
                         : onHost     ? "ran on the CPU, so no GPU kernel was checked"
                                      : "ran on " + *device);
  return status;
}

} // namespace

Expected<ExitStatus> verifyOperators(const Options &options, llvm::raw_ostream &report) {
  auto subject = loadSubject(options);
  if (!subject)
    return subject.takeError();
  const DeclarationIndex declared;
  const cwrap::Framework legacy(subject->legacy, declared);
  std::vector<Row> rows =
      rowsOf(legacy, subject->findings, subject->ported, options.port.rules.operators);
  std::vector<const cwrap::Operator *> pending;
  for (const Row &row : rows)
    if (row.verdict == Pending)
      pending.push_back(row.op);
  if (pending.empty())
    return print(rows, subject->legacy, options, std::nullopt, report);

  const HarnessFiles files =
      operatorHarness(legacy, subject->ported, pending, options.verify.device);
  if (!options.verify.emit.empty())
    return emit(files, options.verify.emit);
  const std::optional<std::string> device =
      options.verify.device == Device::Cpu ? "the CPU" : firstGpu();
  if (device)
    if (Error error = run(files, options.port.frontend.jobs, rows))
      return error;
  for (Row &row : rows)
    if (row.verdict == Pending)
      row.skip("there is no GPU; use --device cpu, or --emit DIR and run that "
               "on a GPU host");
  return print(rows, subject->legacy, options, device, report);
}

} // namespace thcm::verification
