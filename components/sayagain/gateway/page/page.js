import { decode, record, wav } from "./microphone.js";
import { element, turnCard } from "./turn.js";

const LONGEST_TURN_MS = 59_000;
const find = (selector) => document.querySelector(selector);
// A fragment is never sent to a server, so the token stays out of access logs.
// A plus sign in it, as base64 has, is no space.
const token = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token");

let call, recordings, stopRecording, recordingTimer;

function newCall() {
  call = `page-${crypto.getRandomValues(new Uint32Array(4)).join("")}`;
  recordings = new Map();
  find("#call").replaceChildren();
  find("#status").textContent = "";
  suggest(find("#clips button"));
}

function suggest(clip) {
  find("#clips .next")?.classList.remove("next");
  clip?.classList.add("next");
}

// Runs one action at a time, and shows what went wrong with it.
async function attempt(action) {
  const controls = document.querySelectorAll("button, input");
  const focused = document.activeElement;
  for (const control of controls) control.disabled = true;
  find("#status").textContent = "";
  try {
    await action();
  } catch (error) {
    find("#status").textContent = error.message;
  }
  for (const control of controls) control.disabled = stopRecording && control.id !== "talk";
  focused.focus({ preventScroll: true });
}

async function send(body, samples) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(`calls/${call}/turns`, { method: "POST", headers, body });
  const turn = await response.json();
  if (!response.ok) throw new Error(turn.error);
  if (!turn.text) throw new Error("No words were heard. Try again.");
  if (turn.verdict && samples) recordings.set(turn.verdict.turn, samples);
  const replies = turn.messages.filter((message) => message.text);
  find("#call").append(turnCard(turn, recordings), ...replies.map((m) => element("li", "bot", m.text)));
  find("#call").lastChild.scrollIntoView({ block: "nearest" });
}

async function toggleRecording() {
  const stop = stopRecording;
  clearTimeout(recordingTimer);
  stopRecording = stop ? undefined : await record();
  find("#talk").ariaPressed = String(!stop);
  find("#talk").textContent = stop ? "Press to talk" : "Listening. Press to send";
  if (stop) {
    const samples = await stop();
    await send(wav(samples), samples);
  } else {
    recordingTimer = setTimeout(() => attempt(toggleRecording), LONGEST_TURN_MS);
  }
}

async function play(file, button) {
  const url = `page/clips/${file}`;
  // A machine without speakers can still send the clip.
  new Audio(url).play().catch(() => {});
  const bytes = await (await fetch(url)).arrayBuffer();
  await send(new Blob([bytes], { type: "audio/flac" }), await decode(bytes));
  suggest(button.parentElement.nextElementSibling?.firstChild);
}

for (const { file, label } of await (await fetch("page/clips/clips.json")).json()) {
  const button = element("button", "", label);
  button.onclick = () => attempt(() => play(file, button));
  find("#clips").appendChild(element("li", "")).append(button);
}
find("#talk").onclick = () => attempt(toggleRecording);
find("#restart").onclick = newCall;
find("#typing").onsubmit = (event) => {
  event.preventDefault();
  const json = JSON.stringify({ text: event.target.text.value });
  event.target.reset();
  attempt(() => send(new Blob([json], { type: "application/json" })));
};
newCall();
