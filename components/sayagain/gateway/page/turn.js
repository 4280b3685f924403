// One caller turn as a card. Every text goes in through textContent.

import { RATE } from "./microphone.js";

const SHOWN_HYPOTHESES = 4;
const percent = (share) => `${Math.round(100 * share)}%`;

export function element(tag, className, textContent = "") {
  return Object.assign(document.createElement(tag), { className, textContent });
}

// `recordings` holds the samples of the call's turns by number, this one included.
export function turnCard({ text, nbest, grammar, verdict }, recordings) {
  const card = document.querySelector("#turn").content.firstElementChild.cloneNode(true);
  const part = (name) => card.querySelector(`.${name}`);
  part("text").textContent = text;
  if (verdict) {
    card.dataset.zone = verdict.zone;
    part("number").textContent = `Turn ${verdict.turn + 1}`;
    part("repair").textContent = repair(verdict);
  }
  if (!grammar) {
    part("evidence").remove();
    return card;
  }
  part("nbest").append(...nbest.slice(0, SHOWN_HYPOTHESES).map((h) => element("li", "", h.text)));
  const listened = [...grammar.slots, ...(grammar.open ? ["any words"] : [])].join(" and ");
  const bySound = percent(grammar.probability);
  part("grammar").textContent = `Listened for ${listened} (${bySound} repeat by sound).`;

  const { probability, zone } = verdict ?? grammar;
  const [low, high] = grammar.gray;
  part("probability").textContent = `${percent(probability)}, ${zone}`;
  part("new").style.width = percent(low);
  part("gray").style.width = percent(high - low);
  part("needle").style.left = percent(probability);
  if (verdict?.match) part("match").append(...match(verdict, recordings));
  return card;
}

function* match({ turn, repeats, kind, match }, recordings) {
  const pairs = match.words.map(([earlier, later]) => `“${earlier}” ≈ “${later}”`).join(", ");
  yield element("p", "", `A ${kind} repeat of turn ${repeats + 1}${pairs && `: ${pairs}`}`);
  for (const [number, span] of [[repeats, match.earlier_span], [turn, match.span]]) {
    if (!span || !recordings.has(number)) continue;
    const [start, end] = span.map((seconds) => seconds.toFixed(2));
    yield element("p", "note", `Turn ${number + 1}, ${start} to ${end} s`);
    yield waveform(recordings.get(number), span);
  }
}

function waveform(samples, [start, end]) {
  const canvas = Object.assign(element("canvas", "span"), { width: 720, height: 64 });
  const pen = canvas.getContext("2d");
  const step = Math.ceil((4 * samples.length) / canvas.width);
  const peak = (part) => part.reduce((most, sample) => Math.max(most, Math.abs(sample)), 1e-4);
  const scale = canvas.height / peak(samples);
  for (let first = 0; first < samples.length; first += step) {
    const height = Math.max(2, scale * peak(samples.subarray(first, first + step)));
    pen.fillStyle = start * RATE <= first && first < end * RATE ? "#dd6b20" : "#8a94a3";
    pen.fillRect((4 * first) / step, (canvas.height - height) / 2, 3, height);
  }
  return canvas;
}

function repair({ advice, slot, values, refused, attempt }) {
  const best = values[slot]?.[0];
  const value = best && `${best.value} (${percent(best.probability)})`;
  const action = {
    confirm: `confirm ${value} as the ${slot}`,
    replace: `replace the ${slot} with ${value}`,
    reask: "ask again",
    escalate: `escalate after ${attempt} attempts`,
  }[advice];
  if (!action) return "";
  return `Repair: ${action}.${refused.length ? ` Refused: ${refused.join(", ")}.` : ""}`;
}
