#include "tool/verify/Formats.h"

#include "tool/output/Review.h"
#include "tool/verify/Subject.h"

namespace thcm {
namespace {

/// What leads from the legacy tree to `given`. A file is taken to have moved if the tool moves it.
Plan planTowards(const Port &port, const Tree &given) {
  Plan plan;
  llvm::DenseSet<const SourceFile *> reached;
  for (const SourceFile &file : port.tree.files()) {
    const SourceFile *now = given.find(file.path);
    now = now ? now : given.find(pathAfter(port.plan, file.path));
    reached.insert(now);
    if (!now)
      plan[file.path] = {.before = &file, .isDeleted = true};
    else if (now->text != file.text || now->path != file.path)
      plan[file.path] = {
          .before = &file, .after = now->text, .movedTo = now->path == file.path ? "" : now->path};
  }
  for (const SourceFile &file : given.files())
    if (!reached.contains(&file))
      plan[file.path] = {.before = nullptr, .after = file.text};
  return plan;
}

/// Whether `given` holds all that the tool's own port writes.
bool carriesOut(const Plan &plan, const Tree &given) {
  return llvm::all_of(plan, [&](const auto &entry) {
    const SourceFile *now = given.find(pathAfter(plan, entry.first));
    return entry.second.isDeleted ? !now : now && now->text == entry.second.after;
  });
}

Error printResults(const verification::Options &options, const llvm::json::Object &results,
                   llvm::raw_ostream &report) {
  const VerifyOptions &verify = options.verify;
  std::optional<TemporaryFolder> checkout;
  if (!verify.base.empty()) {
    auto made = verification::checkOut(options.subject, verify.base);
    if (!made)
      return made.takeError();
    checkout.emplace(std::move(*made));
  }
  auto port = portTree(checkout ? checkout->path() : options.subject, options.port);
  if (!port)
    return port.takeError();
  Review review{.port = *port, .name = nameOfTree(options.subject), .verification = &results};
  if (checkout || !verify.ported.empty()) {
    auto given = loadTree(verify.ported.empty() ? options.subject : verify.ported, options.port);
    if (!given)
      return given.takeError();
    review.isOwnPort = carriesOut(port->plan, *given);
    if (!review.isOwnPort)
      port->plan = planTowards(*port, *given);
  }
  printReview(options.format, review, report);
  return Error::success();
}

} // namespace

Expected<ExitStatus> verifyInFormat(const verification::Options &options,
                                    llvm::raw_ostream &report) {
  if (options.format == Format::Text || options.format == Format::Json ||
      !options.verify.emit.empty())
    return verify(options, report);
  verification::Options inJson = options;
  inJson.format = Format::Json;
  std::string text;
  llvm::raw_string_ostream stream(text);
  auto status = verify(inJson, stream);
  if (!status)
    return status;
  auto results = llvm::json::parse(text);
  if (!results)
    return results.takeError();
  if (Error error = printResults(options, *results->getAsObject(), report))
    return error;
  return status;
}

} // namespace thcm
