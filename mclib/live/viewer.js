// Keeps the frames that Python drew, asks for more, and shows them. It computes nothing.
//
// A frame's key is the text in each of the explorer's fields. A field has `text()`, and `stops()`,
// which lists a slider's texts. A packet of frames is made by `packed` in viewer.py.

const SLICE = 25; // ms of drawing in one request: the longest that a move should wait behind
const QUEUE = 125; // ms of drawing asked for at once: the longest that a cell should wait behind
const PAUSE = 250; // ms without a move
const ALLOWANCE = 2000; // ms of drawing ahead after each touch

/** Put frames into `element`, replacing only the layers that differ. */
function painter(element, box) {
  element.classList.add("mclib-viewer");
  element.innerHTML = `<p></p><svg role="img" viewBox="${box.join(" ")}"></svg>`;
  const [notice, svg] = element.children;
  svg.style.aspectRatio = box.slice(2).join("/");
  // A page has one set of ids, and a clip path in a hidden tab would clip nothing here.
  const scope = Math.random().toString(36).slice(2);
  let last = null;
  let shown = [];

  function say(text) {
    if (notice.textContent === text) return;
    notice.role = text ? "alert" : null;
    notice.textContent = text;
  }

  function paint(frame) {
    if (frame === last) return; // which leaves any later notice standing
    last = frame;
    const { layers, alt, error } = frame;
    say(error);
    if (error) return;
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
 * `ask(keys)` promises a packet. Without it, frames come only through `receive` and none is kept.
 */
export function viewer(element, box, fields, ask) {
  const { svg, say, paint } = painter(element, box);
  const frames = new Map();
  const asked = new Set();
  const texts = () => fields.map((field) => field.text());
  let trail = []; // the keys visited since the one on show
  let urgent = false;
  let ahead = null; // the slider being looked along, and how that is going

  function refresh() {
    const key = JSON.stringify(texts());
    trail = [...trail.filter((visited) => visited !== key), key];
    const newest = trail.findLastIndex((visited) => frames.has(visited));
    if (newest >= 0) {
      paint(frames.get(trail[newest]));
      trail = trail.slice(newest);
    }
    svg.ariaBusy = String(!frames.has(key));
    if (ask && !frames.has(key) && !asked.has(key) && !urgent) {
      urgent = true; // one at a time, or a drag would queue up frames that it has passed
      request([key], () => {
        urgent = false;
      });
    }
  }

  function receive(packet) {
    // Keeping only the frames that one slider can reach from here bounds the memory.
    const here = texts();
    for (const [key, frame] of frames) {
      const differing = fields.filter((_, i) => frame.key[i] !== here[i]);
      if (!ask || differing.length > 1 || differing.some((f) => !f.stops())) frames.delete(key);
    }
    for (const frame of packet.frames) {
      const layers = frame.layers.map((i) => packet.layers[i]);
      frames.set(JSON.stringify(frame.key), { ...frame, layers });
    }
    refresh();
  }

  async function request(keys, onReply) {
    for (const key of keys) asked.add(key);
    const packet = await ask(keys.map((key) => JSON.parse(key)));
    for (const key of keys) asked.delete(key);
    onReply(packet);
    receive(packet);
  }

  /** Fetch frames along `field`, which has just been touched or moved. Null stops that. */
  function lookAlong(field) {
    if (ahead?.field !== field) {
      const fresh = { field, cost: SLICE / 3, lag: 0, flying: 0, next: 0, moves: [] };
      ahead = ask && field?.stops() ? fresh : null;
    }
    if (!ahead) return;
    const [last] = ahead.moves.slice(-1);
    if (last?.place !== placeOf(field)) {
      const time = last ? performance.now() : -Infinity;
      ahead.moves = [...ahead.moves.slice(-5), { time, place: placeOf(field) }];
    }
    ahead.spent = 0;
    look(ahead);
  }

  function look(run) {
    clearTimeout(run.timer);
    const count = Math.max(1, Math.round(SLICE / run.cost));
    const full = run.flying && (run.flying + 1) * count * run.cost > QUEUE;
    if (run !== ahead || full || run.spent > ALLOWANCE) return;
    const wanted = nearestMissing(run).slice(0, count);
    if (!wanted.length) return;
    const now = performance.now();
    if (now >= Math.max(run.next, wanted[0].due)) {
      // Asking at the pace of the drawing keeps a distant kernel busy, and a near one free of backlog.
      run.next = now + Math.min(count * run.cost, run.lag || SLICE);
      run.flying++;
      const note = ({ frames: drawn, ms }) => {
        Object.assign(run, { cost: ms / drawn.length, lag: performance.now() - now });
        run.spent += ms;
        run.flying--;
      };
      request(
        wanted.map(({ key }) => key),
        note,
      ).then(() => look(run));
    }
    run.timer = setTimeout(() => look(run), Math.max(run.next, wanted[0].due) - now);
  }

  /** List the frames along a slider, nearest first to where its handle will be when they arrive. */
  function nearestMissing({ field, moves, lag }) {
    const [now, here, last] = [performance.now(), texts(), moves.at(-1)];
    const first = moves.find(({ time }) => now - time < 100) ?? last;
    const speed = first === last ? 0 : (last.place - first.place) / (now - first.time + 1);
    return field
      .stops()
      .map((text, stop) => {
        const beyond = stop - last.place - speed * lag;
        const distance = Math.abs(beyond) * (beyond * speed < 0 ? 10 : 1);
        // Between single steps, far frames wait for a pause, to leave the processor to the picture.
        const due = speed ? now : last.time + Math.min(20 * (distance - 1), PAUSE);
        return { distance, due, key: JSON.stringify(here.with(fields.indexOf(field), text)) };
      })
      .filter(({ key }) => !frames.has(key) && !asked.has(key))
      .sort((a, b) => a.distance - b.distance);
  }

  /** JupyterLab holds on to a view after its cell has run again, so let go of what is large. */
  function close() {
    ahead = null;
    frames.clear();
    svg.replaceChildren();
  }

  return { refresh, receive, lookAlong, say, close };
}

const placeOf = (field) => field.stops().indexOf(field.text());

// What follows joins a viewer to ipywidgets' controls and to the kernel.

/** ipywidgets leaves its sliders and Play buttons with no names for a screen reader. */
function nameControls(bar) {
  for (const slider of bar.querySelectorAll(".widget-slider")) {
    const name = slider.querySelector("label").textContent;
    const readout = slider.querySelector(".widget-readout");
    const handle = slider.querySelector(".noUi-handle");
    Object.assign(handle, { ariaLabel: name, ariaValueText: readout.textContent });
    Object.assign(readout, { role: "textbox", ariaLabel: `Type ${name}` });
  }
  for (const box of bar.querySelectorAll(".widget-text input")) box.ariaLabel = box.title;
  bar.querySelectorAll(".widget-play button").forEach((button, i) => {
    button.ariaLabel = ["Play or pause", "Stop", "Repeat"][i % 3];
  });
}

/** Send what is typed over a slider's value to Python, which reads it. */
function takeTyping(bar, fields, send, signal) {
  const onEnter = (event) => {
    if (event.key !== "Enter" || !event.target.matches(".widget-readout")) return;
    event.preventDefault();
    event.stopPropagation();
    event.target.blur();
  };
  const onLeave = ({ target }) => {
    if (!target.matches(".widget-readout")) return;
    const field = fieldAt(bar, fields, target);
    const text = target.textContent.trim();
    target.textContent = field.text();
    if (text !== field.text()) send(fields.map((f) => (f === field ? text : f.text())));
  };
  bar.addEventListener("keydown", onEnter, { signal });
  bar.addEventListener("focusout", onLeave, { signal });
}

function fieldAt(bar, fields, element) {
  const place = [...bar.querySelectorAll(".widget-slider")].findIndex((s) => s.contains(element));
  return fields.filter((field) => field.stops())[place];
}

/** Report the slider that the pointer or the focus is on. The buttons count as the first one. */
function followTouch(bar, fields, onTouch, signal) {
  const touch = (element) => {
    const idle = !bar.contains(element) || document.activeElement.matches("[role=textbox], input");
    onTouch(
      idle ? null : (fieldAt(bar, fields, element) ?? (element.closest("button") && fields[0])),
    );
  };
  for (const type of ["pointermove", "focusin"]) {
    bar.addEventListener(type, (event) => event.buttons || touch(event.target), { signal });
  }
  bar.addEventListener("pointerleave", () => touch(document.activeElement), { signal });
  bar.addEventListener("focusout", (event) => touch(event.relatedTarget), { signal });
}

/** Reset in the browser too, or a move that is still on its way to the kernel would undo it. */
function resetAtOnce(bar, widgets, opening, signal) {
  const reset = ({ target }) => {
    if (!bar.lastElementChild.contains(target)) return;
    bar.querySelector(".widget-play .fa-pause")?.click();
    widgets.forEach((widget, i) => {
      const index = widget.get("_options_labels")?.indexOf(opening[i]);
      if (index >= 0) widget.set({ index }).save_changes();
    });
  };
  bar.addEventListener("click", reset, { signal, capture: true });
}

/** Tell the kernel of a move after the paint, since each of its replies makes JupyterLab repaint. */
function paintFirst(widget) {
  const save = Object.getPrototypeOf(widget).save_changes.bind(widget);
  // While an earlier move is on its way, only a prompt save stops its echo from undoing this one.
  widget.save_changes = (callbacks) =>
    widget._pending_msgs === 0 ? setTimeout(save, SLICE, callbacks) : save(callbacks);
}

/** Return a function that asks the kernel for frames. Every view hears every reply. */
function asker(model) {
  const waiting = new Map();
  model.on("msg:custom", (packet) => {
    waiting.get(packet.ticket)?.(packet);
    waiting.delete(packet.ticket);
  });
  return (keys) =>
    new Promise((resolve) => {
      const ticket = Math.random().toString(36);
      waiting.set(ticket, resolve);
      model.send({ keys, ticket });
    });
}

async function render({ model, el, signal }) {
  const manager = model.widget_manager;
  const settings = model.get("settings");
  const widgets = await Promise.all(settings.fields.map((id) => manager.get_model(id)));
  const fields = widgets.map((widget) => {
    const stops = () => widget.get("_options_labels");
    return { stops, text: () => stops()?.[widget.get("index")] ?? widget.get("value") };
  });
  const view = viewer(el, [0, 0, ...settings.size], fields, settings.ahead && asker(model));
  model.on("change:latest", () => view.receive(model.get("latest")));
  model.on("msg:custom", ({ refusal }) => refusal && view.say(refusal));
  view.receive(model.get("latest"));

  // ipywidgets notices a restart, but not a kernel that crashed or was shut down.
  const isGone = ({ comm_live, model_id }) =>
    !comm_live || manager.kernel === null || manager.kernel?.hasComm(model_id) === false;
  let touched = null;
  const touch = (field) => {
    touched = widgets.some(isGone) ? null : field;
    view.lookAlong(touched);
  };
  widgets.forEach((widget, i) => {
    const follow = () => {
      if (widgets.some(isGone)) view.say(settings.asleep);
      else view.refresh();
      touch(touched && fields[i]);
    };
    if (settings.ahead) paintFirst(widget);
    // A plain "change" is lost when the kernel moves a slider.
    widget.on("change:index change:_options_labels change:value comm_live_update", follow);
    signal.addEventListener("abort", () => widget.off(null, follow));
  });
  signal.addEventListener("abort", view.close);

  // The controls can be reached only once this view has its place beside them.
  const placed = new ResizeObserver(() => {
    const bar = el.previousElementSibling;
    if (!bar) return;
    placed.disconnect();
    nameControls(bar);
    new MutationObserver(() => nameControls(bar)).observe(bar, { childList: true, subtree: true });
    takeTyping(bar, fields, (typed) => model.send({ typed }), signal);
    followTouch(bar, fields, touch, signal);
    resetAtOnce(bar, widgets, settings.opening, signal);
  });
  placed.observe(el);
}

export default { render };
