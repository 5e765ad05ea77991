// A build for GPUs that CUDA no longer knows, or for none that is as new as Hopper.
#include "matchers/build/Architectures.h"

#include "matchers/build/Edits.h"
#include "matchers/build/Standard.h"
#include "matchers/core/Legacy.h"
#include "matchers/core/Rule.h"
#include "matchers/python/Scripted.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace thcm::build {
namespace {

constexpr unsigned Hopper = 90;
/// The first CUDA that compiles for it.
constexpr unsigned CudaForHopper = 1108;

/// CUDA 13 starts at Turing, 12 at Maxwell, and 11 at the later Keplers.
unsigned oldestFor(Baseline baseline) {
  return baseline.cuda >= 1300 ? 75 : baseline.cuda >= 1200 ? 50 : 35;
}

struct Arch {
  enum class Form { Gencode, ArchFlag, CodeFlag, Number };

  const WordList *list;
  /// The flag. Its value is the last word from `column` on.
  ArrayRef<Word> words;
  unsigned column;
  Form form;
  unsigned number;
  bool hasPtx;
  /// The oldest that the port's CUDA takes.
  unsigned oldest = 0;

  StringRef text() const { return StringRef(words.back().text).substr(column); }
  Range value() const { return {words.back().range.begin + column, words.back().range.end}; }
  bool isRejected() const { return number < oldest; }
  bool runsOnHopper() const {
    return number == Hopper || (hasPtx && number < Hopper && !isRejected());
  }
  /// Whether its list may hold more or fewer of its kind.
  bool isRepeatable() const {
    return (form == Form::Gencode || form == Form::Number) && !list->separator.empty();
  }

  /// The value for another architecture, with PTX if the form can ask for it.
  std::string respelled(unsigned other, bool ptx) const {
    StringRef prefix = text().take_until(llvm::isDigit);
    std::string digits = std::to_string(other);
    if (form == Form::Gencode)
      return llvm::formatv("arch=compute_{0},code={1}_{0}", other, ptx ? "compute" : "sm");
    if (form == Form::CodeFlag)
      return llvm::formatv("sm_{0},compute_{0}", other);
    bool isTorch = list->role == Role::TorchArchitectures;
    if (isTorch || text().contains('.'))
      digits.insert(digits.size() - 1, ".");
    return isTorch ? digits + (ptx ? "+PTX" : "") : prefix.str() + digits;
  }
};

unsigned numberOf(StringRef digits) {
  unsigned number = 0;
  for (char c : digits)
    number = llvm::isDigit(c) ? number * 10 + (c - '0') : number;
  return number;
}

std::optional<Arch> numberAt(const WordList &list, size_t index) {
  static const llvm::Regex Number(
      R"(^(sm_|compute_)?([0-9]{1,2}\.?[0-9])(a|f)?(\+PTX|-real|-virtual)?$)");
  static const llvm::StringMap<unsigned> Names = {{"Fermi", 20},  {"Kepler", 35}, {"Maxwell", 52},
                                                  {"Pascal", 61}, {"Volta", 70},  {"Turing", 75},
                                                  {"Ampere", 86}, {"Ada", 89},    {"Hopper", 90}};
  StringRef text = list.words[index].text;
  Arch arch{&list, list.words[index], 0, Arch::Form::Number};
  llvm::SmallVector<StringRef> parts;
  if (Number.match(text, &parts)) {
    arch.number = numberOf(parts[2]);
    arch.hasPtx =
        list.role == Role::PortableArchitectures ? parts[4] != "-real" : parts[4] == "+PTX";
    return arch;
  }
  arch.number = Names.lookup(text.split('+').first);
  arch.hasPtx = true;
  return arch.number && list.role == Role::TorchArchitectures ? std::optional(arch) : std::nullopt;
}

std::optional<Arch> flagAt(const WordList &list, size_t index) {
  static const llvm::Regex Gencode(
      R"(^(-gencode[= ]|--generate-code=)?(arch=compute_([0-9]+)[af]?,.?.?code=(.*))$)"),
      Single(R"(^(-arch=|--gpu-architecture=|-code=|--gpu-code=)?((sm|compute)_([0-9]+)[^$]*)$)");
  ArrayRef<Word> words = list.words;
  StringRef text = words[index].text, before = index ? StringRef(words[index - 1].text) : "";
  llvm::SmallVector<StringRef> parts;
  if (!text.contains("compute_") && !text.contains("sm_"))
    return std::nullopt;
  auto found = [&](bool takesBefore, Arch::Form form, StringRef number, bool hasPtx) {
    return Arch{&list,
                words.slice(index - takesBefore, 1 + takesBefore),
                static_cast<unsigned>(parts[1].size()),
                form,
                numberOf(number),
                hasPtx};
  };
  if (Gencode.match(text, &parts)) {
    bool takesBefore = parts[1].empty() && (before == "-gencode" || before == "--generate-code");
    Arch arch = found(takesBefore, Arch::Form::Gencode, parts[3], parts[4].contains("compute_"));
    // Without its -gencode in sight, it can only be changed where it stands.
    static const WordList Fixed;
    arch.list = parts[1].empty() && !takesBefore ? &Fixed : &list;
    return arch;
  }
  if (!Single.match(text, &parts))
    return std::nullopt;
  StringRef flag = parts[1].empty() ? before : parts[1].drop_back();
  if (flag == "-code" || flag == "--gpu-code")
    return found(false, Arch::Form::CodeFlag, parts[4], parts[2].contains("compute_"));
  if (flag == "-arch" || flag == "--gpu-architecture")
    return found(false, Arch::Form::ArchFlag, parts[4], true);
  return std::nullopt;
}

std::optional<Arch> archAt(const WordList &list, size_t index, Baseline baseline) {
  std::optional<Arch> arch = flagAt(list, index);
  if (!arch && list.role != Role::Flags)
    arch = numberAt(list, index);
  if (arch)
    arch->oldest = oldestFor(baseline);
  return arch;
}

/// The architectures that one build is for.
class Group {
public:
  Group(const SourceFile &file, std::vector<Arch> found, Baseline baseline)
      : file(file), archs(std::move(found)), baseline(baseline) {
    // -arch embeds PTX only when no -code says what to embed.
    if (llvm::any_of(archs, [](const Arch &arch) { return arch.form == Arch::Form::CodeFlag; }))
      for (Arch &arch : archs)
        arch.hasPtx &= arch.form != Arch::Form::ArchFlag;
  }

  /// A tree that builds as it is stays as it is.
  std::optional<Finding> port(bool isCurrent) {
    llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> rejected;
    const Arch *newest = &archs.front();
    for (const Arch &arch : archs) {
      if (arch.isRejected())
        rejected.insert("sm_" + std::to_string(arch.number));
      newest = arch.number >= newest->number ? &arch : newest;
    }
    bool needsHopper = baseline.cuda >= CudaForHopper && newest->number < Hopper &&
                       llvm::none_of(archs, std::mem_fn(&Arch::runsOnHopper));
    if (rejected.empty() && !needsHopper)
      return std::nullopt;

    finding = {.file = file.path, .range = archs.front().words.back().range};
    if (rejected.empty() && isCurrent)
      return finding.hazard("these architectures leave Hopper without code; add sm_90, or PTX");
    std::string problem = rejected.empty() ? "these architectures leave Hopper without code"
                                           : "CUDA " + std::to_string(baseline.cuda / 100) +
                                                 " rejects " + llvm::join(rejected, ", ");
    if (llvm::any_of(archs, [](const Arch &arch) { return arch.words.back().range.empty(); }) ||
        (needsHopper && !reachHopper(*newest)))
      return finding.manual(problem + "; build for sm_" + std::to_string(newest->oldest) +
                            " or later, and for sm_90 or with PTX");
    dropRejected(needsHopper ? newest : nullptr);
    return finding.review(problem + "; " + (needsHopper ? outcome : "the others remain"));
  }

private:
  /// Changes the newest architecture, and adds one after it, so that Hopper has code to run.
  bool reachHopper(const Arch &arch) {
    bool takesPtx = arch.list->role != Role::Architectures;
    bool grows = arch.isRepeatable() && areAdjacent(file, arch.words);
    if (!grows && !takesPtx && !arch.isRejected())
      return false;
    unsigned number = grows || takesPtx ? std::max(arch.number, arch.oldest) : Hopper;
    if (!grows && !arch.isRejected() && arch.form == Arch::Form::Gencode)
      finding.replace(arch.value(),
                      llvm::formatv("arch=compute_{0},code=[sm_{0},compute_{0}]", number));
    else if (!grows && !arch.isRejected() && arch.form == Arch::Form::ArchFlag)
      return false;
    else if (!grows || arch.isRejected())
      finding.replace(arch.value(), arch.respelled(number, /*ptx=*/true));
    outcome = "the build is now for sm_" + std::to_string(number);
    if (!grows) {
      outcome += takesPtx ? ", with PTX for later GPUs" : " alone";
      return true;
    }

    Range item = itemsOf(arch.words), value = arch.value();
    bool isTorch = arch.list->role == Role::TorchArchitectures;
    finding.insert(item.end, separatorOf(arch) + file.slice({item.begin, value.begin}) +
                                 arch.respelled(Hopper, isTorch) +
                                 file.slice({value.end, item.end}));
    outcome = arch.isRejected() ? outcome + (takesPtx ? ", with PTX," : "") + " and sm_90"
                                : "sm_90 is added";
    return true;
  }

  /// A string keeps the separator that it has.
  std::string separatorOf(const Arch &arch) const {
    ArrayRef<Word> words = arch.list->words;
    for (auto [left, right] : llvm::zip(words, words.drop_front()))
      if (StringRef gap = file.slice({left.item.end, right.item.begin});
          gap.size() == 1 && !arch.list->separator.starts_with(",") &&
          StringRef(" ;,").contains(gap))
        return gap.str();
    return arch.list->separator;
  }

  /// A rejected architecture that its list cannot do without becomes the oldest that CUDA takes.
  void dropRejected(const Arch *spared) {
    for (ArrayRef<Arch> rest = archs; !rest.empty();) {
      const WordList *list = rest.front().list;
      ArrayRef<Arch> same = rest.take_while([&](const Arch &arch) { return arch.list == list; });
      rest = rest.drop_front(same.size());
      // A tuple of one needs a comma of its own.
      bool isTuple = !list->mayBeEmpty && list->separator.starts_with(",");
      size_t spare = list->words.size() - (list->mayBeEmpty ? 0 : 1) -
                     (isTuple && (!spared || spared->list != list));
      std::vector<Range> runs;
      for (const Arch &arch : same) {
        if (!arch.isRejected() || &arch == spared)
          continue;
        if (arch.isRepeatable() && arch.words.size() <= spare && areAdjacent(file, arch.words)) {
          runs.push_back(itemsOf(arch.words));
          spare -= arch.words.size();
        } else {
          finding.replace(arch.value(), arch.respelled(arch.oldest, /*ptx=*/true));
        }
      }
      // These may be removed too, and not raised.
      std::vector<Range> pins;
      for (const Pin &pin : pinsIn(*list))
        if (pin.version < standardFor(baseline) && pin.isPlain && file.language == Language::Python)
          pins.push_back(itemsOf(pin.words));
      removeItems(finding, file, runs, pins);
    }
  }

  const SourceFile &file;
  std::vector<Arch> archs;
  Baseline baseline;
  Finding finding;
  std::string outcome;
};

bool usesTorchOrTh(const Tree &tree, const SourceFile &file) {
  return llvm::any_of(file.includes, [&](const Include &include) {
    return !tree.resolve(include) &&
           (isTorchHeader(include.header) || isLegacyHeader(include.header));
  });
}

void propose(RuleContext &context) {
  const Tree &tree = context.tree();
  if (tree.holdsThc())
    return;
  const bool buildsAsItIs = isCurrent(context);
  const std::vector<Script> scripts = scriptsOf(context);
  for (const Script &script : scripts) {
    std::map<unsigned, std::vector<Arch>> groups;
    for (const WordList &list : script.lists)
      for (size_t i = 0; i < list.words.size() && list.role != Role::Standard; ++i)
        if (std::optional<Arch> arch = archAt(list, i, context.baseline()))
          groups[list.group].push_back(*arch);
    if (groups.empty())
      continue;
    StringRef folder = folderOf(tree, script);
    const bool isModule =
        servesModule(script, scripts) || llvm::any_of(script.targets, [](const Target &target) {
          return target.kind == Target::Kind::PlainExtension;
        });
    if (!(isModule && python::usesPyTorch(tree)) &&
        llvm::none_of(script.targets, std::mem_fn(&Target::isBuiltByTorch)) &&
        llvm::none_of(tree.files(), [&](const SourceFile &file) {
          return isUnder(file.path, folder) && usesTorchOrTh(tree, file);
        }))
      continue;
    for (auto &[number, archs] : groups)
      if (std::optional<Finding> finding =
              Group(tree.file(script.path), archs, context.baseline()).port(buildsAsItIs)) {
        for (const Arch &arch : archs)
          editEchoes(context, *finding, arch.words);
        context.report(std::move(*finding));
      }
  }
}

} // namespace

std::vector<Range> rejectedArchitectures(const WordList &list, Baseline baseline) {
  std::vector<Range> items;
  for (size_t i = 0; i < list.words.size(); ++i)
    if (std::optional<Arch> arch = archAt(list, i, baseline); arch && arch->isRejected())
      items.push_back(itemsOf(arch->words));
  return items;
}

static Rule architecturesRule() {
  return {.name = "build/gpu-architectures",
          .phase = Phase::Build,
          .summary = "Drops the GPU architectures that CUDA 13 rejects, and gives Hopper code.",
          .why =
              "nvcc 13 stops at anything before sm_75. A list with neither sm_90 nor PTX builds, "
              "and then every launch on Hopper fails. PyTorch adds no architecture of its own "
              "to a build that names one.",
          .before = "'-gencode=arch=compute_61,code=sm_61', '-gencode=arch=compute_80,code=sm_80'",
          .after = "'-gencode=arch=compute_80,code=sm_80', '-gencode=arch=compute_90,code=sm_90'",
          .limits = "The build no longer serves GPUs before Turing. Under --min-torch, those that "
                    "the installed CUDA takes are kept. Architectures that come from "
                    "the environment, the GPU at hand or a CMake function are left to them.",
          .propose = propose};
}

static const Registration Rules{architecturesRule};

} // namespace thcm::build
