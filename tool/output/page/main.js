// Filters and keys.

const allFiles = loadFiles();
const chosenStatuses = new Set();
const FILTERS = ["search", "rule", "result"].map(byId);
let shownFiles = [], shownNotes = [], current = null, currentFile = null;

function update() {
  const [search, rule, result] = FILTERS.map((control) => control.value);
  const matches = ({ finding, file }) =>
    (!chosenStatuses.size || chosenStatuses.has(finding.status)) &&
    (!rule || finding.rule === rule) &&
    (!result || finding.result?.verdict === result) &&
    `${file.path} ${finding.rule} ${finding.message} ${file.oldLines[finding.line - 1]}`
      .toLowerCase()
      .includes(search.toLowerCase());
  const isFiltered = Boolean(chosenStatuses.size || search || rule || result);
  for (const file of allFiles) file.shown = file.notes.filter(matches);
  shownFiles = allFiles.filter((file) => file.shown.length || !isFiltered);
  shownNotes = shownFiles.flatMap((file) => file.shown.filter((note) => !note.isEcho));
  current = currentFile = null;
  drawFiles(shownFiles, !isFiltered);

  const count = shownNotes.reduce((sum, note) => sum + note.repeats, 0);
  byId("count").value =
    (isFiltered ? `${count.toLocaleString("en")} of ` : "") + counted(report.findings.length, "finding");
  byId("reset").hidden = !isFiltered;
  for (const tile of byId("statuses").children) tile.ariaPressed = chosenStatuses.has(tile.value);
}

function toggleStatus(status) {
  if (!chosenStatuses.delete(status)) chosenStatuses.add(status);
  update();
}

function reset() {
  // The other keys work again once the focus has left the control.
  if (FILTERS.includes(document.activeElement)) document.activeElement.blur();
  if (byId("reset").hidden) return;
  chosenStatuses.clear();
  for (const control of FILTERS) control.value = "";
  update();
}

// The next item after `from` that passes the test, around the end if need be.
function neighbour(items, from, step, test = () => true) {
  const ordered = step > 0 ? items : items.toReversed();
  const start = ordered.indexOf(from) + 1;
  return ordered.slice(start).find(test) ?? ordered.find(test);
}

function stepFinding(step, test) {
  // From a file's heading, step from the finding just behind it.
  const above = new Set(shownFiles.slice(0, Math.max(0, shownFiles.indexOf(currentFile))));
  const beside = step > 0 ? shownNotes.findLast(({ file }) => above.has(file)) : shownNotes.find(({ file }) => !above.has(file));
  const note = neighbour(shownNotes, current ?? (currentFile && beside), step, test);
  if (!note) return;
  note.file.node.open = true;
  note.chunk.draw();
  note.node.focus({ preventScroll: true });
  note.node.scrollIntoView({ block: "center" });
  [current, currentFile] = [note, note.file];
}

function stepFile(step) {
  if (shownFiles.length) goToFile(neighbour(shownFiles, currentFile, step));
}

function toggleTree() {
  byId("show-tree").ariaExpanded = !byId("tree").toggleAttribute("hidden");
}

function toggleTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

const needsPerson = ({ finding }) => needsReading(finding);
const KEYS = new Map([
  ["j", () => stepFinding(1)],
  ["k", () => stepFinding(-1)],
  ["n", () => stepFinding(1, needsPerson)],
  ["p", () => stepFinding(-1, needsPerson)],
  ["]", () => stepFile(1)],
  ["[", () => stepFile(-1)],
  ["/", () => byId("search").select()],
  ["?", () => byId("keys").showModal()],
  ["f", toggleTree],
  ["t", toggleTheme],
  ["Escape", reset],
  ...Object.keys(STATUSES).map((status, index) => [String(index + 1), () => toggleStatus(status)]),
]);

document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const isTyping = FILTERS.includes(event.target) && event.key !== "Escape";
  const inSearch = event.target === byId("search") && event.key === "Enter";
  const action = KEYS.get(inSearch ? "j" : isTyping ? "" : event.key);
  if (!action) return;
  event.preventDefault();
  action();
};
for (const control of FILTERS) control[control.type === "search" ? "oninput" : "onchange"] = update;
const BUTTONS = { next: "j", previous: "k", reset: "Escape", theme: "t", "show-tree": "f", "show-keys": "?" };
for (const [id, key] of Object.entries(BUTTONS)) byId(id).onclick = KEYS.get(key);

onbeforeprint = () => document.querySelectorAll(".file[open] > .chunk").forEach((chunk) => chunk.draw());

drawSummary(allFiles, toggleStatus);
update();
