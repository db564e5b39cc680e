// Keeps the frames that Python drew, asks for more, and shows them. It computes nothing.
//
// A frame is named by the texts in the explorer's fields. A field has `text()`. A slider also has
// `stops`, which never change, and `place()`. A packet of frames is made by `packed` in viewer.py.

const SLICE = 25; // ms of drawing in one request: the longest that a move should wait behind
const MOST_REQUESTS = 6; // on their way at once, which keeps a distant kernel busy
const PAUSE = 250; // ms without a move
const ALLOWANCE = 2000; // ms of drawing ahead after each touch, and on coming into view
const FINE = 90; // stops. On a finer slider a drag passes more of them than the screen can show
const PATIENCE = 2000; // ms before an idle kernel is asked again
const PLAY_INTERVAL = 400; // ms

/** Put frames into `element`, replacing only the layers that differ. */
function painter(element, box) {
  element.classList.add("mclib-viewer");
  element.innerHTML = `<p></p><svg role="img" viewBox="${box.join(" ")}"></svg>`;
  const [notice, svg] = element.children;
  svg.style.aspectRatio = box.slice(2).join("/");
  // A page has one set of ids, and a clip path in a hidden tab would clip nothing here.
  const scope = Math.random().toString(36).slice(2);
  let shown = [];

  function say(text) {
    if (notice.textContent === text) return;
    notice.role = text ? "alert" : null;
    notice.textContent = text;
  }

  function paint({ layers, alt, error }) {
    if (error || layers === shown) return;
    while (svg.children.length > layers.length) svg.lastChild.remove();
    layers.forEach((layer, i) => {
      if (!svg.children[i]) svg.insertAdjacentHTML("beforeend", "<g></g>");
      if (layer === shown[i]) return;
      svg.children[i].innerHTML = layer.replace(/( id="|href="#|="url\(#|: url\(#)/g, `$1${scope}`);
    });
    svg.ariaLabel = alt;
    shown = layers;
  }

  return { svg, say, paint };
}

/**
 * Keep `element` showing the part `box` of the frame for `fields`. Call `refresh` when one changes.
 * `ask(wanted, canWait)` promises a packet, which may lack some of them. Only if the explorer may
 * look `ahead` are frames kept. `notice()` gives a line to show in place of a frame's own error.
 */
export function viewer(element, box, fields, ask, ahead = true, notice = () => "") {
  const { svg, say, paint } = painter(element, box);
  const frames = new Map();
  const asked = new Set();
  const texts = () => fields.map((field) => field.text());
  const nameWith = (field, text) => JSON.stringify(texts().with(fields.indexOf(field), text));
  let trail = []; // the names passed since the frame on show
  let urgent = false;
  // Looking ahead: along which sliders, the last moves of a touched one, and how it is going.
  const run = { along: [], moves: [], spent: 0, cost: SLICE / 2, lag: 0, flying: 0, next: 0 };

  /** `passed` lists the stops of `field` that its handle has just jumped over. */
  function refresh(field, passed = []) {
    const name = JSON.stringify(texts());
    const newer = [...passed.map((text) => nameWith(field, text)), name];
    trail = [...trail.filter((older) => !newer.includes(older)), ...newer];
    const newest = trail.findLastIndex((visited) => frames.has(visited));
    if (newest >= 0) {
      paint(frames.get(trail[newest]));
      trail = trail.slice(newest);
    }
    svg.ariaBusy = String(!frames.has(name));
    say(notice() || (frames.get(trail[0])?.error ?? ""));
    // One at a time, or a drag would queue up frames that it has passed.
    if (frames.has(name) || asked.has(name) || urgent) return;
    urgent = true;
    request([name], false, () => {
      urgent = false;
    });
  }

  function receive(packet) {
    // Keeping only the frames that one slider can reach from here bounds the memory.
    const here = texts();
    for (const [name, frame] of frames) {
      const differing = fields.filter((_, i) => frame.texts[i] !== here[i]);
      if (!ahead || differing.length > 1 || differing.some((f) => !f.stops)) frames.delete(name);
    }
    for (const frame of packet.frames) {
      const layers = frame.layers.map((i) => packet.layers[i]);
      frames.set(JSON.stringify(frame.texts), { ...frame, layers });
    }
    refresh();
  }

  async function request(names, canWait, onReply) {
    for (const name of names) asked.add(name);
    const wanted = names.map((name) => JSON.parse(name));
    const packet = await ask(wanted, canWait);
    for (const name of names) asked.delete(name);
    onReply(packet);
    receive(packet);
  }

  /** Fetch frames along some sliders: one that has just been touched or moved, or all, or none. */
  function lookAlong(sliders) {
    const place = sliders.length === 1 ? sliders[0].place() : null;
    if (sliders[0] !== run.along[0] || sliders.length !== run.along.length) run.moves = [];
    if (run.moves.at(-1)?.place !== place) {
      const time = run.moves.length ? performance.now() : -Infinity;
      run.moves = [...run.moves.slice(-5), { time, place }];
    }
    Object.assign(run, { along: ahead ? sliders : [], spent: 0 });
    look();
  }

  function look() {
    clearTimeout(run.timer);
    if (run.flying >= MOST_REQUESTS || run.spent > ALLOWANCE) return;
    const count = Math.max(1, Math.round(SLICE / run.cost));
    const missing = run.along.flatMap(missingAlong).sort((a, b) => a.rank - b.rank);
    if (!missing.length) return;
    const now = performance.now();
    if (now >= Math.max(run.next, missing[0].due)) {
      // Asking at the pace of the drawing keeps a distant kernel busy, and a near one free of backlog.
      run.next = now + count * run.cost;
      run.flying++;
      const names = missing.slice(0, count).map(({ name }) => name);
      request(names, true, ({ frames: drawn, ms }) => {
        if (drawn.length) {
          run.cost = (run.cost + ms / drawn.length) / 2;
          run.lag = performance.now() - now;
        } else run.next = performance.now() + 2 * SLICE; // the kernel is behind
        run.spent += ms ?? 0;
        run.flying--;
      }).then(look);
    }
    run.timer = setTimeout(look, Math.max(run.next, missing[0].due) - now);
  }

  /** Rank the frames along a slider by their nearness to where its handle is when they arrive. */
  function missingAlong(field) {
    const [now, last] = [performance.now(), run.moves.at(-1)];
    const first = run.moves.find(({ time }) => now - time < 100) ?? last;
    const speed = first === last ? 0 : (last.place - first.place) / (now - first.time + 1);
    const [place, { length }] = [field.place(), field.stops];
    const stride = Math.ceil(length / FINE);
    return field.stops
      .map((text, stop) => {
        const beyond = stop - place - speed * run.lag;
        const distance = Math.abs(beyond) * (beyond * speed < 0 ? 10 : 1);
        const isCoarse = stop % stride === 0 || Math.abs(stop - place) < 3;
        // Between single steps, far frames wait for a pause, to leave the processor to the picture.
        const due = speed ? now : last.time + Math.min(20 * (distance - 1), PAUSE);
        return { rank: (distance / length) * (isCoarse ? 1 : 4), due, name: nameWith(field, text) };
      })
      .filter(({ name }) => !frames.has(name) && !asked.has(name));
  }

  /** JupyterLab holds on to a view after its cell has run again, so let go of what is large. */
  function close() {
    lookAlong([]);
    frames.clear();
    svg.replaceChildren();
  }

  return { refresh, receive, lookAlong, close };
}

/** Make `button` call `step` until that returns false. Returns a function that stops it. */
export function playWith(button, step, rewind) {
  let timer;
  const stop = () => {
    timer = clearInterval(timer);
    button.textContent = "Play";
  };
  button.onclick = () => {
    if (timer) return stop();
    if (!step()) rewind();
    timer = setInterval(() => step() || stop(), PLAY_INTERVAL);
    button.textContent = "Pause";
  };
  return stop;
}

// What follows joins a viewer to ipywidgets' controls and to the kernel.

/**
 * What the person has entered, for all views of one explorer. It travels as one complete set of
 * texts. Until the kernel has answered the latest set, nothing that it says can move a control.
 */
function kernelLink(model, signal) {
  const changes = new EventTarget();
  const announce = (kind) => changes.dispatchEvent(new Event(kind));
  const link = { texts: model.get("taken").texts, changes, announce, isGone: () => false };
  const requests = new Map();
  let entry = null; // the ticket of the set that awaits an answer: "" until it is sent
  let timer;
  let quietSince = 0;

  function send(message = {}) {
    const ticket = Math.random().toString(36);
    if (entry === "") [entry, message.entered] = [ticket, link.texts];
    if (link.isGone() || !(message.entered || message.wanted)) return;
    quietSince = performance.now();
    model.send({ ...message, ticket, sent: Date.now() });
    return ticket;
  }

  link.ask = (wanted, canWait) =>
    new Promise((resolve) => requests.set(send({ wanted, can_wait: canWait }), resolve));

  /** A slider's moves wait a moment, since each of the kernel's replies makes JupyterLab repaint. */
  link.enter = (texts, delay = 0) => {
    Object.assign(link, { texts, refusal: "" });
    if (entry !== "" || !delay) {
      clearTimeout(timer);
      timer = setTimeout(send, delay);
    }
    entry = "";
  };

  model.on("msg:custom", (packet) => {
    quietSince = performance.now();
    requests.get(packet.ticket)?.(packet);
    requests.delete(packet.ticket);
  });
  model.on("change:taken", () => {
    const { ticket, texts, refusal } = model.get("taken");
    if (entry === null) announce("stop"); // Python has set the controls
    if (entry === null || entry === ticket) {
      entry = null;
      Object.assign(link, { texts, refusal });
    }
    announce("change");
  });

  // Messages are lost with the connection, and when an interrupt lands between two frames.
  const watch = setInterval(() => {
    const { connectionStatus = "connected", status = "idle" } = model.widget_manager.kernel ?? {};
    const wasOffline = link.offline;
    link.offline = connectionStatus !== "connected";
    if (link.offline !== wasOffline) announce("change");
    const isLate = status === "idle" && performance.now() - quietSince > PATIENCE;
    if (link.offline || link.isGone() || !(wasOffline || isLate)) return;
    if (entry) entry = "";
    send();
    for (const resolve of requests.values()) resolve({ frames: [] });
    requests.clear();
  }, 200);
  signal.addEventListener("abort", () => clearInterval(watch));
  return link;
}

/** Let a person type over a slider's value. Returns a function that shows a value there. */
function typeOver(readout, bar, text, enter) {
  let isEdited = false;
  const finish = (typed) => {
    isEdited = false;
    if (typed && typed !== text()) enter(typed);
    readout.textContent = text();
  };
  readout.oninput = () => {
    isEdited = true;
  };
  readout.onfocus = () => getSelection().selectAllChildren(readout);
  readout.onmousedown = (event) => {
    if (document.activeElement === readout) return;
    event.preventDefault(); // or the click would undo the selection
    readout.focus();
  };
  readout.onblur = () => finish(isEdited && readout.textContent.trim());
  readout.onkeydown = (event) => {
    if (event.key === "Escape") finish("");
    else if (event.key !== "Enter") return;
    event.preventDefault();
    event.stopPropagation();
    readout.blur();
  };
  // Grabbing a handle does not take the focus.
  bar.addEventListener("pointerdown", ({ target }) => target === readout || readout.blur(), true);
  return () => {
    if (!isEdited && readout.textContent !== text()) readout.textContent = text();
  };
}

/** Take over an ipywidgets slider, whose own messages would be a second owner of its value. */
function joinSlider(element, bar, field) {
  const track = element.querySelector(".slider").noUiSlider;
  const [handle, readout] = element.querySelectorAll(".noUi-handle, .widget-readout");
  handle.ariaLabel = field.name;
  Object.assign(readout, { role: "textbox", ariaLabel: `Type ${field.name}` });
  track.off("update");
  track.off("change");
  track.on("slide", ([stop]) => field.move(stop));
  // From a typed value, an arrow key goes to the stop on that side of it.
  const stepOff = (event) => {
    const way = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!way || event.target !== handle || Number.isInteger(field.place())) return;
    event.stopPropagation();
    event.preventDefault();
    field.step(way);
  };
  element.addEventListener("keydown", stepOff, true);
  const showText = typeOver(readout, bar, field.text, field.enter);
  return () => {
    const stop = Math.min(Math.max(Math.floor(field.place()), 0), field.stops.length - 1);
    if (track.get() !== stop) track.set(stop);
    handle.ariaValueText = field.text();
    showText();
  };
}

function joinBox(box, _, field) {
  box.oninput = () => field.enter(box.value);
  return () => {
    if (box.value !== field.text()) box.value = field.text();
  };
}

function joinButtons(bar, fields, link, reset, signal) {
  for (const player of bar.querySelectorAll(".mclib-player")) {
    const field = fields.find(({ id }) => id === player.dataset.slider);
    const [play, back, forward] = player.children;
    const forwards = () => field.step(1);
    const stop = playWith(play, forwards, () => field.move(0));
    link.changes.addEventListener("stop", stop, { signal });
    signal.addEventListener("abort", stop);
    back.onclick = () => field.step(-1);
    forward.onclick = forwards;
  }
  bar.querySelector(".mclib-reset").onclick = reset;
}

async function show(link, { model, el, signal }) {
  const manager = model.widget_manager;
  const settings = model.get("settings");
  const itself = await manager.get_model(settings.id);
  // ipywidgets notices a restart, but not a kernel that crashed or was shut down.
  link.isGone = () =>
    !itself.comm_live || manager.kernel === null || manager.kernel?.hasComm(settings.id) === false;
  const notice = () =>
    link.isGone() ? settings.asleep : link.offline ? settings.offline : link.refusal;
  const { announce } = link;

  const fields = settings.fields.map((field, i) => ({
    ...field,
    text: () => link.texts[i],
    place() {
      const stop = field.stops.indexOf(link.texts[i]);
      return stop < 0 ? model.get("taken").places[i] : stop;
    },
    enter(text, delay, passed) {
      link.enter(link.texts.with(i, text), delay);
      view.refresh(fields[i], passed);
      announce("change");
      if (passed) view.lookAlong([fields[i]]);
    },
    move(stop) {
      const from = Math.round(this.place());
      const { stops } = field;
      const passed =
        stop > from ? stops.slice(from + 1, stop) : stops.slice(stop + 1, from).reverse();
      if (stops[stop] !== this.text()) this.enter(stops[stop], 2 * SLICE, passed.slice(-3));
    },
    step(way) {
      const stop = (way > 0 ? Math.floor : Math.ceil)(this.place()) + way;
      if (stop in field.stops) this.move(stop);
      return stop in field.stops;
    },
  }));
  const view = viewer(el, [0, 0, ...settings.size], fields, link.ask, settings.ahead, notice);
  const receive = () => view.receive(model.get("latest"));
  model.on("change:latest", receive);
  receive();
  signal.addEventListener("abort", view.close);

  function join(bar) {
    const elements = [...bar.querySelectorAll(".mclib-slider, .mclib-grid input")];
    const shows = fields.map((f, i) => (f.stops ? joinSlider : joinBox)(elements[i], bar, f));
    const update = () => {
      view.refresh();
      for (const showField of shows) showField();
      const { texts } = model.get("taken");
      const isBehind = fields.some((field, i) => !field.stops && field.text() !== texts[i]);
      bar.classList.toggle("mclib-behind", isBehind);
    };
    link.changes.addEventListener("change", update, { signal });
    update();
    const reset = () => {
      announce("stop");
      link.enter(settings.opening);
      announce("change");
    };
    joinButtons(bar, fields, link, reset, signal);

    // Look along the slider that has the pointer or the focus, or else all that are in view.
    const sliders = fields.filter((field) => field.stops);
    let isInView = false;
    const touch = (element) => {
      const touched = sliders.filter((field) => elements[fields.indexOf(field)].contains(element));
      const isTyping = bar.querySelector(":is([role=textbox], input):focus");
      const isElsewhere = !bar.matches(":hover") && document.querySelector(".mclib-slider:hover");
      const untouched = isInView && !isElsewhere ? sliders : [];
      view.lookAlong(isTyping ? [] : touched.length ? touched : untouched);
    };
    for (const type of ["pointermove", "focusin"]) {
      bar.addEventListener(type, (event) => event.buttons || touch(event.target));
    }
    bar.addEventListener("pointerleave", (event) => event.buttons || touch(document.activeElement));
    bar.addEventListener("focusout", (event) => touch(event.relatedTarget));
    const inView = new IntersectionObserver((entries) => {
      isInView = entries.at(-1).isIntersecting;
      touch(document.activeElement);
    });
    inView.observe(bar);
    signal.addEventListener("abort", () => inView.disconnect());
  }

  // The controls can be reached only once this view has its place beside them.
  const placed = new ResizeObserver(() => {
    if (!el.previousElementSibling) return;
    placed.disconnect();
    join(el.previousElementSibling);
  });
  placed.observe(el);
}

export default () => {
  let link;
  return {
    initialize({ model, signal }) {
      link = kernelLink(model, signal);
    },
    render: (context) => show(link, context),
  };
};
