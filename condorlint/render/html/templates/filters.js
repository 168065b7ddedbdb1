"use strict";
const form = document.getElementById("filters");
const expansions = new Map();

// "cm, ep[007-009,012].org" stands for five names.
function names(folded) {
  if (!expansions.has(folded)) {
    expansions.set(folded, folded.toLowerCase().split(", ").flatMap((entry) => {
      const range = /^(.*)\[([\d,-]+)\](.*)$/.exec(entry);
      if (!range) return [entry];
      return range[2].split(",").flatMap((span) => {
        const [first, last = first] = span.split("-");
        const length = Math.min(last - first + 1, 100000);
        return Array.from({ length }, (_, step) =>
          range[1] + String(BigInt(first) + BigInt(step)).padStart(first.length, "0") + range[3]);
      });
    }));
  }
  return expansions.get(folded);
}

function hasHost(element, wanted) {
  const folded = element.dataset.hosts;
  return !wanted || folded.toLowerCase().includes(wanted) || names(folded).some((name) => name.includes(wanted));
}

function applyFilters() {
  const chosen = new FormData(form);
  const severities = chosen.getAll("severity");
  const rule = chosen.get("rule");
  const host = chosen.get("host").trim().toLowerCase();
  const words = chosen.get("text").toLowerCase().split(/\s+/).filter(Boolean);
  const findings = document.querySelectorAll("#findings .finding");
  let shown = 0;
  for (const finding of findings) {
    finding.hidden = !(
      severities.includes(finding.dataset.severity) &&
      (!rule || rule === finding.dataset.rule) &&
      hasHost(finding, host) &&
      words.every((word) => finding.textContent.toLowerCase().includes(word))
    );
    shown += !finding.hidden;
  }
  document.getElementById("shown").textContent =
    shown === findings.length ? `${shown}` : `${shown} of ${findings.length}`;
  document.getElementById("no-match").hidden = shown > 0;
  for (const row of document.querySelectorAll(".map tbody tr")) {
    row.classList.toggle("dimmed", !hasHost(row, host));
  }
}

if (form) {
  form.hidden = false;
  form.addEventListener("input", applyFilters);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", () => setTimeout(applyFilters));
  applyFilters();
}
