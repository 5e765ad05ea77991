#include "tool/cli/Options.h"

#include "tool/cli/Config.h"
#include "tool/discover/Toolchain.h"
#include "tool/stable/Retarget.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Threading.h"

namespace thcm {
namespace {

namespace cl = llvm::cl;

constexpr StringRef Overview = R"(ports source trees from THC to ATen

EXAMPLES:

  thc-migrate scan .                   see what there is to port
  thc-migrate diff . | less            review the port
  thc-migrate apply .                  make it
  thc-migrate check .                  run the tree's builds on a copy, and load the results
  thc-migrate verify . --base HEAD     run the old and the new code, and compare them
  thc-migrate apply . --commit         make it as a short series of git commits
  thc-migrate apply old --out new      make it in a copy
  thc-migrate apply . --target stable  port to the stable ABI, for one build on every later PyTorch
  thc-migrate explain THCudaMalloc     see what becomes of a name
  make 2>&1 | thc-migrate explain -    find the cause of a failed build

EXIT STATUS: 0 done; 1 something is left, or differs; 2 an error; 3 verify is incomplete
)";

cl::SubCommand scanCommand("scan", "Print the report, and write nothing");
cl::SubCommand diffCommand("diff", "Print the port as a patch for 'git apply'");
cl::SubCommand applyCommand("apply", "Port the tree, and print the report");
cl::SubCommand checkCommand("check", "Build a copy of the tree, and load what it makes");
cl::SubCommand verifyCommand("verify", "Build the legacy tree and its port, and compare them");
cl::SubCommand explainCommand("explain", "List the rules, or show one");
cl::SubCommandGroup treeCommands{&scanCommand, &diffCommand, &applyCommand, &checkCommand,
                                 &verifyCommand};

cl::OptionCategory category("Options");
const cl::cat Ours(category);
const cl::sub OnTree(treeCommands), OnVerify(verifyCommand);

using Text = cl::opt<std::string>;
using List = cl::list<std::string>;

Text tree(cl::Positional, cl::desc("TREE"), Ours, OnTree);
Text ported(cl::Positional, cl::desc("[PORTED]"), Ours, OnVerify);
List subject(cl::Positional, cl::desc("[RULE, SYMBOL, ERROR or -]"), Ours, cl::sub(explainCommand));

List rules("rules", cl::CommaSeparated, cl::value_desc("names"),
           cl::desc("Use only these rules or families"), Ours, OnTree);
List skipRules("skip-rules", cl::CommaSeparated, cl::value_desc("names"),
               cl::desc("Leave out these rules or families"), Ours, OnTree);
List operators("op", cl::value_desc("NAME"), cl::desc("Port just this operator; may be repeated"),
               Ours, OnTree);
cl::opt<bool> modernize("modernize",
                        cl::desc("Also update deprecated spellings that still compile"), Ours,
                        OnTree);
enum class Target { Aten, Stable };
cl::opt<Target> target("target", cl::desc("The API to port to"),
                       cl::values(clEnumValN(Target::Aten, "aten", "ATen (default)"),
                                  clEnumValN(Target::Stable, "stable", "PyTorch's stable ABI")),
                       Ours, OnTree);
cl::opt<Format> format("format", cl::desc("The report's format"),
                       cl::values(clEnumValN(Format::Text, "text", "Diagnostics (default)"),
                                  clEnumValN(Format::Json, "json", "One JSON object"),
                                  clEnumValN(Format::Sarif, "sarif", "SARIF 2.1.0, with fixes"),
                                  clEnumValN(Format::Html, "html", "A page to review the port in")),
                       Ours, OnTree);
Text report("report", cl::value_desc("FILE"), cl::desc("Write the report here"), Ours, OnTree);
cl::opt<bool> verbose("verbose", cl::desc("List every finding in the text report"), Ours, OnTree);
cl::opt<bool> quiet("quiet", cl::desc("Print only the verdict"), Ours, OnTree);
Text minTorch("min-torch", cl::value_desc("VERSION"),
              cl::desc("Keep the port building on this older PyTorch too, back to 1.13"), Ours,
              OnTree);
cl::opt<unsigned> jobs("j", cl::Prefix, cl::value_desc("N"),
                       cl::desc("Run N workers (default: one for each core)"), Ours, OnTree);
Text buildDir("p", cl::value_desc("BUILD_DIR"),
              cl::desc("Take flags from this folder's compile_commands.json"), Ours, OnTree);
List includeDirs("I", cl::Prefix, cl::value_desc("DIR"), cl::desc("Add an include folder"), Ours,
                 OnTree);
List defines("D", cl::Prefix, cl::value_desc("NAME[=VALUE]"), cl::desc("Define a macro"), Ours,
             OnTree);
cl::opt<unsigned>
    era("era", cl::value_desc("YEAR"),
        cl::desc("The year of the THC that the tree was written for (default: infer)"), Ours,
        OnTree);
Text torch("torch", cl::value_desc("DIR"),
           cl::desc("PyTorch's folder (default: the active Python's)"), Ours, OnTree);
cl::opt<unsigned> timeout("timeout", cl::value_desc("SECONDS"), cl::init(limits::ParseSeconds),
                          cl::desc("Give up on a file after this long (default: 300)"), Ours,
                          OnTree);

cl::opt<bool> quick("quick", cl::desc("Read tokens only; needs no CUDA or PyTorch"), Ours,
                    cl::sub(scanCommand));
Text out("out", cl::value_desc("DIR"), cl::desc("Work in a full copy at DIR, and keep it"), Ours,
         cl::sub(applyCommand), cl::sub(checkCommand));
cl::opt<bool> allowDirty("allow-dirty", cl::desc("Also port files that have uncommitted changes"),
                         Ours, cl::sub(applyCommand));
cl::opt<bool> commit("commit", cl::desc("Make the port a short series of git commits"), Ours,
                     cl::sub(applyCommand));
Text base("base", cl::value_desc("REV"), cl::desc("Take the legacy side from this git revision"),
          Ours, OnVerify);
Text emit("emit", cl::value_desc("DIR"), cl::desc("Only write the harness, to DIR"), Ours,
          OnVerify);
cl::opt<Device> device("device", cl::desc("Where the code runs"),
                       cl::values(clEnumValN(Device::Cuda, "cuda", "On the GPU (default)"),
                                  clEnumValN(Device::Cpu, "cpu", "Pointwise code, on the host")),
                       Ours, OnVerify);
Text replay("replay", cl::value_desc("FILE"), cl::desc("Compare just this saved call"), Ours,
            OnVerify);
Text junit("junit", cl::value_desc("FILE"), cl::desc("Also write the results here, as JUnit XML"),
           Ours, OnVerify);
cl::opt<unsigned> callTimeout("call-timeout", cl::init(120), cl::value_desc("SECONDS"),
                              cl::desc("Take a longer call to hang (default: 120)"), Ours,
                              OnVerify);
cl::opt<unsigned> recordLimit("record-limit", cl::init(256), cl::value_desc("MIB"),
                              cl::desc("Record at most this much for the repeats (default: 256)"),
                              Ours, OnVerify);

cl::opt<unsigned> minCoverage("min-coverage", cl::value_desc("PERCENT"),
                              cl::desc("Be incomplete if the calls reach fewer of the edits"), Ours,
                              OnVerify);
Text legacyPython("legacy-python", cl::value_desc("PATH"),
                  cl::desc("Run the legacy side, untouched, with this old Python"), Ours, OnVerify);
Text recording("recording", cl::value_desc("FILE"),
               cl::desc("Take the legacy side's calls and results from a harness's record.sh"),
               Ours, OnVerify);

std::optional<Command> chosenCommand() {
  for (auto [parsed, command] : {std::pair{&scanCommand, Command::Scan},
                                 {&diffCommand, Command::Diff},
                                 {&applyCommand, Command::Apply},
                                 {&checkCommand, Command::Check},
                                 {&verifyCommand, Command::Verify},
                                 {&explainCommand, Command::Explain}})
    if (*parsed)
      return command;
  return std::nullopt;
}

/// The command line adds to the configuration's folders and macros, and overrides the rest.
Expected<PortOptions> portOptions(Config config) {
  if (!rules.empty() || !operators.empty()) {
    config.rules = rules.empty() ? std::vector<std::string>{"cwrap"} : rules;
    config.skipRules.clear();
  }
  llvm::append_range(config.skipRules, skipRules);
  llvm::append_range(config.defines, defines);
  if (era.getNumOccurrences() > 0)
    config.era = era;
  if (config.era && (config.era < FirstEra || config.era > LastEra))
    return fail("--era takes a year from 2014 to 2022, as in '--era 2017'");

  auto selected = selectRules(config.rules, config.skipRules, modernize);
  if (!selected)
    return selected.takeError();
  selected->operators = operators;
  selected->era = config.era;
  if (!minTorch.empty())
    if (Error error = minTorchOf(minTorch).moveInto(config.minTorch))
      return error;
  if (config.minTorch) {
    selected->baseline.torch = std::min(*config.minTorch, Baseline::Today);
    if (Error error =
            quick ? Error::success() : findCudaVersion().moveInto(selected->baseline.cuda))
      return error;
  }
  if (target == Target::Stable) {
    if (quick)
      return fail("only a parse shows what the stable ABI lacks; leave out --quick");
    if (selected->baseline.torch < Baseline::Today)
      return fail("the stable target needs PyTorch 2.11; leave out --min-torch");
    addStableRules(*selected);
  }
  FrontendOptions frontend{.jobs = llvm::hardware_concurrency(jobs).compute_thread_count(),
                           .flags = {buildDir, includeDirs, config.defines, config.includeDirs},
                           .torchDir = torch,
                           .seconds = timeout};
  return PortOptions{std::move(*selected), std::move(frontend), quick, std::move(config.excludes)};
}

} // namespace

Expected<Options> parseOptions(int argc, const char *const *argv) {
  cl::HideUnrelatedOptions(category);
  cl::SetVersionPrinter(
      [](llvm::raw_ostream &stream) { stream << "thc-migrate " THCM_VERSION "\n"; });
  std::vector<std::string> userCommand;
  if (const auto *dashes = std::find(argv, argv + argc, StringRef("--"));
      dashes != argv + argc && StringRef(argv[1]) == "verify") {
    userCommand.assign(dashes + 1, argv + argc);
    argc = static_cast<int>(dashes - argv);
  }
  std::string problems;
  llvm::raw_string_ostream problemStream(problems);
  if (!cl::ParseCommandLineOptions(argc, argv, Overview, &problemStream)) {
    // LLVM prints some of its complaints by itself, and puts the program's name before the rest.
    StringRef first = StringRef(problems).split('\n').first.split(": ").second;
    return fail(first.empty() ? "the command line is not valid; see --help" : first);
  }
  std::optional<Command> command = chosenCommand();
  if (!command)
    return fail("name a command: scan, diff, apply, check, verify or explain; see --help");
  if (*command != Command::Explain && tree.empty())
    return fail("name the tree's folder, as in 'thc-migrate scan .'");
  if (commit && !out.empty())
    return fail("--commit works in place; leave out --out");
  if (verbose && quiet)
    return fail("--verbose and --quiet exclude each other; leave one out");
  if (minCoverage > 100)
    return fail("--min-coverage takes a percentage from 0 to 100");
  if (!recording.empty() && (!userCommand.empty() || !replay.empty() || !legacyPython.empty()))
    return fail("a recording is the whole legacy side; leave out the command, --replay and "
                "--legacy-python");
  Expected<Config> config = readConfig(*command == Command::Explain ? "." : tree.getValue());
  Expected<PortOptions> port = config ? portOptions(std::move(*config)) : config.takeError();
  if (!port)
    return port.takeError();
  return Options{.command = *command,
                 .subject =
                     *command == Command::Explain ? llvm::join(subject, " ") : tree.getValue(),
                 .port = std::move(*port),
                 .format = format,
                 .detail = verbose ? Detail::Every
                           : quiet ? Detail::Verdict
                                   : Detail::Brief,
                 .report = report,
                 .apply = {out, allowDirty, commit},
                 .verify = {ported, base, emit, device, userCommand, replay, junit, legacyPython,
                            recording, callTimeout, recordLimit,
                            minCoverage.getNumOccurrences() ? std::optional<unsigned>(minCoverage)
                                                            : std::nullopt}};
}

} // namespace thcm
