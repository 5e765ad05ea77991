// Functions that cannot be ported stay whole, and so does all that shares a tensor with them.
#include "matchers/core/Declarations.h"
#include "matchers/core/Outline.h"
#include "matchers/core/Place.h"
#include "matchers/core/Rule.h"
#include "matchers/tensor/Names.h"
#include "matchers/tensor/Uses.h"

#include <deque>

namespace thcm::tensor {
namespace {

struct Node : Declared {
  bool usesTensors = false;
  /// Whether a port would change what the code that names it sees.
  bool showsTensors = false;
  std::set<std::string> names, mentions;
  /// Why it stays. Empty while it can be ported.
  std::string reason;

  std::string title() const { return name.empty() ? "this" : name; }
};

/// The tree's declarations, and the tensors that pass between them.
class Graph {
public:
  explicit Graph(RuleContext &context) : context(context) {
    for (const SourceFile &file : context.tree().files())
      if (context.covers(file))
        for (const Declared &declared : context.declarations().of(file))
          add(declared);
    for (const Name &name : namesIn(context))
      if (Node *node = nodeAt(name.where())) {
        node->usesTensors = true;
        node->showsTensors |= node->head().contains(name.range());
      }
    // What has a struct of tensors in its signature shows them too.
    for (Node &node : nodes)
      if (node.showsTensors && !node.parameters)
        for (const std::string &name : node.names)
          for (Node *user : users[name])
            user->showsTensors |= user->headHas(name);
  }

  std::deque<Node> nodes;

  Node *nodeAt(const Location &where) {
    auto next = byStart.upper_bound(where);
    Node *node = next == byStart.begin() ? nullptr : std::prev(next)->second;
    return node && node->file->path == where.file && node->range().contains(where.offset) ? node
                                                                                          : nullptr;
  }

  /// Holds each node that has a reason, and then those that exchange tensors with it.
  void hold() {
    std::deque<Node *> pending;
    for (Node &node : nodes)
      if (!node.reason.empty())
        pending.push_back(&node);
    for (; !pending.empty(); pending.pop_front()) {
      Node &held = *pending.front();
      auto spread = [&](Node &other) {
        if (!other.reason.empty())
          return;
        other.reason = "it shares tensors with " + held.title() + " (" +
                       placeOf(*held.file, held.range().begin) + "); port them together";
        pending.push_back(&other);
      };
      for (const std::string &name : held.mentions)
        for (Node *declarer : declarers[name])
          if (declarer->showsTensors)
            spread(*declarer);
      for (const std::string &name : held.names)
        for (Node *user : users[name])
          if (held.showsTensors)
            spread(*user);
      Finding finding{.file = held.file->path, .range = held.range()};
      context.hold(finding.manual(held.title() + " stays as it is: " + held.reason));
    }
  }

private:
  void add(Declared declared) {
    Node &node = nodes.emplace_back(Node{std::move(declared)});
    byStart[node.file->at(node.first)] = &node;
    for (const Declared *one : node.declarators())
      if (!one->name.empty())
        node.names.insert(one->name);
    for (const std::string &name : node.names)
      declarers[name].push_back(&node);
    for (size_t i = node.first; i <= node.last; ++i)
      if (node.file->is(i, tok::raw_identifier))
        node.mentions.insert(pastedNameAt(*node.file, i).name);
    for (const std::string &name : node.mentions)
      users[name].push_back(&node);
  }

  RuleContext &context;
  std::map<Location, Node *> byStart;
  llvm::StringMap<std::vector<Node *>> declarers, users;
};

constexpr std::pair<StringRef, StringRef> Hosts[] = {
    {"lua_State", "Lua"}, {"JNIEnv", "Java"}, {"mxArray", "MATLAB"}};

void holdHosted(RuleContext &context) {
  auto namesHost = [](const SourceFile &file) {
    return llvm::any_of(Hosts, [&](auto &row) { return StringRef(file.text).contains(row.first); });
  };
  if (context.tree().holdsThc() || llvm::none_of(context.tree().files(), namesHost))
    return;
  Graph graph(context);
  for (Node &node : graph.nodes)
    for (auto [type, host] : Hosts)
      if (node.usesTensors && node.body && node.mentions.contains(type.str()))
        node.reason = ("it gets its tensors from " + host + " through a " + type +
                       ", and those are not PyTorch's; write a function that takes at::Tensor "
                       "arguments, and bind that")
                          .str();
  graph.hold();
}

void holdEscapes(RuleContext &context) {
  std::vector<Location> escapes = context.facts().places<Escape>();
  if (escapes.empty())
    return;
  Graph graph(context);
  for (const Location &where : escapes)
    if (Node *node = graph.nodeAt(where);
        node && node->reason.empty() && !context.isEdited(where) && !context.isHeld(where))
      node->reason = "at " + placeOf(context.tree(), where) + ", " +
                     context.facts().at<Escape>(where).front().why +
                     "; keep it in an at::Tensor for as long as it is needed";
  graph.hold();
}

} // namespace

static Rule hostRule() {
  return {.name = "tensor/host",
          .phase = Phase::Hold,
          .summary = "Reports a function that gets its tensors from Lua, Java or MATLAB.",
          .why = "Such a tensor is the host's own struct, and no at::Tensor can stand for it. The "
                 "function is left whole, with the functions that it passes tensors to.",
          .before = "THCudaTensor *input = luaT_checkudata(L, 2, \"torch.CudaTensor\");",
          .after = "// One manual finding for the whole function.",
          .limits = "--rules pointwise still ports the apply calls in it.",
          .scope = Scope::Everywhere,
          .propose = holdHosted};
}

static Rule ownershipRule() {
  return {.name = "tensor/ownership",
          .phase = Phase::Prune,
          .summary = "Leaves a function as it is where a value could not keep its tensor alive.",
          .why = "An at::Tensor counts its holders in its constructor and destructor. Those do not "
                 "run for one that goes through a void pointer, or that lies in memory from "
                 "malloc. A signature changes with all its callers or not at all, so what shares "
                 "tensors with such a function stays too.",
          .before = "void remember(THFloatTensor *tensor) { slot = tensor; } // slot is a void *",
          .after = "// One manual finding for the whole function.",
          .propose = holdEscapes};
}

static const Registration Rules{hostRule, ownershipRule};

} // namespace thcm::tensor
