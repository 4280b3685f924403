// The owner's marks. Saved, they are a call log whose marked turns carry `truth`.

// Marks outlive a reload, kept apart for each page by a hash of its calls.
const pageHash = [...JSON.stringify(overview.calls.map(({ id, text }) => [id, text]))]
  .reduce((hash, character) => (Math.imul(hash, 31) + character.codePointAt(0)) | 0, 0);
const STORAGE_KEY = `sayagain-marks-1-${pageHash}`;
// By "call-turn": the turn's `truth.repeats`.
let marks = {};
let unsaved = false;
try {
  marks = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? {};
} catch {
  // Storage is switched off: marks last until the page closes.
}

function markOf(number, log, index) {
  const key = `${number}-${index}`;
  if (key in marks) return marks[key];
  const { truth } = log.turns[index];
  return truth && !truth.unsure ? (truth.repeats ?? []) : null;
}

function setMark(number, index, repeats) {
  if (repeats) marks[`${number}-${index}`] = repeats;
  else delete marks[`${number}-${index}`];
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(marks));
  } catch {
    unsaved = true;
  }
  showMarkCount();
}

function showMarkCount() {
  const count = Object.keys(marks).length;
  byId("mark-count").textContent = counted(count, "new mark");
  byId("save").disabled = !count;
}

// Labels that the log held already are saved too, so marking can go on from a saved file.
function labelledCall(number) {
  const { log } = block(`call-${number}`);
  log.turns.forEach((turn, index) => {
    const repeats = marks[`${number}-${index}`];
    if (repeats) turn.truth = { ...turn.truth, unsure: undefined, repeats };
  });
  return log.turns.some((turn) => turn.truth) ? `${JSON.stringify(log)}\n` : "";
}

function saveMarks() {
  const file = new Blob(overview.calls.map((_, number) => labelledCall(number)), { type: "application/jsonl" });
  element("a", { href: URL.createObjectURL(file), download: "marks.jsonl" }).click();
  unsaved = false;
}

// Right and wrong, and for a marked repeat, the turn that it repeats.
function markControls(number, log, verdict) {
  const index = verdict.turn;
  const flagged = verdict.repeats !== null;
  const repeatOf = (turn) => [{ turn, kind: verdict.kind ?? "total" }];
  const earlier = Array.from({ length: Math.min(index, overview.window) }, (_, back) => index - 1 - back);
  const controls = element("span", { className: "push" });
  const choose = (repeats, focus) => {
    setMark(number, index, repeats);
    draw();
    controls.querySelector(focus)?.focus();
  };
  const draw = () => {
    const mark = markOf(number, log, index);
    const repeated = mark?.filter(({ turn }) => earlier.includes(turn)).map(({ turn }) => turn) ?? [];
    const button = (name, isRepeat) => {
      const pressed = mark !== null && repeated.length > 0 === isRepeat;
      const repeats = isRepeat ? repeatOf(verdict.repeats ?? index - 1) : [];
      // A second click takes a mark back. A click on a label from the log confirms it.
      const chosen = !pressed ? repeats : `${number}-${index}` in marks ? null : mark;
      const onclick = () => choose(chosen, `[name=${name}]`);
      return element("button", { name, ariaPressed: String(pressed), onclick }, name);
    };
    const options = earlier.map((turn) => new Option(`repeats turn ${turn}`, turn, false, turn === Math.max(...repeated)));
    const onchange = (event) => choose(repeatOf(Number(event.target.value)), "select");
    const which = repeated.length ? element("select", { ariaLabel: "Repeated turn", onchange }, options) : "";
    controls.replaceChildren(which, " ", button("right", flagged), " ", button("wrong", !flagged));
  };
  draw();
  return controls;
}

byId("save").onclick = saveMarks;
window.onbeforeunload = (event) => void (unsaved && event.preventDefault());
showMarkCount();
