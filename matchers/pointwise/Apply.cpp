#include "matchers/core/Calls.h"
#include "matchers/core/Declarations.h"
#include "matchers/core/Rule.h"
#include "matchers/pointwise/ApplyFacts.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm::pointwise {
namespace {

/// An apply call, read from its tokens.
struct Site {
  Call call;
  ApplyForm form;
  /// The operands that THC stages when they overlap themselves: its `ReadWrite` ones.
  std::vector<bool> staged;

  size_t firstTensor() const { return form.isAten ? 0 : 1; }
  size_t functor() const { return firstTensor() + form.operands; }
};

/// Fails unless the arguments are the tensors, the functor, and constant TensorArgTypes.
std::optional<Site> readSite(const Call &call, ApplyForm form) {
  Site site{call, form, std::vector<bool>(form.operands)};
  site.staged[0] = true;
  size_t flags = site.functor() + 1;
  if (call.args.size() < flags || call.args.size() > flags + form.operands ||
      call.file->slice(call.range()).contains("__VA_ARGS__"))
    return std::nullopt;
  for (size_t i = flags; i < call.args.size(); ++i) {
    site.staged[i - flags] = call.arg(i).ends_with("ReadWrite");
    if (!site.staged[i - flags] && !call.arg(i).ends_with("ReadOnly"))
      return std::nullopt;
  }
  return site;
}

StringRef markFor(const Site &site, const FunctorAccess &access, size_t index) {
  // With real addresses a mark only says whether the operand is staged, and that must stay as it
  // was.
  if (!access.needsAddresses.empty())
    return site.staged[index] ? "inout" : "in";
  return markOf(access.operands[index]);
}

/// How wide a part of a line will be after the finding's edits.
size_t editedWidth(const Finding &finding, const SourceFile &file, Range part) {
  size_t width = file.slice(part).rtrim(" \t\r\n\\").size();
  for (const Edit &edit : finding.edits)
    if (part.contains(edit.range))
      width += edit.text.size() - (edit.range.end - edit.range.begin);
  return width;
}

/// Where a line has grown too long, the operands start a new one, and so does the functor.
void breakLongLines(Finding &finding, const Site &site) {
  const SourceFile &file = *site.call.file;
  std::vector<Edit> breaks;
  for (size_t index = 1; index <= site.functor(); ++index) {
    Range arg = site.call.args[index], line = file.lineAt(arg.begin);
    Range gap{file.tokens[file.tokenAt(arg.begin) - 1].end, arg.begin};
    if (!file.slice(gap).trim(" \t").empty())
      continue;
    StringRef extra = line.contains(site.call.callee.begin) ? "    " : "";
    bool isBroken = !breaks.empty() && line.contains(breaks.back().range);
    bool startsGroup = index == site.firstTensor() || index == site.functor();
    Range part{isBroken ? breaks.back().range.end : line.begin,
               startsGroup ? line.end : std::min(arg.end + 1, line.end)};
    size_t indent = isBroken ? file.indentAt(arg.begin).size() + extra.size() : 0;
    if (indent + editedWidth(finding, file, part) > LineLimit)
      breaks.push_back({file.path, gap, lineBreak(file, arg.begin) + extra.str()});
  }
  llvm::append_range(finding.edits, breaks);
}

/// The element type to write for an operand that becomes an at::Tensor. Only a generic file's dtype
/// differs between the instantiations of a call.
StringRef elementOnAten(const Site &site, const ApplyFact &fact, size_t index) {
  static const llvm::StringMap<StringRef> Types = {{"unsigned char", "uint8_t"},
                                                   {"char", "int8_t"},
                                                   {"long", "int64_t"},
                                                   {"__half", "at::Half"}};
  if (index >= fact.elements.size())
    return site.call.file->isGeneric() ? "real" : "float";
  StringRef element = fact.elements[index];
  return element.empty() ? "real" : Types.contains(element) ? Types.lookup(element) : element;
}

void rewrite(const RuleContext &context, Finding &finding, const Site &site,
             const ApplyFact &fact) {
  const Call &call = site.call;
  bool isOnAten = site.form.isAten || context.makes(Change::Tensors, *call.file);
  if (isOnAten && !site.form.isAten)
    finding.group = TreeWide;
  finding.replace(call.callee, fact.access.needsAddresses.empty() ? "tensoriter::apply"
                                                                  : "tensoriter::apply_by_address");
  if (site.form.isAten)
    finding.insert(call.args[0].begin, "at::cuda::getCurrentCUDAStream(), ");
  else if (isOnAten || context.makes(Change::Streams, *call.file))
    finding.replace(call.args[0], "at::cuda::getCurrentCUDAStream()");
  else
    finding.wrap(call.args[0], "THCState_getCurrentStream(", ")");
  if (isOnAten || context.makes(Change::Streams, *call.file))
    finding.need("ATen/cuda/CUDAContext.h");

  for (size_t i = 0; i < site.form.operands; ++i) {
    std::string type;
    if (fact.namesElements)
      type = ("<" + call.file->slice(call.templateArgs[i]) + ">").str();
    else if (isOnAten)
      type = ("<" + elementOnAten(site, fact, i) + ">").str();
    finding.wrap(call.args[site.firstTensor() + i],
                 "tensoriter::" + markFor(site, fact.access, i) + type + "(", ")");
  }
  if (site.form.isAten)
    finding.wrap(call.args[site.functor()], "tensoriter::by_reference(", ")");
  if (call.args.size() > site.functor() + 1)
    finding.remove(call.argsWithSeparators(site.functor() + 1, call.args.size()));
  breakLongLines(finding, site);
  finding.need(isOnAten ? "tensoriter/aten.cuh" : "tensoriter/thc.cuh");
}

/// A call that nothing compiles has no functor to read. Real addresses suit any functor.
ApplyFact assumeAnything(const Site &site) {
  ArrayRef<Range> types = site.call.templateArgs;
  return {.writtenArgs = site.call.args.size(),
          .namesElements = !types.empty() && !site.call.file->slice(types[0]).ends_with("Tensor"),
          .step = site.form.isAten && types.size() > site.form.operands ? 2 : 1,
          .access = {.needsAddresses = "no configuration of the tree instantiates this call"}};
}

Finding port(const RuleContext &context, const Mention &name, const Call &call) {
  Finding finding = name.finding();
  std::optional<Site> site = readSite(call, *applyForm(name.name));
  std::vector<ApplyFact> instances = context.facts().at<ApplyFact>(call.key());
  if (auto error = errorAround(context.facts(), name.where()); error && instances.empty())
    return finding.manual("this call does not compile (" + *error + "); mend that and run again");
  if (!site || llvm::any_of(instances, [&](auto &i) { return i.writtenArgs != call.args.size(); }))
    return finding.manual("the arguments are not written out as tensors, a functor and constant "
                          "ReadWrite or ReadOnly flags; write them so, or call tensoriter::apply");

  ApplyFact fact = instances.empty() ? assumeAnything(*site)
                                     : join(context.facts(), instances, site->form.operands);
  const FunctorAccess &access = fact.access;
  if (fact.step != 1)
    return finding.manual("the functor takes several elements at once; give it one of each "
                          "operand and call tensoriter::apply, which vectorises by itself");
  if (fact.namesElements && call.templateArgs.size() < site->form.operands)
    return finding.manual("a macro hides the element types; write one for each operand");
  if (!access.launchDependence.empty())
    return finding.manual("the functor uses " + access.launchDependence +
                          ", so its result depends on how THC laid out threads; write a kernel");

  rewrite(context, finding, *site, fact);
  if (!context.parsed())
    return finding.review("becomes tensoriter::apply; a full scan says how");
  if (instances.empty())
    return finding.review("now tensoriter::apply_by_address, unchecked: " + access.needsAddresses);
  if (!access.needsAddresses.empty())
    return finding.exact("now tensoriter::apply_by_address; the functor needs real addresses, as " +
                         access.needsAddresses);

  llvm::SmallVector<std::string> marks;
  for (size_t i = 0; i < site->form.operands; ++i) {
    StringRef mark = markFor(*site, access, i), tensor = call.arg(site->firstTensor() + i);
    if (mark == "maybe_out" && !site->staged[i])
      return finding.review("now tensoriter::apply; if " + tensor +
                            " overlaps itself, an element that the functor skips can overwrite "
                            "one that it set");
    marks.push_back(mark.str());
  }
  return finding.exact("now tensoriter::apply on (" + llvm::join(marks, ", ") + ")");
}

/// `using at::cuda::CUDA_tensor_apply3;` goes when the calls that it served have gone.
Finding dropUsing(const RuleContext &context, const Mention &name, size_t keyword) {
  Finding finding = name.finding();
  for (const SourceFile *file : context.tree().companions(*name.file))
    for (const Mention &other : context.unported(*file))
      if (other.name == name.name && callOf(other))
        return finding.manual("a call that is not ported still needs this declaration");
  finding.remove(withOwnLines(*name.file, name.file->span(keyword, name.last + 1)));
  return finding.exact("removed; nothing calls it any more");
}

void propose(RuleContext &context) {
  std::set<Location> accounted;
  std::vector<Mention> others;
  // A tree may hold THC's or ATen's own definition, whose forms call each other.
  std::pair<const SourceFile *, Range> definition;
  for (const Mention &name : context.mentions()) {
    std::optional<Call> call = callOf(name);
    if (call)
      accounted.insert(call->key());
    if (std::optional<Declared> declared = context.declarations().functionAt(name)) {
      definition = {name.file, name.file->span(name.first, declared->last)};
      context.dismiss(*name.file, definition.second);
    } else if (name.file == definition.first && definition.second.contains(name.range())) {
      continue;
    } else if (call) {
      context.report(port(context, name, *call));
    } else {
      others.push_back(name);
    }
  }
  for (const Mention &name : others) {
    size_t keyword = qualifierStart(*name.file, name.first) - 1;
    if (name.file->spelling(keyword) == "using" && name.file->is(name.last + 1, tok::semi))
      context.report(dropUsing(context, name, keyword));
  }
  reportHiddenCalls(context, isApplyName, accounted, "spell the call out, and run again");
}

} // namespace

static Rule applyRule() {
  return {
      .name = "pointwise/apply",
      .makes = Change::Applies,
      .summary = "Ports THC_pointwiseApplyN, THCudaTensor_pointwiseApplyN and CUDA_tensor_applyN "
                 "to tensoriter::apply.",
      .why =
          "The runtime keeps THC's semantics: operands pair by element count, nothing is "
          "resized, and unequal counts give false. Each operand is marked with what the chosen "
          "overload does to it (in, out, inout or maybe_out), so that the runtime can move whole "
          "vectors through registers. A functor that computes with its pointers, writes other "
          "memory, or uses one operand after writing another gets real addresses, through "
          "tensoriter::apply_by_address.",
      .before = "THC_pointwiseApply2(state, output, input, Relu<real>());",
      .after = "tensoriter::apply(THCState_getCurrentStream(state),\n"
               "    tensoriter::out(output), tensoriter::in(input),\n"
               "    Relu<real>());",
      .limits = "The marks describe the functor as it is when ported: change them if you change "
                "what it reads or writes. A functor that uses threadIdx or takes several elements "
                "at once, and a call whose name or arguments a macro builds, are left to you.",
      .scope = Scope::Everywhere,
      .handles = isApplyName,
      .takesOwnNames = true,
      .observe = observeApplyCalls,
      .propose = propose,
  };
}

static const Registration Rules{applyRule};

} // namespace thcm::pointwise
