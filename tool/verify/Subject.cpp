#include "tool/verify/Subject.h"

#include "tool/support/Files.h"

#include "llvm/Support/Program.h"

namespace thcm::verification {
namespace {

constexpr StringRef Family = "pointwise";

/// The files of `folder` as they were at `revision`.
Expected<Scratch> checkOut(StringRef folder, StringRef revision) {
  auto git = llvm::sys::findProgramByName("git"), tar = llvm::sys::findProgramByName("tar");
  if (!git || !tar)
    return fail("--base needs git and tar; install them, or name the legacy tree's folder");
  auto checkout = Scratch::create();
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

PortOptions pointwiseOnly(PortOptions options) {
  options.rules.remove_if([](const Rule *rule) {
    return rule->family() != Family && rule->selection != Selection::Always;
  });
  return options;
}

/// The harness builds the pointwise edits alone. The other rules' edits are added to the findings,
/// so that they are reported as not exercised.
Error addOtherEdits(Port &port, const PortOptions &options) {
  if (llvm::none_of(options.rules, [](const Rule *rule) {
        return rule->propose && rule->family() != Family && rule->selection != Selection::Always;
      }))
    return Error::success();
  auto whole = portTree(port.tree.with({}), options);
  if (!whole)
    return whole.takeError();
  for (const Finding &finding : whole->findings)
    if (finding.isPorted() && !isPointwise(finding) &&
        findRule(finding.rule)->selection != Selection::Always)
      port.findings.push_back(finding);
  return Error::success();
}

} // namespace

bool isPointwise(const Finding &finding) { return finding.rule.split('/').first == Family; }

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
  std::optional<Scratch> checkout;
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
  if (ownPort && !ofOperators)
    if (Error error = addOtherEdits(*port, options.port))
      return error;
  return Subject{std::move(checkout),
                 std::move(port->tree),
                 std::move(ported),
                 std::move(port->findings),
                 ownPort,
                 std::move(*flags)};
}

} // namespace thcm::verification
