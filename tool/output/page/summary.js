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

function drawVerification({ verdict, device, device_name, torch_version, summary, stages = [] }) {
  const facts = [
    ...[...resultCounts].map(([word, count]) => `${count} ${word}`),
    device_name && (device === "cpu" ? "on the CPU, so no GPU kernel was checked" : `on ${device_name}`),
    torch_version && `PyTorch ${torch_version}`,
  ];
  const stageRow = (stage) =>
    element(
      "li",
      pill(stage.verdict),
      element("span", element("code", stage.module || stage.file), ` ${stage.stage}`, stage.message && `: ${stage.message}`),
    );
  const list = element(
    "details",
    element("summary", [...tally(stages, (stage) => stage.verdict)].map(([word, count]) => `${counted(count, "stage")} ${word}`).join(", ")),
    element("ul", stages.map(stageRow)),
  );
  list.open = stages.some((stage) => stage.verdict === "failed");
  byId("verification").append(
    element("p", element("b", "verify"), pill(verdict), summary ?? facts.filter(Boolean).join(" · ")),
    stages.length ? list : "",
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
