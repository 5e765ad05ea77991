// Draws one row of a diff, with its findings. Text from the tree only ever becomes text nodes.

const KEYWORD = new RegExp(
  "^(?:__device__|__global__|__host__|auto|bool|break|case|char|class|const|constexpr|continue|" +
    "def|define|double|elif|else|endif|extern|float|for|from|if|ifdef|ifndef|import|include|" +
    "inline|int|long|namespace|return|static|struct|template|typedef|typename|unsigned|using|" +
    "void|while)$",
);
// Control characters, and those that reorder or hide text, are shown by their number.
const INVISIBLE = /[\0-\x08\n-\x1F\x7F\u200B-\u200F\u202A-\u202E\u2066-\u2069]/g;

const visible = (text) =>
  text.replace(INVISIBLE, (c) => `<U+${c.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}>`);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const byId = (id) => document.getElementById(id);

// `selector` is a tag and its classes, as in "span.pill.manual". False children are left out.
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.className = classes.join(" ");
  for (const child of children.flat())
    if (child) node.append(child instanceof Node ? child : visible(String(child)));
  return node;
}

function button(selector, onclick, ...children) {
  return Object.assign(element("button" + selector, ...children), { type: "button", onclick });
}

const pill = (word) => element("span.pill." + word.replace(/\W/g, "-"), word);

function syntaxOf(token) {
  if (/^\/[/*]/.test(token)) return "comment";
  if (/^["']./.test(token)) return "string";
  if (/^\d/.test(token)) return "number";
  return KEYWORD.test(token) ? "keyword" : "";
}

// Tokens outside `shared` are marked as changed, and those that `flags` point at are underlined.
function drawCode(tokens, shared, flags) {
  const code = element("code");
  // A line that wraps goes on under its own indentation.
  const indent = /^\s/.test(tokens[0] ?? "") ? tokens[0].replaceAll("\t", "    ").length : 0;
  code.style.setProperty("--hang", `${Math.min(indent, 16) + 2}ch`);
  let [column, run] = [1, null];
  tokens.forEach((token, index) => {
    const isChanged = shared && !shared.has(index) && (run || token.trim());
    run = isChanged ? (run ?? code.appendChild(element("mark"))) : null;
    const flag = flags.find((one) => one.column <= column && column < one.endColumn);
    const style = flag ? "flagged." + flag.status : syntaxOf(token);
    (run ?? code).append(style ? element("span." + style, token) : visible(token));
    if (token === "(") (run ?? code).append(element("wbr"));
    column += token.length;
  });
  return code;
}

function drawNote(note) {
  const { finding, isEcho, repeats } = note;
  const result = !isEcho && finding.result;
  const home = report.files[finding.file].path;
  const origin = home === note.file.path ? "line " : home.split("/").at(-1) + ":";
  const head = element(
    "span.head",
    !isEcho && finding.status !== "exact" && pill(finding.status),
    element("span.rule", finding.rule),
    repeats > 1 && `×${repeats}`,
    isEcho && element("span", `for ${origin}${finding.line}`),
    result && pill(result.verdict),
  );
  note.node = button(
    `.note.${finding.status}` + (isEcho ? ".echo" : ""),
    () => explain(finding),
    head,
    element("span.message", finding.message),
    result && result.verdict === "different" && element("span.difference", result.message),
  );
  note.node.onfocus = () => ([current, currentFile] = [isEcho ? null : note, note.file]);
  return note.node;
}

function drawRow(file, row, notes) {
  const tokens = [file.oldLines[row.old], file.newLines[row.now]].map((line) => tokensOf(line ?? ""));
  const isEdited = row.changed && row.old !== null && row.now !== null;
  const shared = isEdited ? sharedTokens(...tokens) : [];
  const flags = notes.map((note) => note.finding).filter((finding) => !isPorted(finding));
  const side = (index, line, style) => [
    element("span.line" + style, line !== null && String(line + 1)),
    element("span.code" + style, drawCode(tokens[index], shared[index], index ? [] : flags)),
  ];
  const styleOf = (line, changed) => (line === null ? ".absent" : row.changed ? changed : "");
  const inMargin = (note) => note.isEcho || !needsReading(note.finding);
  return element(
    "div.row",
    file.before !== null && side(0, row.old, styleOf(row.old, ".removed")),
    file.kind !== "deleted" && file.kind !== "unchanged" && side(1, row.now, styleOf(row.now, ".added")),
    element("span.margin", notes.filter(inMargin).map(drawNote)),
    notes.filter((note) => !inMargin(note)).map(drawNote),
  );
}

function explain(finding) {
  const rule = report.rules[finding.rule];
  const part = (title, body) => body && [element("h3", title), body];
  const prose = (text) => text && element("p", text);
  const sample = (style, text) =>
    text && element("pre" + style, linesOf(text).map((line) => element("div", line || " ")));
  const { result } = finding;
  byId("about-text").replaceChildren(
    element(
      "div",
      element("h2", finding.rule),
      prose(rule.summary),
      part("Here", element("p", pill(finding.status), " ", finding.message)),
      part("Verify", result && element("p", pill(result.verdict), " ", result.message)),
      part("Why", prose(rule.why)),
      part("Before", sample(".removed", rule.before)),
      part("After", sample(".added", rule.after)),
      part("Limits", prose(rule.limits)),
    ),
  );
  byId("about").showModal();
}
