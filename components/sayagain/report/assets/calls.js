// The list of calls, its filters, and one call turn by turn.

const ZONE_COLOURS = { r: "var(--repeat)", g: "var(--gray)", n: "var(--new)" };
const TURNS_AT_A_TIME = 200;
const quiet = (...children) => element("span", { className: "quiet" }, ...children);
const line = (label, ...children) => element("div", { className: "line" }, quiet(label), element("div", {}, ...children));
const heard = (turn) => turn.nbest.find(({ text }) => text.trim())?.text ?? "";
let filter = null;

function highlighted(text, matched) {
  const wanted = new Set(matched);
  return text.split(/([\p{L}\p{N}]+)/u).map((part) => (part && wanted.has(part.toLowerCase()) ? element("mark", {}, part) : part));
}

function verdictText(verdict) {
  const finding = verdict.repeats === null ? "no repeat" : `${verdict.kind} repeat of turn ${verdict.repeats}`;
  const zone = verdict.zone === "gray" ? ", gray zone" : "";
  const value = verdict.values[verdict.slot]?.[0]?.value;
  const advice = `advice: ${verdict.advice}${verdict.slot ? ` ${verdict.slot}` : ""}${value ? ` = ${value}` : ""}`;
  return [
    element("span", { className: verdict.repeats === null ? "quiet" : "repeat" }, `${finding} (${percent(verdict.probability)}${zone})`),
    verdict.advice !== "none" && element("span", { className: "tag" }, advice),
  ];
}

function explanation(turn, verdict, matched, pictures) {
  const pairs = verdict.match?.words ?? [];
  const seconds = (span) => span.map((at) => at.toFixed(2)).join("–");
  const likely = (values) =>
    values.filter((one) => one.probability >= 0.01).map((one) => `${one.value} ${percent(one.probability)}`).join(", ");
  const facts = [
    pairs.length > 0 && `Matched: ${pairs.map(([before, now]) => (before === now ? now : `${before} ≈ ${now}`)).join(", ")}`,
    verdict.match?.span && verdict.match.earlier_span && `Audio: ${seconds(verdict.match.earlier_span)} s ≈ ${seconds(verdict.match.span)} s`,
    ...Object.entries(verdict.values).map(([slot, values]) => likely(values) && `${slot}: ${likely(values)}`),
    verdict.sources.length > 0 && `Evidence: ${verdict.sources.join(", ")}`,
  ];
  const hypotheses = turn.nbest.map(({ text, score }) =>
    element("li", {}, highlighted(text, matched), score !== undefined && quiet(`  ${score}`)));
  const evidence = Object.entries(verdict.evidence).map(([name, value]) =>
    element("div", {}, quiet(name), String(Math.round(value * 100) / 100)));
  return element("div", { className: "details" },
    hypotheses.length > 1 && element("ol", {}, hypotheses),
    element("div", {}, facts.filter(Boolean).map((fact) => element("p", {}, fact))),
    pictures.map(drawPicture),
    element("div", { className: "evidence" }, evidence));
}

function turnView(number, { log, verdicts, matched: matches, pictures }, index) {
  const [turn, verdict] = [log.turns[index], verdicts[index]];
  const later = verdicts.slice(index + 1, index + 1 + overview.window).filter((one) => one.repeats === index);
  const matched = [...matches[index][1], ...later.flatMap((one) => matches[one.turn][0])];
  const clip = block(`audio-${number}-${index}`);
  const silent = turn.spoken === false ? "(not speech, or withheld)" : "(no transcript)";
  const details = element("details", {}, element("summary", { className: "quiet" }, "evidence"));
  details.addEventListener("toggle", () => details.append(explanation(turn, verdict, matched, pictures[index])), { once: true });
  const judged = index > 0 && turn.spoken !== false;
  const view = element("div", { className: "turn" },
    turn.bot && line("bot", quiet(turn.bot.text, turn.bot.asks && element("span", { className: "tag" }, `asks ${turn.bot.asks}`))),
    line(`turn ${index}`,
      element("div", { className: "bar" },
        heard(turn) ? element("bdi", { className: "said" }, highlighted(heard(turn), matched)) : quiet(silent),
        (judged || verdict.repeats !== null) && element("span", {}, verdictText(verdict)),
        judged && markControls(number, log, verdict)),
      clip && element("audio", { controls: true, preload: "metadata", src: clip }),
      (judged || turn.nbest.length > 1) && details));
  view.dataset.zone = verdict.repeats === null ? verdict.zone : "repeat";
  return view;
}

function showCall(number) {
  const call = block(`call-${number}`);
  const more = element("button", {}, "More turns");
  let shown = 0;
  more.onclick = () => {
    const next = call.verdicts.slice(shown, (shown += TURNS_AT_A_TIME));
    more.before(...next.map((verdict) => turnView(number, call, verdict.turn)));
    more.hidden = shown >= call.verdicts.length;
  };
  byId("call").replaceChildren(element("h3", {}, call.log.id), more);
  more.click();
  byId("call").scrollTop = 0;
  entries.forEach((entry, other) => (entry.ariaCurrent = String(other === number)));
}

function listEntry(call, number) {
  const stops = [...call.zones].map((zone, turn) => `${ZONE_COLOURS[zone]} 0 ${((turn + 1) * 100) / call.zones.length}%`);
  return element("button", { onclick: () => showCall(number) },
    element("span", {}, call.id),
    quiet(`${counted(call.repeats, "repeat")} in ${counted(call.zones.length, "turn")}`),
    element("span", { className: "strip", style: `background: linear-gradient(to right, ${stops})` }));
}

function showList() {
  const wanted = byId("search").value.trim().toLowerCase();
  const passes = (call) =>
    (!filter || call[filter.kind].includes(filter.value)) && (call.text.includes(wanted) || call.id.toLowerCase().includes(wanted));
  const numbers = [...overview.calls.keys()].filter((number) => passes(overview.calls[number]));
  byId("list").replaceChildren(...numbers.map((number) => entries[number]));
  Object.assign(byId("filter"), { hidden: !filter, textContent: `✕ ${filter?.value}` });
  if (numbers.length) showCall(numbers[0]);
  else byId("call").replaceChildren(quiet("No call on this page matches."));
}

function setFilter(chosen) {
  filter = chosen;
  showList();
  byId("calls").scrollIntoView();
}

const entries = overview.calls.map(listEntry);
for (const link of document.querySelectorAll("[data-filter]")) {
  link.onclick = () => setFilter({ kind: link.dataset.filter, value: link.dataset.value });
}
byId("filter").onclick = () => setFilter(null);
byId("search").oninput = showList;
if (overview.audioLeftOut) byId("audio-note").textContent = `To keep the page small, it leaves out ${counted(overview.audioLeftOut, "clip")}.`;
showList();
