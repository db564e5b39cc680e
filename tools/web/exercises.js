// Gives each exercise a Check button, and keeps the learner's work. Python does all the judging.

import { make } from "./dom.js";

const STORE = "mclib-exercise-v1:"; // then its name. A new format needs a new number, and a migration
const TIME_LIMIT = 5000; // ms before Python is interrupted
const GRACE = 2000; // ms more before it is thrown away, for a loop that no interrupt reaches
const exercises = [...document.querySelectorAll("[data-exercise]")];
let python = null;
let lastCheck = Promise.resolve();

/** Promise the worker's next message. If it fails instead, the next check starts a new one. */
function nextMessage(worker, failure, milliseconds) {
  return new Promise((resolve, reject) => {
    const fail = () => {
      worker.terminate();
      python = null;
      reject(new Error(failure));
    };
    const timer = milliseconds && setTimeout(fail, milliseconds);
    worker.onerror = () => {
      clearTimeout(timer);
      fail();
    };
    worker.onmessage = ({ data }) => {
      clearTimeout(timer);
      resolve(data);
    };
  });
}

function startedPython() {
  if (!python) {
    const worker = new Worker("_static/python/worker.js", { type: "module" });
    const failure = "Python could not be loaded. Check your connection, and press Check again.";
    python = nextMessage(worker, failure).then(() => worker);
  }
  return python;
}

async function judged(code, description) {
  try {
    const worker = await startedPython();
    worker.postMessage({ code, description, milliseconds: TIME_LIMIT });
    const failure = "It was stopped, for taking too much time or memory. Does every loop end?";
    return await nextMessage(worker, failure, TIME_LIMIT + GRACE);
  } catch ({ message }) {
    return { error: message };
  }
}

function showScore() {
  const right = exercises.filter(({ dataset }) => dataset.status === "right").length;
  document.querySelector(".score").textContent = `${right} of ${exercises.length} right`;
}

function enliven(exercise) {
  const { name } = exercise.dataset;
  const [box, needs] = exercise.querySelectorAll("textarea, .needs");
  const check = make("button", { type: "button" }, "Check");
  const again = make("button", { type: "button" });
  const printed = make("pre", { className: "printed" });
  const reply = make("p", { className: "reply", role: "status" });
  let work = { code: box.defaultValue };
  let undone = null; // the work that going back to the outline replaced

  function showWork() {
    if (box.value !== work.code) box.value = work.code;
    box.rows = work.code.split("\n").length + 1;
    printed.textContent = work.printed ?? "";
    reply.textContent = work.reply ?? work.error ?? "";
    exercise.dataset.status = work.status ?? "";
    again.textContent = undone ? "Undo" : "Back to the outline";
    showScore();
  }

  function keep(newer, replaced = null) {
    [work, undone] = [newer, replaced];
    showWork();
    try {
      localStorage.setItem(STORE + name, JSON.stringify(work));
    } catch {
      needs.textContent =
        "This browser does not let the page keep your work, so copy it somewhere.";
    }
  }

  function recall() {
    try {
      const stored = JSON.parse(localStorage.getItem(STORE + name));
      if (typeof stored?.code === "string") work = stored;
    } catch {} // `keep` says so, once there is something to lose
    showWork();
  }

  check.onclick = () => {
    if (exercise.ariaBusy) return;
    exercise.ariaBusy = "true";
    reply.textContent = "Checking…";
    const { code } = work;
    lastCheck = lastCheck.then(async () => {
      const result = await judged(code, exercise.dataset.exercise);
      exercise.ariaBusy = null;
      keep({ code: work.code, ...result }, undone);
    });
  };
  again.onclick = () => (undone ? keep(undone) : keep({ code: box.defaultValue }, work));
  box.oninput = () => keep({ ...work, code: box.value });
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    check.click();
  };
  addEventListener("storage", ({ key }) => key === STORE + name && recall()); // another tab's work

  if (!("checkable" in exercise.dataset)) check.hidden = true;
  else if (location.protocol === "file:") {
    check.hidden = true;
    needs.firstChild.data =
      "Checking needs this folder to be served, as by “python -m http.server”, or ";
  } else {
    needs.replaceChildren();
    box.onfocus = () => startedPython().catch(() => {}); // a check reports the failure
  }
  box.readOnly = false;
  box.after(make("div", { className: "buttons" }, check, again), printed, reply);
  recall();
}

if (exercises.length) {
  const score = make("span", { className: "score" });
  document.querySelector(".header-article-items__start").append(score);
  exercises.forEach(enliven);
}
