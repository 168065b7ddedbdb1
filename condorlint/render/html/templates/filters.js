
const form = document.getElementById("filters");
const groups = new Map(JSON.parse(form?.dataset.groups ?? "[]").map(([group, folded]) => [group, unfold(folded)]));
const expansions = new Map();

function hasHost(element, selected) {
  if (!selected) return true;
  const folded = element.dataset.hosts;
  if (!expansions.has(folded)) expansions.set(folded, unfold(folded));
  return expansions.get(folded).some((name) => selected.has(name));
}

function applyFilters() {
  const chosen = new FormData(form);
  const severities = chosen.getAll("severity");
  const rule = chosen.get("rule");
  const hosts = chosen.get("host").trim() && select(chosen.get("host"), groups);
  const words = chosen.get("text").toLowerCase().split(/\s+/).filter(Boolean);
  const findings = document.querySelectorAll("#findings .finding");
  let shown = 0;
  for (const finding of findings) {
    finding.hidden = !(
      severities.includes(finding.dataset.severity) &&
      (!rule || rule === finding.dataset.rule) &&
      hasHost(finding, hosts) &&
      words.every((word) => finding.textContent.toLowerCase().includes(word))
    );
    shown += !finding.hidden;
  }
  document.getElementById("shown").textContent =
    shown === findings.length ? `${shown}` : `${shown} of ${findings.length}`;
  document.getElementById("no-match").hidden = shown > 0;
  for (const row of document.querySelectorAll(".map tbody tr")) {
    row.classList.toggle("dimmed", !hasHost(row, hosts));
  }
}

if (form) {
  form.hidden = false;
  form.addEventListener("input", applyFilters);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", () => setTimeout(applyFilters));
  // On Back, the browser fills the form in again, and sends no input event.
  addEventListener("pageshow", () => setTimeout(applyFilters));
}
