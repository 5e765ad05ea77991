// Texture references, which CUDA 12 removed.
#include "matchers/core/Rule.h"

#include "llvm/ADT/StringMap.h"

namespace thcm::cuda {
namespace {

/// A function that took a reference: which argument that was, and its counterpart.
struct Binder {
  size_t argument;
  StringRef now;
};

const llvm::StringMap<Binder> Binders = {{"cudaBindTexture", {1, "bind_texture"}},
                                         {"cudaBindTexture2D", {1, "bind_texture_2d"}},
                                         {"cudaBindTextureToArray", {0, "bind_texture_to_array"}},
                                         {"cudaUnbindTexture", {0, "unbind_texture"}}};

constexpr StringRef Fetches[] = {"tex1Dfetch", "tex1D",        "tex2D",        "tex3D",
                                 "texCubemap", "tex1DLayered", "tex2DLayered", "texCubemapLayered"};

/// `texture<T, dimensions, mode> a, b;`
struct Declaration {
  Mention type;
  size_t closingAngle, semicolon;
  std::vector<Range> arguments;
  std::vector<StringRef> names;
};

std::optional<Declaration> declarationAt(const Mention &type) {
  const SourceFile &file = *type.file;
  if (!file.is(type.last + 1, tok::less) || isAccessed(file, type.first) ||
      file.is(type.first - 1, tok::coloncolon))
    return std::nullopt;
  Declaration found{type, type.last + 1};
  do {
    const size_t first = ++found.closingAngle;
    while (file.is(found.closingAngle, tok::raw_identifier) ||
           file.is(found.closingAngle, tok::numeric_constant))
      ++found.closingAngle;
    if (found.closingAngle == first)
      return std::nullopt;
    found.arguments.push_back(file.span(first, found.closingAngle - 1));
  } while (file.is(found.closingAngle, tok::comma));
  if (!file.is(found.closingAngle, tok::greater))
    return std::nullopt;
  found.semicolon = found.closingAngle;
  do {
    found.names.push_back(file.spelling(found.semicolon + 1));
    found.semicolon += 2;
  } while (file.is(found.semicolon, tok::comma));
  const bool isPlain = file.is(found.semicolon, tok::semi) &&
                       file.spelling(type.first - 1) != "typedef" &&
                       file.spelling(type.first - 1) != "extern";
  return isPlain ? std::optional(found) : std::nullopt;
}

class Porter {
public:
  explicit Porter(RuleContext &context) : context(context) {}

  void run() {
    const std::vector<Mention> mentions = context.mentions();
    for (const Mention &name : mentions)
      if (name.name == "texture")
        if (std::optional<Declaration> found = declarationAt(name))
          declarations.push_back(std::move(*found));
    for (const Declaration &declaration : declarations)
      declare(declaration);
    for (const Mention &name : mentions) {
      const std::optional<Call> call = callOf(name);
      auto binder = Binders.find(name.name);
      if (binder == Binders.end())
        context.dismiss(*name.file, name.range());
      if (call && binder != Binders.end())
        bind(name, *call, binder->second);
      else if (call && name.name != "texture" && call->templateArgs.empty())
        fetch(name, *call);
    }
  }

private:
  Finding findingAt(const Mention &name, const Declaration &declaration) const {
    Finding finding = name.finding();
    finding.group = Group{declaration.type.where()};
    finding.isNeededToRun = true;
    return finding;
  }

  const Declaration *declarationOf(const Call &call, size_t argument) const {
    if (argument >= call.args.size())
      return nullptr;
    const StringRef name = call.arg(argument).ltrim("& ");
    const auto companions = context.tree().companions(*call.file);
    auto found = llvm::find_if(declarations, [&](const Declaration &one) {
      return llvm::is_contained(one.names, name) && companions.contains(one.type.file);
    });
    return found == declarations.end() ? nullptr : &*found;
  }

  void declare(const Declaration &declaration) {
    const SourceFile &file = *declaration.type.file;
    const size_t first =
        declaration.type.first - (file.spelling(declaration.type.first - 1) == "static");
    Finding finding = findingAt(declaration.type, declaration);
    std::string objects;
    for (auto [index, name] : llvm::enumerate(declaration.names)) {
      objects += ((index ? ", " : "") + name + "_object").str();
      finding.insert(file.tokens[declaration.closingAngle + 1 + 2 * index].end,
                     "(" + name + "_object)");
    }
    finding.replace(file.span(first, declaration.type.last),
                    "static __constant__ cudaTextureObject_t " + objects + ";" +
                        lineBreak(file, file.tokens[first].begin) + "static aten_compat::Texture");
    finding.need("aten_compat/texture.h");
    context.report(finding.review("now a texture object; to bind it, or to unbind it, waits for "
                                  "the device"));
  }

  void bind(const Mention &name, const Call &call, const Binder &binder) {
    const Declaration *declaration = declarationOf(call, binder.argument);
    if (!declaration)
      return context.report(name.finding().manual(
          "this texture reference is not declared as a plain global; create a texture object with "
          "cudaCreateTextureObject, and pass it to the kernels"));
    Finding finding = findingAt(name, *declaration);
    finding.replace(name.range(), "aten_compat::" + binder.now);
    if (const Range reference = call.args[binder.argument]; call.file->text[reference.begin] == '&')
      finding.remove({reference.begin, reference.begin + 1});
    context.report(finding.review("now acts on a texture object, and waits for the device"));
  }

  void fetch(const Mention &name, const Call &call) {
    const Declaration *declaration = declarationOf(call, 0);
    if (!declaration)
      return;
    const SourceFile &file = *declaration->type.file;
    const ArrayRef<Range> arguments = declaration->arguments;
    const bool isAsStored =
        arguments.size() < 3 || file.slice(arguments[2]) == "cudaReadModeElementType";
    Finding finding = findingAt(name, *declaration);
    finding.insert(name.range().end,
                   "<" +
                       (isAsStored ? file.slice(arguments[0]).str()
                                   : ("decltype(" + call.arg(0) + ")::Fetched").str()) +
                       ">");
    finding.insert(call.args[0].end, "_object");
    context.report(finding.review("now reads through a texture object"));
  }

  RuleContext &context;
  std::vector<Declaration> declarations;
};

} // namespace

static Rule textureRule() {
  return {.name = "cuda/texture",
          .summary = "Ports texture references to texture objects.",
          .why = "CUDA 12 removed them. The object lives in constant memory, so kernels keep their "
                 "parameters, and the host keeps a variable with the reference's settings.",
          .before = "texture<float, 1> source;\n...\nreturn tex1Dfetch(source, i);",
          .after = "static __constant__ cudaTextureObject_t source_object;\n"
                   "static aten_compat::Texture<float, 1> source(source_object);\n...\n"
                   "return tex1Dfetch<float>(source_object, i);",
          .limits = "A launch used to keep the binding that it was made under. Now binding and "
                    "unbinding wait for the device; pass the object to the kernel to avoid that. "
                    "A reference that is a parameter, `extern` or behind a typedef is reported, "
                    "and so is a surface reference.",
          .handles =
              [](StringRef name) {
                return name == "texture" || Binders.contains(name) ||
                       llvm::is_contained(Fetches, name);
              },
          .propose = [](RuleContext &context) { Porter(context).run(); }};
}

static const Registration Rules{textureRule};

} // namespace thcm::cuda
