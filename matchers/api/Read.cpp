#include "matchers/api/Read.h"

#include "matchers/api/Slots.h"
#include "matchers/core/Version.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/GlobPattern.h"

namespace thcm::api {
namespace {

/// The keys of a row, with those of the groups around it.
using Keys = std::map<std::string, const Yaml *, std::less<>>;

constexpr StringRef KnownKeys[] = {
    "rule",   "old",     "prefix", "params", "state",   "returns",   "since",  "until", "devices",
    "dtypes", "when",    "aten",   "fork",   "headers", "libraries", "caveat", "note",  "advice",
    "given",  "example", "kernel", "unrun",  "forms",   "rows",      "torch",  "stable"};

/// They tell the generated tests which operands to draw.
constexpr StringRef Qualifiers[] = {"out",  "resized", "alike", "dense", "written", "finite",
                                    "host", "device",  "1d",    "2d",    "3d",      "4d"};

constexpr std::pair<StringRef, Target> Targets[] = {
    {"aten", Target::Aten}, {"fork", Target::Fork}, {"stable", Target::Stable}};

constexpr std::tuple<StringRef, Caveat, StringRef> Caveats[] = {
    {"none", Caveat::None, ""},
    {"rounding", Caveat::Rounding, "rounding may differ"},
    {"nan", Caveat::NotANumber, "ATen passes a NaN on, where TH could drop it"},
    {"random", Caveat::Random, "it draws from PyTorch's generator, so the numbers differ"},
    {"indices", Caveat::Indices, "indices count from 0, where Lua Torch counted from 1"},
    {"ties", Caveat::Ties, "indices count from 0, and ties and NaNs may fall differently"},
    {"other", Caveat::Other, ""}};

std::optional<Type::Kind> kindOf(StringRef noun) {
  return llvm::StringSwitch<std::optional<Type::Kind>>(noun)
      .Cases({"tensor", "mask", "indices", "storage", "sizes"}, Type::Handle)
      .Cases({"tensors", "longs", "reals"}, Type::Pointer)
      .Cases({"long", "int", "bool", "dim", "size", "trans", "lead", "step"}, Type::Integer)
      .Cases({"real", "power"}, Type::Real)
      .Case("accreal", Type::Accreal)
      .Case("double", Type::Double)
      .Cases({"any", "message"}, Type::Any)
      .Default(std::nullopt);
}

class Reader {
public:
  explicit Reader(const SourceFile &file) : file(file) {}

  llvm::Expected<std::vector<Row>> run(const Yaml *list) {
    std::vector<Fault> faults;
    std::optional<Yaml> all =
        list ? *list : readYaml(file, {0, static_cast<unsigned>(file.text.size())}, faults);
    if (!all)
      fail(faults.front().offset, faults.front().cause);
    else
      for (const Yaml &entry : entriesOf(*all))
        readEntry(entry, {});
    if (!problem.empty())
      return llvm::createStringError(problem);
    return std::move(rows);
  }

private:
  std::string placeOf(unsigned offset) const {
    return file.path + ":" + std::to_string(file.position(offset).line);
  }
  void fail(unsigned offset, const llvm::Twine &why) {
    if (problem.empty())
      problem = (placeOf(offset) + ": " + why).str();
  }
  void fail(StringRef key, const llvm::Twine &why) {
    fail(keys.find(key)->second->range.begin, why);
  }

  llvm::ArrayRef<Yaml> entriesOf(const Yaml &list) {
    auto isMap = [](const Yaml &entry) { return entry.kind == Yaml::Map; };
    if (list.kind == Yaml::List && llvm::all_of(list.children, isMap))
      return list.children;
    fail(list.range.begin, "expected a list of rows, each a map of keys");
    return {};
  }

  Keys with(Keys outer, const Yaml &entry) {
    for (const Yaml &child : entry.children) {
      if (!llvm::is_contained(KnownKeys, child.key))
        fail(child.range.begin, "unknown key '" + child.key + "'");
      if (entry.find(child.key) != &child)
        fail(child.range.begin, "'" + child.key + "' is given twice");
      outer[child.key] = &child;
    }
    return outer;
  }

  /// A group passes its keys on to its `rows`, and a row stands for each of its `forms`.
  void readEntry(const Yaml &entry, const Keys &outer) {
    const Keys all = with(outer, entry);
    if (const Yaml *group = entry.find("rows")) {
      for (const Yaml &inner : entriesOf(*group))
        readEntry(inner, all);
    } else if (auto forms = all.find("forms"); forms != all.end()) {
      for (const Yaml &form : entriesOf(*forms->second))
        readNames(with(all, form), entry.range.begin);
    } else {
      readNames(all, entry.range.begin);
    }
  }

  void readNames(Keys all, unsigned offset) {
    keys = std::move(all);
    name.clear();
    std::vector<std::string> names = words("old");
    if (names.empty())
      fail(offset, "the row has no 'old' name");
    for (StringRef word : names) {
      auto [old, now] = word.split('=');
      name = now.empty() ? old : now;
      rows.push_back(readRow(text("prefix") + old.str(), offset));
    }
  }

  std::string textOf(const Yaml &node) {
    if (node.kind != Yaml::Scalar)
      fail(node.range.begin, "'" + node.key + "' takes text; put it in quotes");
    return substituted(StringRef(node.text).trim(), {{'N', name}});
  }
  std::string text(StringRef key) {
    auto found = keys.find(key);
    return found == keys.end() ? "" : textOf(*found->second);
  }
  static std::vector<std::string> wordsOf(StringRef text) {
    llvm::SmallVector<StringRef> found;
    llvm::SplitString(text, found);
    return {found.begin(), found.end()};
  }
  std::vector<std::string> words(StringRef key) { return wordsOf(text(key)); }

  bool flag(StringRef key) {
    std::string value = text(key);
    if (!value.empty() && value != "true" && value != "false")
      fail(key, "'" + key + "' is true or false");
    return value == "true";
  }

  Type type(StringRef key, StringRef spelling) {
    std::vector<std::string> parts = wordsOf(spelling.rtrim('?'));
    std::optional<Type::Kind> kind = parts.empty() ? std::nullopt : kindOf(parts.back());
    if (!kind || !llvm::all_of(llvm::drop_end(parts), [](StringRef word) {
          return findDtype(word) || llvm::is_contained(Qualifiers, word);
        }))
      fail(key, "unknown type '" + spelling + "'");
    return {kind.value_or(Type::Any), spelling.str()};
  }

  std::vector<Type> types(StringRef key) {
    std::vector<Type> found;
    const std::string list = text(key);
    for (StringRef spelling : llvm::split(StringRef(list).rtrim(" .,"), ','))
      if (!list.empty() && list != "...")
        found.push_back(type(key, spelling.trim()));
    return found;
  }

  /// "2018-07", or a year, which stands for `month` of it.
  unsigned date(StringRef key, unsigned month, unsigned otherwise) {
    const std::string value = text(key);
    auto [first, second] = StringRef(value).split('-');
    unsigned year = 0;
    if (value.empty())
      return otherwise;
    if (first.size() != 4 || first.getAsInteger(10, year) ||
        (!second.empty() && second.getAsInteger(10, month)) || month < 1 || month > 12)
      fail(key, "'" + value + "' is no date; write 2018 or 2018-07");
    return year * 100 + month;
  }

  void readScope(Row &row) {
    row.period = {date("since", 1, row.period.since), date("until", 12, row.period.until)};
    if (row.period.since > row.period.until)
      fail("until", "the row ends before it starts");
    if (std::string device = text("devices"); device == "cpu" || device == "cuda")
      row.devices = {device == "cpu" ? Device::Cpu : Device::Cuda};
    else if (!device.empty())
      fail("devices", "'devices' is cpu or cuda");
    std::vector<std::string> dtypes = words("dtypes");
    for (const std::string &dtype : dtypes)
      if (dtypesNamed(dtype).empty())
        fail("dtypes", "unknown dtype '" + dtype + "'");
    row.dtypes = dtypes.empty() ? dtypesNamed({"all"}) : dtypesNamed(dtypes);
  }

  std::optional<Condition> condition(const Row &row) {
    Condition when{.text = text("when")};
    if (when.text.empty())
      return std::nullopt;
    checkSlots("when", when.text, row.params.size(), "");
    StringRef rest = when.text;
    bool isGood = rest.consume_front("$") && !rest.consumeInteger(10, when.slot);
    if (rest.consume_front(" == $"))
      when.test = Condition::IsSameAs;
    else if (rest.consume_front(" == "))
      when.test = rest == "null" ? Condition::IsNull : Condition::Equals;
    else if (rest.consume_front(" != "))
      when.test = Condition::DiffersFrom;
    else if (rest.consume_front(" >= "))
      when.test = Condition::IsAtLeast;
    else
      isGood = false;
    if (!isGood || (when.test != Condition::IsNull && rest.getAsInteger(10, when.value)))
      fail("when", "'when' is one test, such as $1 == $0, $1 == null, $2 != 0 or $1 >= 0");
    return when;
  }

  void checkSlots(StringRef key, StringRef code, size_t count, StringRef letters) {
    for (StringRef rest : llvm::drop_begin(llvm::split(code, '$')))
      if (rest.empty() || (!llvm::isDigit(rest[0]) && !letters.contains(rest[0])))
        fail(key, "unknown slot '$" + rest.take_front() + "'");
      else if (llvm::isDigit(rest[0]) && static_cast<size_t>(rest[0] - '0') >= count)
        fail(key, "slot $" + rest.take_front() + " is out of range");
  }

  /// A target is its code alone, which takes the row's headers and libraries, or a map of all
  /// three.
  Replacement replacement(StringRef key, const Row &row) {
    const Yaml &node = *keys.find(key)->second;
    Replacement found;
    if (node.kind != Yaml::Map)
      found = {textOf(node), words("headers"), words("libraries")};
    for (const Yaml &child : node.children)
      if (child.key == "code")
        found.code = textOf(child);
      else if (child.key == "headers" || child.key == "libraries")
        (child.key == "headers" ? found.headers : found.libraries) = wordsOf(textOf(child));
      else
        fail(child.range.begin, "unknown key '" + child.key + "'");
    checkSlots(key, found.code, row.params.size() + row.isVariadic, "TAD");
    return found;
  }

  void readCaveat(Row &row) {
    const std::string caveat = text("caveat");
    const auto *known =
        llvm::find_if(Caveats, [&](const auto &one) { return std::get<0>(one) == caveat; });
    if (known != std::end(Caveats))
      std::tie(std::ignore, row.caveat, row.note) = *known;
    else if (!caveat.empty())
      fail("caveat", "unknown caveat '" + caveat + "'");
    if (keys.contains("note") && caveat.empty())
      fail("note", "a 'note' needs a 'caveat'");
    if (keys.contains("note") && row.caveat != Caveat::None)
      row.note = text("note");
    if (row.caveat != Caveat::None && row.note.empty())
      fail("caveat", "this caveat needs a 'note'");
  }

  Row readRow(std::string symbol, unsigned offset) {
    Row row{.symbol = std::move(symbol),
            .rule = text("rule"),
            .params = types("params"),
            .isVariadic = !keys.contains("params") || text("params").ends_with("..."),
            .takesState = flag("state"),
            .advice = text("advice"),
            .example = text("example"),
            .given = types(keys.contains("given") ? "given" : "params"),
            .isInKernel = flag("kernel"),
            .unrun = text("unrun"),
            .place = placeOf(offset)};
    if (std::string result = text("returns"); !result.empty())
      row.returns = type("returns", result);
    if (keys.contains("torch"))
      row.needsTorch = versionOf(text("torch")).value_or(0);
    if (keys.contains("torch") && row.needsTorch == 0)
      fail("torch", "'torch' is a version, such as 2.1");
    readScope(row);
    readCaveat(row);
    row.when = condition(row);
    checkSlots("example", row.example, row.given.size(), "OT");
    for (auto [key, target] : Targets)
      if (keys.contains(key))
        row.replacements[target] = replacement(key, row);
    if (row.replacements.empty() && row.advice.empty())
      fail(offset, "the row has neither a replacement nor advice");
    if (!row.replacements.empty() && row.rule.empty())
      fail(offset, "the row names no 'rule' to carry it out");
    if (llvm::errorToBool(llvm::GlobPattern::create(row.symbol).takeError()) ||
        (!row.replacements.empty() && row.symbol.find_first_of("*?[") != std::string::npos))
      fail("old", "'" + row.symbol + "' is no name; only advice may have a glob");
    return row;
  }

  const SourceFile &file;
  std::vector<Row> rows;
  std::string problem;
  /// Of the row that is being read. `name` is what `$N` stands for.
  Keys keys;
  std::string name;
};

} // namespace

llvm::Expected<std::vector<Row>> readRows(const SourceFile &file, const Yaml *list) {
  return Reader(file).run(list);
}

} // namespace thcm::api
