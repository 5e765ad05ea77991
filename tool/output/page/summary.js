// The report, and what the top of the page says about it. HtmlReport.cpp writes the data.

const report = JSON.parse(byId("data").textContent);

const STATUSES = {
  manual: "Not ported: a person must write it",
  review: "Ported, but something may differ",
  hazard: "Already risky, and left as it is",
  exact: "Ported, and behaviour is kept",
};

const isPorted = (finding) => finding.status === "exact" || finding.status === "review";
const needsReading = (finding) => finding.status !== "exact" || finding.result?.verdict === "different";

function tally(items, keyOf) {
  const counts = new Map();
  for (const key of items.map(keyOf)) if (key) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

const statusCounts = tally(report.findings, (finding) => finding.status);
const resultCounts = tally(report.findings, (finding) => finding.result?.verdict);
const countOf = (status) => statusCounts.get(status) ?? 0;

function headline() {
  const [manual, review] = [countOf("manual"), countOf("review")];
  const ported = countOf("exact") + review;
  const number = (count) => count.toLocaleString("en");
  if (ported + manual === 0) return ["Nothing to port."];
  const verb = report.isEstimate ? "would be" : ported + manual === 1 ? "is" : "are";
  const rest =
    report.verification?.verdict === "different" ? ["manual", "The old and the new code differ."]
    : manual ? ["manual", `${number(manual)} need${manual === 1 ? "s" : ""} a person.`]
    : review ? ["review", `${number(review)} to review.`]
    : ["exact", "Nothing is left to do by hand."];
  return [
    `${number(ported)} of ${counted(ported + manual, "place")} ${verb} ported. `,
    element("span." + rest[0], rest[1]),
  ];
}

function extent(files) {
  if (report.isEstimate) return "A quick scan reads tokens only, so these statuses are estimates.";
  const kinds = [...tally(files, (file) => file.kind !== "unchanged" && file.kind)];
  const sentence = kinds.map(([kind, count]) => `${counted(count, "file")} ${kind}`).join(", ");
  const caveat = " The diffs are the given port's, which is not the one that the findings describe.";
  const suppressed = report.suppressed ? ` ${counted(report.suppressed, "suppressed finding")} left out.` : "";
  return `${sentence || "No file changes"}.${suppressed}${report.isOwnPort ? "" : caveat}`;
}

// A list that starts folded, unless one of its items went wrong. `rowOf` gives an item's lines.
function drawResults(noun, items, rowOf) {
  const counts = [...tally(items, (item) => item.verdict)].map(([word, count]) => `${count} ${word}`);
  const row = (item) => {
    const [first, ...rest] = rowOf(item).filter(Boolean);
    return element("li", pill(item.verdict), element("div", first, rest.map((line) => element("small", line))));
  };
  const list = element("details", element("summary", `${noun}: ${counts.join(", ")}`), element("ul", items.map(row)));
  list.open = items.some((item) => item.verdict === "failed" || item.verdict === "different");
  return items.length ? list : "";
}

function stageLines({ side, file, module, stage, message, log }) {
  return [[element("code", module || file), ` ${stage}`, side === "legacy" && " (legacy side)"], message, log];
}

function functionLines(one) {
  const describe = ({ kind, trial, subject, index, legacy, ported }) =>
    `${kind}: ${trial && trial + ", "}${subject}${index ? ` at [${index}]` : ""}: legacy ${legacy}, ported ${ported}`;
  return [
    [element("code", one.function), one.calls && ` ${one.agreed} of ${counted(one.calls, "call")} agreed`],
    ...one.differences.flatMap((difference) => [describe(difference), difference.replay]),
    ...one.tolerances.map((used) => `tolerance: ${used.relative.toExponential(1)} in ${used.subject}, as ${used.reason}`),
    ...Object.entries(one.left_out).map(([reason, count]) => `left out (${count}): ${reason}`),
    ...one.already_there.map((text) => `already there: ${text}`),
    ...one.notes,
  ];
}

// Only an extension's report has stages and functions.
function drawVerification(found) {
  const { device_name, torch_version, stages = [], functions = [], problems = [] } = found;
  const facts = [
    [...resultCounts].map(([word, count]) => `${count} ${word}`).join(", "),
    found.device === "cpu" ? "on the CPU, so no GPU code was checked" : device_name ? `on ${device_name}` : "no GPU ran",
    torch_version && `PyTorch ${torch_version}`,
  ];
  const changes = (found.legacy_changes ?? []).map((change) => `legacy side: ${change}`);
  byId("verification").append(
    element("p", element("b", "verify"), pill(found.verdict), facts.filter(Boolean).join(" · ")),
    ...[...problems, ...changes].map((text) => element("small", text)),
    drawResults("Functions", functions, functionLines),
    drawResults("Build stages", stages, stageLines),
  );
  byId("verification").hidden = false;
}

function drawSummary(files, onStatus) {
  document.title = `${report.name} · thc-migrate`;
  byId("name").append(visible(report.name));
  byId("verdict").append(...headline());
  byId("extent").append(extent(files));
  for (const [status, meaning] of Object.entries(STATUSES)) {
    const share = element("span." + status);
    share.style.flexGrow = countOf(status);
    if (countOf(status)) byId("bar").append(share);
    const tile = button(
      "." + status,
      () => onStatus(status),
      element("b", countOf(status).toLocaleString("en")),
      element("span.word", status),
      element("small", meaning),
    );
    byId("statuses").append(Object.assign(tile, { value: status, disabled: !countOf(status) }));
  }
  const offer = (id, counts) =>
    byId(id).append(...[...counts].sort().map(([name, count]) => new Option(`${name} (${count})`, name)));
  offer("rule", tally(report.findings, (finding) => finding.rule));
  offer("result", resultCounts);
  byId("result").hidden = !resultCounts.size;
  if (report.verification) drawVerification(report.verification);
}
