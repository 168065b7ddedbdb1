"use strict";

// Each text that a pattern's brackets stand for: "ep[007-009,012]" gives four.
function expand(pattern) {
  const found = /^([^[]*)\[([^\]]*)\](.*)$/.exec(pattern);
  if (!found) return [pattern];
  const rests = expand(found[3]);
  const middles = found[2].split(",").flatMap((text) => span(text.trim(), 100000 / rests.length));
  return middles.flatMap((middle) => rests.map((rest) => found[1] + middle + rest));
}

// The values of "007-009", "1:9:2" or "a:f".
function span(text, most) {
  const [first, last = first, step = 1] = text.split(/[:-]/);
  const steps = (from, to) => Array.from({ length: Math.min((to - from) / (+step || 1) + 1, most) }, (_, n) => n * (+step || 1));
  if (/^\d+$/.test(first)) {
    return steps(first, last).map((n) => String(BigInt(first) + BigInt(Math.trunc(n))).padStart(first.length, "0"));
  }
  return steps(first.charCodeAt(0), last.charCodeAt(0)).map((n) => String.fromCharCode(first.charCodeAt(0) + n));
}

function unfold(folded) {
  return folded.toLowerCase().split(", ").flatMap(expand);
}

// A Set of the hosts that a pattern selects, as --limit does. `groups` maps each group, and "all", to its hosts.
function select(pattern, groups) {
  const all = groups.get("all");
  const named = new Map();
  for (const name of all) {
    // A short name counts only where one host has it.
    const short = name.split(".")[0];
    if (!/^\d+$/.test(short)) named.set(short, named.has(short) ? [] : [name]);
  }
  for (const name of all) named.set(name, [name]);
  for (const [group, members] of groups) named.set(group, members);

  function hostsOf(term) {
    if (!/[*?]/.test(term)) return expand(term).flatMap((name) => named.get(name) ?? []);
    const escaped = expand(term).join("\0").replace(/[^\w*?\0]/g, "\\$&");
    const glob = new RegExp(`^(?:${escaped.replace(/\*+/g, ".*").replaceAll("?", ".").replaceAll("\0", "|")})$`);
    const labels = [...all, ...groups.keys()].filter((label) => label !== "all" && glob.test(label));
    return labels.flatMap((label) => named.get(label));
  }

  const items = pattern.toLowerCase().match(/(?:\[[^[\]]*\]|[^,\s])+/g) ?? [];
  // A colon separates terms, except in an IPv6 address.
  const terms = items.flatMap((item) => named.has(item.replace(/^[&!]/, "")) ? [item] : item.match(/(?:\[[^[\]]*\]|[^:])+/g) ?? []);
  const included = terms.filter((term) => !/^[&!]/.test(term));
  let hosts = included.length ? included.flatMap(hostsOf) : all;
  for (const term of terms.filter((each) => /^[&!]/.test(each))) {
    const hit = new Set(hostsOf(term.slice(1)));
    hosts = hosts.filter((host) => hit.has(host) === (term[0] === "&"));
  }
  return new Set(hosts);
}
