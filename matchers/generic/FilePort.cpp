#include "matchers/generic/FilePort.h"

#include "matchers/core/Edits.h"
#include "matchers/core/Place.h"
#include "matchers/generic/Branches.h"
#include "matchers/generic/Entry.h"

namespace thcm::generic {
namespace {

unsigned startOf(const Edit &edit) { return edit.range.begin; }

class FilePorter {
public:
  FilePorter(RuleContext &context, const Program &program, const Part &part, ArrayRef<Edit> earlier)
      : context(context), program(program), part(part), file(*part.generic->file),
        earlier(inOrder(earlier.vec())) {}

  void run() {
    std::vector<Range> extents;
    extents.reserve(part.declarations.size());
    for (const auto &[declaration, entity] : part.declarations)
      extents.push_back(file.span(declaration.first, declaration.last));
    portBranches(context, file, extents);
    for (const auto &[declaration, entity] : part.declarations)
      context.report(port(declaration, *entity));
    for (const Directive &line : file.directives)
      if (line.name == "define" && !context.isEdited(file.at(line.first)) &&
          llvm::none_of(extents, [&](Range extent) { return extent.contains(file.span(line)); }))
        portMacro(line);
    if (const std::optional<Group> &preamble = part.generic->preamble) {
      Finding finding = preamble->finding();
      finding.group = TreeWide;
      removeLines(context, finding, preamble->linesAround(preamble->branches.back()));
      context.report(finding.exact("removed; the file is included once"));
    }
  }

private:
  bool isEdited(size_t token) const { return context.isEdited(file.at(token)); }

  /// The text of `range` once the earlier rules' edits and `finding`'s are made.
  std::string textOf(Range range, const Finding &finding) const {
    std::vector<Edit> edits;
    ArrayRef<Edit> near(
        std::to_address(std::ranges::lower_bound(earlier, range.begin, {}, startOf)),
        std::to_address(std::ranges::upper_bound(earlier, range.end, {}, startOf)));
    for (const Edit &edit : llvm::concat<const Edit>(near, finding.edits))
      if (range.contains(edit.range) && edit.range.end > range.begin &&
          edit.range.begin < range.end)
        edits.push_back(edit);
    return editedText(file.text, range, inOrder(std::move(edits)));
  }

  void portMacro(const Directive &line) {
    Finding finding{
        .file = file.path, .range = file.span(line.first, line.first), .group = TreeWide};
    portCode(finding, line.first, line.last, nullptr);
    if (!finding.edits.empty())
      context.report(finding.exact("now names the templates"));
  }

  /// Names the templates in tokens [first, last], and says which dependent names are what.
  void portCode(Finding &finding, size_t first, size_t last, const Declaration *around) const {
    auto from = [&](size_t token) {
      return llvm::partition_point(part.uses,
                                   [&](const Use &use) { return use.name.first < token; });
    };
    for (const auto &[name, entity] : llvm::make_range(from(first), from(last + 1))) {
      if (name.last > last || isEdited(name.first) ||
          (around && around->isTypedef() && name.first == around->first + 2))
        continue;
      if (name.isPasted())
        finding.replace(file.span(name.first, name.last), entity->name);
      bool isOwnClass = entity->declaration == around && around->isType();
      if (!isOwnClass &&
          (entity->isVisibleFrom(*part.generic, name.first) || Entry(*entity).exportsTemplate()))
        addArgument(finding, file, name.last, "real");
    }
    for (size_t i = first + 1; i < last; ++i) {
      if (!file.is(i, tok::raw_identifier) || isEdited(i))
        continue;
      if (isAccessed(file, i) && file.is(i + 1, tok::less) && callOf({&file, i, i}))
        finding.insert(file.tokens[i].begin, "template ");
      if (size_t start = qualifierStart(file, i);
          namesDependentType(i) && file.spelling(start - 1) != "typename")
        finding.insert(file.tokens[start].begin, "typename ");
    }
  }

  /// Whether `token` starts a declaration such as `vector<real>::iterator it`.
  bool namesDependentType(size_t token) const {
    size_t i = token + 1;
    bool isDependent = false;
    int depth = 0;
    for (; file.is(i, tok::less) || (depth > 0 && i < file.tokens.size()); ++i) {
      depth += angleStep(file.tokens[i].kind);
      isDependent |= isElementType(file.spelling(i));
      if (file.is(i, tok::semi))
        return false;
    }
    // Below 0, a `>>` has closed an outer list too, and the `::` is that list's.
    return isDependent && depth == 0 && file.is(i, tok::coloncolon) &&
           file.is(i + 2, tok::raw_identifier);
  }

  /// A template has no C linkage. Returns the first token that stays.
  size_t dropLinkage(Finding &finding, const Declaration &declaration) const {
    size_t token = declaration.first;
    while (llvm::is_contained({"TH_API", "THC_API", "TH_EXTERNC", "THC_EXTERNC", "extern", "\"C\""},
                              file.spelling(token)) &&
           declaration.kind == Declaration::Function) {
      if (!isEdited(token))
        finding.remove({file.tokens[token].begin, file.tokens[token + 1].begin});
      ++token;
    }
    return token;
  }

  void retypeHead(Finding &finding, const Declaration &declaration, StringRef real,
                  StringRef accreal) const {
    for (size_t i = declaration.first; i < declaration.brace().value_or(declaration.last); ++i)
      if (StringRef word = file.spelling(i); isElementType(word) && word != real && !isEdited(i)) {
        finding.replace(file.tokens[i], word == "accreal" ? accreal : real);
        if (word == "accreal" && real == "real")
          finding.need("ATen/AccumulateType.h");
      }
  }

  void makeTemplate(Finding &finding, const Declaration &declaration, const Entry &entry) const {
    unsigned start = file.tokens[declaration.first].begin;
    if (declaration.templateOpen())
      finding.insert(file.tokens[*declaration.templateOpen()].end, "typename real, ");
    else
      finding.insert(start, "template <typename real>" + lineBreak(file, start));
    retypeHead(finding, declaration, "real", entry.accumulator("real"));
    if (!declaration.brace())
      return;
    const Token &brace = file.tokens[*declaration.brace()], &next = (&brace)[1];
    bool isOneLine = file.lineAt(brace.begin).contains(next.begin);
    std::string gap = isOneLine ? " " : "\n" + file.indentAt(next.begin).str();
    if (program.uses(file, *declaration.brace(), declaration.last, "scalar_t"))
      finding.insert(brace.end, gap + "using scalar_t = real;");
    if (usesAccumulator(declaration, finding)) {
      finding.insert(brace.end, gap + "using accreal = " + entry.accumulator("real") + ";");
      finding.need("ATen/AccumulateType.h");
    }
  }

  /// Another rule may have put `accreal` in the body, or have taken its last use away.
  bool usesAccumulator(const Declaration &declaration, const Finding &finding) const {
    SourceFile body("", textOf(file.span(*declaration.brace(), declaration.last), finding),
                    Language::Header);
    return program.uses(body, 0, body.tokens.size(), "accreal");
  }

  void rename(Finding &finding, const Declaration &declaration, const Entity &entity) const {
    const Name &name = declaration.pasted;
    if (!declaration.isTypedef()) {
      if (name.isPasted())
        finding.replace(file.span(name.first, name.last), entity.name);
      return;
    }
    size_t keyword = declaration.first + 1;
    finding.replace(file.span(declaration.first, *declaration.brace() - 1),
                    file.spelling(keyword) + " " + entity.name);
    finding.remove({file.tokens[name.first - 1].end, file.tokens[name.last].end});
  }

  /// What stands after a function's template, so that code outside the generic files can call it.
  void addEntries(Finding &finding, const Entity &entity, const Entry &entry,
                  const Signature &signature) const {
    const Declaration &function = *entity.declaration;
    std::string text, instantiations, forwarders;
    if (entry.isDispatched() && !function.dtypes().empty())
      text += "\n\n" + entry.dispatch(signature, finding);
    for (const Dtype *dtype : function.dtypes()) {
      if (entry.exportsTemplate() && (entity.hasPrototype || entity.isCalledFromAfar))
        instantiations.append("\n").append(entry.instantiation(signature, *dtype));
      if (entity.spelledPrototype(dtype))
        forwarders.append("\n\n").append(entry.forwarder(signature, *dtype));
    }
    if (!instantiations.empty())
      text += "\n" + instantiations;
    finding.insert(file.tokens[function.last].end, text + forwarders);
    if (StringRef(text).contains("acc_type"))
      finding.need("ATen/AccumulateType.h");

    const Spelling *spelled = entity.spelledPrototype();
    if (spelled && entity.isCalledFromAfar && !entity.hasPrototype) {
      const SourceFile &header = *spelled->file;
      unsigned start = header.tokens[spelled->start].begin;
      finding.edits.push_back(
          {header.path, {start, start}, entry.prototype(signature) + lineBreak(header, start)});
      if (StringRef(finding.edits.back().text).contains("acc_type"))
        finding.needs.push_back({{header.path, start}, "ATen/AccumulateType.h"});
    }
  }

  Finding port(const Declaration &declaration, const Entity &entity) const {
    Finding finding{.file = file.path,
                    .range = file.span(declaration.pasted.first, declaration.pasted.last),
                    .group = TreeWide};
    Entry entry(entity);
    portCode(finding, declaration.first, declaration.last, &declaration);
    size_t result = dropLinkage(finding, declaration);
    Signature signature;
    if (declaration.isExported())
      signature = {
          textOf({file.tokens[result].begin, file.tokens[declaration.pasted.first].begin}, finding),
          textOf(file.span(*declaration.parameters,
                           closing(file, *declaration.parameters).value_or(declaration.last)),
                 finding)};
    rename(finding, declaration, entity);
    if (declaration.isPrototype() && !entry.exportsTemplate()) {
      retypeHead(finding, declaration, entry.scalarType(), entry.scalarType());
      return exactIfParsed(finding, declaration,
                           "now declares " + entity.name + ", which dispatches on the dtype");
    }
    makeTemplate(finding, declaration, entry);
    if (declaration.isPrototype() || !declaration.isExported())
      return exactIfParsed(finding, declaration, "now the template " + entity.name);
    addEntries(finding, entity, entry, signature);
    return judge(finding, entity, entry);
  }

  static Finding judge(Finding &finding, const Entity &entity, const Entry &entry) {
    std::string what = "now the template " + entity.name;
    Dtypes dtypes = entity.declaration->dtypes();
    if (dtypes.empty())
      return finding.review(what + "; nothing includes it for any dtype, so it has no dispatch");
    if (entry.isDispatched())
      what += ", dispatched over " + typeList(dtypes);
    for (const Spelling &spelling : entity.spellings)
      if (spelling.role == Spelling::Definition)
        return finding.review(what + "; it does not lead to the " + spelling.dtype->type +
                              " version at " +
                              placeOf(*spelling.file, spelling.file->tokens[spelling.token].begin));
    return exactIfParsed(finding, *entity.declaration, what);
  }

  RuleContext &context;
  const Program &program;
  const Part &part;
  const SourceFile &file;
  /// In the order of their starts.
  std::vector<Edit> earlier;
};

} // namespace

void portFile(RuleContext &context, const Program &program, const Part &part,
              ArrayRef<Edit> earlier) {
  FilePorter(context, program, part, earlier).run();
}

void addArgument(Finding &finding, const SourceFile &file, size_t last, StringRef argument) {
  if (file.is(last + 1, tok::less))
    finding.insert(file.tokens[last + 1].end,
                   argument + (file.is(last + 2, tok::greater) ? "" : ", "));
  else
    finding.insert(file.tokens[last].end, "<" + argument + ">");
}

} // namespace thcm::generic
