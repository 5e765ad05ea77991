#include "matchers/cwrap/Body.h"

#include "matchers/api/Table.h"
#include "matchers/core/Expression.h"
#include "matchers/cwrap/Excerpt.h"
#include "matchers/cwrap/Kernels.h"
#include "matchers/pointwise/ApplyFacts.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm::cwrap {
namespace {

std::vector<const api::Row *> rowsFor(StringRef name) {
  return api::table().rowsFor(name, api::Target::Fork);
}

class Rewriter {
public:
  Rewriter(const Framework &framework, const Operator &op, const Definition &function,
           const Dtype &dtype)
      : framework(framework), op(op), function(function), dtype(dtype) {}

  llvm::Expected<Body> run() {
    writeSignature();
    const SourceFile &source = *function.code;
    size_t brace = function.body;
    Range inside{source.tokens[brace].end,
                 source.tokens[closing(source, brace).value_or(function.last)].begin};
    code = lexed(textFor(source, inside, dtype));
    if (op.name == "equal" && function.mentions(pointwise::isApplyName))
      writeEqual();
    else
      body.statements = rewrite({0, static_cast<unsigned>(code->text.size())});
    if (!problem.empty())
      return obstacle(function.name + " " + problem);
    return std::move(body);
  }

private:
  std::string fail(const llvm::Twine &why) {
    if (problem.empty())
      problem = why.str();
    return "";
  }

  /// The fork's age shows in whether it has TORCH_CHECK, which came in May 2019.
  const api::Row *rowFor(StringRef name) const {
    for (const api::Row *row : rowsFor(name))
      if (row->period.contains(framework.has("TORCH_CHECK(") ? 201905 : 201904))
        return row;
    return nullptr;
  }
  static StringRef codeOf(const api::Row &row) { return row.to(api::Target::Fork)->code; }

  void writeSignature() {
    std::vector<std::string> parameters;
    for (const Parameter &parameter : function.parameters) {
      if (parameter.isTensor()) {
        tensors.push_back(parameter.name);
        parameters.push_back("const at::Tensor& " + parameter.name.str());
      } else if (!parameter.isState()) {
        if (parameter.type.contains('*') || parameter.type.contains("TH"))
          fail("takes a " + parameter.type);
        StringRef type = parameter.type == "accreal" ? codeOf(*rowFor("accreal")) : parameter.type;
        parameters.push_back((type + " " + parameter.name).str());
      }
    }
    const SourceFile &source = *function.code;
    StringRef result = source.spelling(function.nameToken - 1);
    if (result != "void" && result != "int" && result != "bool")
      fail("returns a tensor or an element");
    if (source.spelling(function.first) == "template" &&
        !source.is(function.first + 2, tok::greater))
      fail("is a template");
    body.signature = withArguments(result.str() + " " + kernelName(function.name), parameters);
  }

  void writeEqual() {
    bool compares = op.reach.mentions([](StringRef word) { return word == "TensorEQOp"; });
    if (!compares || tensors.size() != 2 || function.mentions("namedinference"))
      fail("is not THC's usual comparison, which is what the runtime's equal does");
    body.statements = "\n  return equal_values<scalar_t>(" + llvm::join(tensors, ", ") + ");\n";
    body.launches = true;
  }

  std::string rewrite(Range range) {
    std::string text;
    unsigned copied = range.begin;
    for (size_t i = code->tokenAt(range.begin); i < code->tokenAt(range.end); ++i) {
      if (code->is(i, tok::lesslessless))
        fail("launches a kernel of its own");
      if (!code->is(i, tok::raw_identifier))
        continue;
      text += code->slice({copied, code->tokens[i].begin});
      text += rewriteWord(i);
      copied = code->tokens[i].end;
    }
    return text + code->slice({copied, range.end}).str();
  }

  /// Leaves `at` on the last token that it replaces.
  std::string rewriteWord(size_t &at) {
    std::string name = nameAt(*code, at);
    // THError's result could be returned. AT_ERROR has none.
    if (name == "return" && code->spelling(at + 1) == "THError")
      return rewriteWord(++at);
    if (name == "at" && code->is(at + 1, tok::coloncolon))
      return rewriteAten(at);
    if (isMember(*code, at))
      return name;
    if (llvm::is_contained(tensors, name))
      return rewriteTensor(at);
    const api::Row *row = rowFor(name);
    if (row && row->params.empty())
      return codeOf(*row).str();

    std::vector<const Definition *> own = op.reach.named(name);
    bool isCallee = llvm::any_of(own, [](auto *one) { return isOnTensors(*one); });
    std::optional<Call> call = callOf(mentionAt(*code, at));
    if (call && (isCallee || row || pointwise::isApplyName(name))) {
      at = call->close;
      if (row)
        return fillIn(*row, *call);
      return isCallee ? rewriteCall(name, *call) : rewriteApply(name, *call);
    }
    if (!own.empty() && !isCallee)
      return name + (needsTemplate(*own.front()) ? "<scalar_t>" : "");
    StringRef word = name;
    if ((word.starts_with("TH") && word != "THCNumerics") || word == "state" || word == "thrust" ||
        (word.starts_with("cuda") && word != "cudaGetLastError"))
      fail("uses " + name);
    return name;
  }

  std::string rewriteTensor(size_t &at) {
    static constexpr StringRef Members[] = {"dim", "size", "sizes", "numel", "is_contiguous"};
    StringRef name = code->spelling(at), next = code->spelling(at + 1),
              other = code->spelling(at + 2);
    at += 2;
    if ((next == "==" || next == "!=") && llvm::is_contained(tensors, other))
      return ((next == "!=" ? "!" : "") + name + ".is_same(" + other + ")").str();
    if (next == "->" && llvm::is_contained(Members, other))
      return (name + "." + other).str();
    at -= 2;
    return fail("uses " + name + " as a pointer");
  }

  /// ATen's checks and name inference take THC's tensors as they are.
  std::string rewriteAten(size_t &at) {
    size_t first = at;
    while (code->is(at + 1, tok::coloncolon))
      at += 2;
    StringRef name = code->slice(code->span(first, at));
    std::optional<Call> call = callOf({code.get(), at, at});
    if (!call || name == "at::Half" || name == "at::BFloat16")
      return name.str();
    if (!name.starts_with("at::namedinference::") && !name.starts_with("at::assert_"))
      return fail("calls " + name);
    at = call->close;
    return name.str() + "(" + arguments(*call, ".unsafeGetTensorImpl()") + ")";
  }

  std::string arguments(const Call &call, StringRef tensorSuffix) {
    std::vector<std::string> all;
    for (Range range : call.args)
      if (StringRef text = code->slice(range); llvm::is_contained(tensors, text))
        all.push_back((text + tensorSuffix).str());
      else if (text != "state")
        all.push_back(rewrite(range));
    return llvm::join(all, ", ");
  }

  std::string rewriteCall(const std::string &name, const Call &call) {
    body.callees.insert(name);
    return kernelName(name) + "<scalar_t>(" + arguments(call, "") + ")";
  }

  std::string tensor(const Call &call, size_t index) {
    if (!llvm::is_contained(tensors, call.arg(index)))
      fail("works on " + call.arg(index) + ", which is not one of its arguments");
    return call.arg(index).str();
  }

  /// The further arguments of a variadic row are like its last.
  std::string fillIn(const api::Row &row, const Call &call) {
    size_t first = !call.args.empty() && call.arg(0) == "state";
    size_t count = call.args.size() - first;
    if (!row.takes(count) ||
        (row.params.back().text == "message" && call.arg(call.args.size() - 1).contains('%')))
      return fail("passes a format, or too few arguments, to " + code->slice(call.callee));
    std::vector<std::string> operands;
    for (size_t i = 0; i < count; ++i) {
      bool isTensor = row.params[std::min(i, row.params.size() - 1)].kind == api::Type::Handle;
      operands.push_back(isTensor ? tensor(call, first + i) : rewrite(call.args[first + i]));
    }
    return substitute(codeOf(row), operands);
  }

  /// Whether the functor is just THC's negation. On a bool that is a logical one.
  bool negates(StringRef functor) const {
    return op.name == "neg" && dtype.name != "Bool" &&
           llvm::all_of(op.reach.named(functor), [](const Definition *one) {
             return one->code->slice(one->range()).contains("= THCNumerics<scalar_t>::neg(*");
           });
  }

  std::string rewriteApply(StringRef name, const Call &call) {
    size_t count = pointwise::applyForm(name)->operands;
    if (call.templateArgs.size() != count || call.args.size() < count + 2)
      return fail("does not name the element types of its apply");
    body.launches = true;
    StringRef functor = code->spelling(code->tokenAt(call.args[count + 1].begin));
    if (count <= 2 && !op.reach.named(functor).empty() && negates(functor))
      return "negate_values<scalar_t>(" + tensor(call, 1) + ", " + tensor(call, count) + ")";

    // With real addresses a mark only says whether THC staged the operand.
    ArrayRef<Range> flags = ArrayRef(call.args).drop_front(count + 2);
    std::string next = "\n" + code->indentAt(call.callee.begin).str() + "    ";
    std::string text = "tensoriter::apply_by_address(at::cuda::getCurrentCUDAStream(),";
    for (size_t i = 0; i < count; ++i) {
      StringRef flag = i < flags.size() ? code->slice(flags[i]) : i == 0 ? "ReadWrite" : "ReadOnly";
      if (flag != "ReadWrite" && flag != "ReadOnly")
        fail("chooses at run time which operands its apply writes");
      StringRef mark = flag == "ReadOnly" ? "in" : "inout";
      text += next + "tensoriter::" + mark.str() + "<" + rewrite(call.templateArgs[i]) + ">(" +
              tensor(call, i + 1) + "),";
    }
    return text + next + rewrite(call.args[count + 1]) + ")";
  }

  const Framework &framework;
  const Operator &op;
  const Definition &function;
  const Dtype &dtype;
  std::unique_ptr<SourceFile> code;
  std::vector<StringRef> tensors;
  Body body;
  std::string problem;
};

} // namespace

bool isVocabulary(StringRef name) {
  static constexpr StringRef Names[] = {"ReadOnly",   "ReadWrite", "THCState", "THCTensor",
                                        "THCTensor_", "THNN_",     "THC_API",  "THCIndexTensor"};
  return !rowsFor(name).empty() || pointwise::isApplyName(name) ||
         llvm::is_contained(Names, name) ||
         (name.starts_with("THCuda") && name.ends_with("Tensor"));
}

bool isOnTensors(const Definition &definition) {
  return definition.kind == Definition::Function &&
         llvm::any_of(definition.parameters, std::mem_fn(&Parameter::isTensor));
}

bool needsTemplate(const Definition &definition) {
  return definition.kind != Definition::Macro && definition.item->file->isGeneric() &&
         definition.mentions("scalar_t");
}

llvm::Expected<Body> rewriteFunction(const Framework &framework, const Operator &op,
                                     const Definition &function, const Dtype &dtype) {
  return Rewriter(framework, op, function, dtype).run();
}

} // namespace thcm::cwrap
