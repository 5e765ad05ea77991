// The file tree and the diffs. Rows are drawn as they come into view, so a large port stays quick.

const CONTEXT_ROWS = 3, ROWS_PER_CHUNK = 60, ROWS_DRAWN_AT_ONCE = 120, ROW_HEIGHT = 21;
const SEARCHED_ROWS = 12;

function kindOf({ before, after, movedTo, isDeleted }) {
  if (before === null) return "added";
  return isDeleted ? "deleted" : movedTo ? "renamed" : after === null ? "unchanged" : "changed";
}

// A note stands for a finding on its own line. An echo stands for one of its edits elsewhere.
function loadFiles() {
  const files = report.files.map((file) => {
    const [oldLines, newLines] = [file.before, file.after ?? file.before].map(linesOf);
    const rows = alignLines(oldLines, newLines);
    if (!rows.length) rows.push({ old: null, now: null, changed: false });
    const rowOfLine = rows.flatMap((row, index) => (row.old === null ? [] : [index]));
    return { ...file, kind: kindOf(file), oldLines, newLines, rows, rowOfLine, notes: new Map() };
  });
  const attach = (finding, index, line, inserted) => {
    const isEcho = inserted !== undefined;
    const file = files[index];
    let row = file.rowOfLine[line - 1] ?? (file.before === null ? 0 : file.rows.length - 1);
    // New lines are numbered by the old line that they are next to, so look around it for them.
    const start = Math.max(0, row - SEARCHED_ROWS);
    const isInserted = ({ now, changed }) => changed && file.newLines[now]?.trim() === inserted;
    const found = inserted ? file.rows.slice(start, row + SEARCHED_ROWS).findIndex(isInserted) : -1;
    if (found >= 0) row = start + found;
    const key = [row, isEcho, finding.rule, finding.status, finding.message, finding.result?.verdict].join();
    if (!file.notes.has(key)) file.notes.set(key, { finding, file, row, isEcho, repeats: 0 });
    file.notes.get(key).repeats += !isEcho;
  };
  for (const finding of report.findings) {
    attach(finding, finding.file, finding.line);
    for (const edit of finding.edits) attach(finding, ...edit);
  }
  for (const file of files) file.notes = [...file.notes.values()].sort((a, b) => a.row - b.row);
  return files.sort((a, b) => a.isBundled - b.isBundled);
}

// Drawn rows are taller than their estimate, which must not push away what has the focus.
function drawInView(entries) {
  const focusTop = () => document.activeElement.getBoundingClientRect().top;
  const top = focusTop();
  for (const entry of entries) if (entry.isIntersecting) entry.target.draw();
  if (top > 0 && top < innerHeight) scrollBy(0, focusTop() - top);
}

const undrawn = new IntersectionObserver(drawInView, { rootMargin: "1200px" });

// Blocks that hold the rows [begin, end), each of which draws itself when it is asked to.
function chunksOf(file, begin, end) {
  const chunks = [];
  for (let first = begin; first < end; first += ROWS_PER_CHUNK) {
    const rows = file.rows.slice(first, Math.min(first + ROWS_PER_CHUNK, end));
    const notes = rows.map((_, offset) => file.shownAt.get(first + offset) ?? []);
    const chunk = element("div.chunk");
    chunk.style.height = `${rows.length * ROW_HEIGHT}px`;
    chunk.rowCount = rows.length;
    chunk.draw = () => {
      if (chunk.firstChild) return;
      undrawn.unobserve(chunk);
      chunk.style.height = "";
      chunk.append(...rows.map((row, offset) => drawRow(file, row, notes[offset])));
    };
    for (const note of notes.flat()) note.chunk = chunk;
    undrawn.observe(chunk);
    chunks.push(chunk);
  }
  return chunks;
}

function drawGap(file, begin, end) {
  const expand = () => {
    const chunks = chunksOf(file, begin, end);
    gap.replaceWith(...chunks);
    chunks[0].draw();
    Object.assign(chunks[0], { tabIndex: -1 }).focus({ preventScroll: true });
  };
  const gap = button(".gap", expand, `Show ${counted(end - begin, "more line")}`);
  return gap;
}

function drawBody(file, withAllChanges) {
  const isShown = new Uint8Array(file.rows.length);
  file.rows.forEach((row, index) => {
    if (file.shownAt.has(index) || (withAllChanges && row.changed))
      isShown.fill(1, Math.max(0, index - CONTEXT_ROWS), index + CONTEXT_ROWS + 1);
  });
  const parts = [];
  for (let begin = 0, end; begin < isShown.length; begin = end) {
    end = isShown.indexOf(1 - isShown[begin], begin);
    if (end < 0) end = isShown.length;
    const isWorthHiding = !isShown[begin] && end - begin > CONTEXT_ROWS;
    parts.push(...(isWorthHiding ? [drawGap(file, begin, end)] : chunksOf(file, begin, end)));
  }
  return parts;
}

function badges(file) {
  const sums = Object.keys(STATUSES).map((status) => [
    status,
    file.shown.reduce((sum, note) => sum + (note.finding.status === status) * note.repeats, 0),
  ]);
  const badge = ([status, sum]) =>
    Object.assign(element("span.badge." + status, sum), { title: `${sum} ${status}` });
  return element("span.badges", sums.filter(([, sum]) => sum).map(badge));
}

function drawFile(file, withAllChanges) {
  file.shownAt = Map.groupBy(file.shown, (note) => note.row);
  const lines = (side) => file.rows.filter((row) => row.changed && row[side] !== null).length;
  const title = element(
    "summary",
    element("h2", file.path, file.movedTo && ` → ${file.movedTo}`),
    file.kind !== "changed" && pill(file.isBundled ? "bundled" : file.kind),
    file.kind !== "unchanged" &&
      element("span.growth", element("ins", `+${lines("now")}`), " ", element("del", `−${lines("old")}`)),
    badges(file),
  );
  const hasBothSides = file.kind === "changed" || file.kind === "renamed";
  file.node = element("details.file" + (hasBothSides ? "" : ".single"), title, drawBody(file, withAllChanges));
  file.node.open = !file.isBundled && (file.kind !== "deleted" || file.shown.some((note) => needsReading(note.finding)));
  return file.node;
}

function goToFile(file) {
  [current, currentFile] = [null, file];
  file.node.open = true;
  file.node.scrollIntoView();
  file.node.firstChild.focus({ preventScroll: true });
}

// `depth` parts of each path are the folder that is being drawn. A folder with one folder in it
// shares its line.
function drawFolder(files, depth) {
  const partsOf = (file) => file.path.split("/");
  const isBelow = (file, level) => partsOf(file).length > level + 1;
  const groups = Map.groupBy(files, (file) => partsOf(file)[depth] + (isBelow(file, depth) ? "/" : ""));
  const item = ([name, inside]) => {
    const [first] = inside;
    if (!name.endsWith("/")) {
      const link = button("." + first.kind, () => goToFile(first), element("span.name", name), badges(first));
      return element("li", Object.assign(link, { title: `${visible(first.path)} (${first.kind})` }));
    }
    let end = depth + 1;
    while (inside.every((file) => isBelow(file, end) && partsOf(file)[end] === partsOf(first)[end])) end++;
    const label = partsOf(first).slice(depth, end).join("/");
    const folder = element("details", element("summary", label), drawFolder(inside, end));
    return element("li", Object.assign(folder, { open: !inside.every((file) => file.isBundled) }));
  };
  return element("ul", [...groups].map(item));
}

function drawFiles(files, withAllChanges) {
  undrawn.disconnect();
  byId("tree").replaceChildren(drawFolder(files, 0));
  const nothing = element("p.nothing", withAllChanges ? "No findings." : "No finding matches the filters.");
  byId("files").replaceChildren(element("div", files.length ? files.map((file) => drawFile(file, withAllChanges)) : nothing));
  let rows = 0;
  for (const chunk of document.querySelectorAll(".file[open] > .chunk"))
    if ((rows += chunk.rowCount) <= ROWS_DRAWN_AT_ONCE) chunk.draw();
}
