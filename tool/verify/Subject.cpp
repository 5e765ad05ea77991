#include "tool/verify/Subject.h"

#include "tool/support/Files.h"
#include "tool/support/Git.h"

#include "llvm/Support/Program.h"

namespace thcm::verification {
namespace {

/// Whether it has edits that a harness of the applies alone leaves out.
bool isBesideApplies(const Rule *rule) {
  return rule->makes != Change::Applies && rule->selection != Selection::Always;
}

PortOptions pointwiseOnly(PortOptions options) {
  options.rules.remove_if(isBesideApplies);
  return options;
}

std::map<Location, std::string> templateNamesIn(ArrayRef<Finding> findings) {
  std::map<Location, std::string> names;
  for (const Finding &finding : findings)
    for (const Edit &edit : finding.edits)
      if (finding.change == Change::Templates && edit.range == finding.range)
        names[finding.where()] = edit.text;
  return names;
}

/// Where the other rules move the tensors to ATen, the harness builds the whole port. Otherwise it
/// builds the pointwise edits alone, and the others are reported as not exercised.
Error addOtherRules(Subject &subject, const PortOptions &options) {
  if (llvm::none_of(options.rules,
                    [](const Rule *rule) { return rule->propose && isBesideApplies(rule); }))
    return Error::success();
  auto whole = portTree(subject.legacy.with({}), options);
  if (!whole)
    return whole.takeError();
  subject.templateNames = templateNamesIn(whole->findings);
  if (!subject.ownPort)
    return Error::success();
  if (llvm::any_of(whole->findings, [](const Finding &finding) {
        return finding.isPorted() && finding.change == Change::Tensors;
      })) {
    subject.ported = applied(whole->tree, whole->plan);
    return Error::success();
  }
  for (const Finding &finding : whole->findings)
    if (finding.isPorted() && isBesideApplies(findRule(finding.rule)))
      subject.findings.push_back(finding);
  return Error::success();
}

/// The commit before the last port: that of `apply --commit`, or one that took legacy names away.
std::string revisionBeforePort(StringRef folder) {
  auto git = [&](const git::Words &words) {
    return StringRef(llvm::expectedToOptional(git::run(folder, words)).value_or("")).trim().str();
  };
  auto isOurs = [&](const std::string &commit) {
    return StringRef(git({"log", "-1", "--format=%b", commit}))
        .starts_with("Written by thc-migrate.");
  };
  std::string port =
      git({"log", "-1", "--format=%h", "--grep=^Written by thc-migrate.", "--", "."});
  if (port.empty())
    port = git({"log", "-1", "--format=%h", "-GTHC|TH/TH|AT_CHECK|torch.utils.ffi", "--", "."});
  while (!port.empty() && isOurs(port + "^"))
    port += "^";
  return port.empty() ? "" : git({"rev-parse", "--short", "--verify", port + "^"});
}

} // namespace

Error checkSidesDiffer(const Options &options, const Tree &legacy, const Tree &ported) {
  if (!llvm::equal(legacy.files(), ported.files(), [](const SourceFile &a, const SourceFile &b) {
        return a.path == b.path && a.text == b.text;
      }))
    return Error::success();
  const VerifyOptions &verify = options.verify;
  std::string meant = verify.ported.empty() ? revisionBeforePort(options.subject) : "";
  if (verify.ported.empty() && verify.base.empty() &&
      !llvm::expectedToOptional(
           git::run(options.subject, {"diff", "--name-only", "HEAD", "--", "."}))
           .value_or("")
           .empty())
    meant = "HEAD";
  return fail("both sides have the same sources, so there is nothing to compare; " +
              (meant.empty()
                   ? "name the tree as it was before its port, or its revision with --base"
                   : "the code before the port is probably --base " + meant));
}

Expected<TemporaryFolder> checkOut(StringRef folder, StringRef revision) {
  auto git = llvm::sys::findProgramByName("git"), tar = llvm::sys::findProgramByName("tar");
  if (!git || !tar)
    return fail("--base needs git and tar; install them, or name the legacy tree's folder");
  auto checkout = TemporaryFolder::create();
  if (!checkout)
    return checkout;
  std::string archive = joinPath(checkout->path(), ".revision.tar");
  auto done =
      outputOf({*git, "-C", folder, "archive", "-o", archive, "--end-of-options", revision});
  if (done)
    done = outputOf({*tar, "-C", checkout->path(), "-xf", archive});
  if (!done)
    return fail("git has no revision '" + revision + "' of '" + folder + "' (" +
                toString(done.takeError()) + "); name a commit that holds the legacy code");
  return checkout;
}

bool isPointwise(const Finding &finding) { return finding.change == Change::Applies; }

Expected<Subject> loadSubject(const Options &options) {
  const VerifyOptions &verify = options.verify;
  const bool ownPort = verify.ported.empty() && verify.base.empty();
  if (options.port.quick)
    return fail("verify has to parse the tree; leave out --quick");

  std::optional<Tree> given;
  if (!ownPort)
    if (Error error =
            loadTree(verify.ported.empty() ? options.subject : verify.ported, options.port)
                .moveInto(given))
      return error;
  std::optional<TemporaryFolder> checkout;
  if (!verify.base.empty()) {
    auto made = checkOut(options.subject, verify.base);
    if (!made)
      return made.takeError();
    checkout.emplace(std::move(*made));
  }

  const bool ofOperators = !options.port.rules.operators.empty();
  auto port = portTree(checkout ? checkout->path() : options.subject,
                       ofOperators ? options.port : pointwiseOnly(options.port));
  if (!port)
    return port.takeError();
  auto flags = Flags::load(port->tree, options.port.frontend.flags);
  if (!flags)
    return flags.takeError();
  Tree ported = ownPort ? applied(port->tree, port->plan) : std::move(*given);
  if (!ofOperators)
    std::erase_if(port->findings, std::not_fn(isPointwise));
  Subject subject{std::move(checkout),
                  std::move(port->tree),
                  std::move(ported),
                  std::move(port->findings),
                  ownPort,
                  std::move(*flags)};
  if (!ofOperators &&
      (ownPort || llvm::any_of(subject.ported.units(), std::mem_fn(&Unit::usesTorch))))
    if (Error error = addOtherRules(subject, options.port))
      return error;
  return subject;
}

} // namespace thcm::verification
