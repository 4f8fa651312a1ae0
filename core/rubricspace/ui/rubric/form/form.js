// A form: some boxes of one criterion, or of the rubric. See __init__.py.

const SAID_SAVED = 2000; // milliseconds

class BoxView {
  savedAt = -Infinity;

  constructor(store, id, field, box) {
    Object.assign(this, { store, id, box: { ...box } });
    const typed = (text) => (store.type(id, field, this.value, text), this.refresh());
    this.input = (KINDS[box.kind] ?? textInput)(this.box, typed, () => store.save(id));
    this.label = element("span.label");
    this.status = element("span.status", { role: "status" });
    this.note = element(".quiet");
    this.problem = element(".problem", { role: "alert" });
    const head = element(".head", {}, this.label, this.status);
    this.node = element(`.box.${box.kind}-box`, {}, head, this.input.node, this.problem, this.note);
    this.node.addEventListener("focusout", (event) => {
      if (this.input.node.contains(event.relatedTarget)) return;
      store.save(id);
      queueMicrotask(() => this.refresh());
    });
  }

  get value() {
    return this.box.value;
  }

  get focused() {
    return this.input.node.matches(":focus-within");
  }

  // A box that is emptied on the way to new text is not saved until it is left.
  isWhole(text) {
    return this.input.isWhole?.(text) ?? text.trim() !== "";
  }

  refresh() {
    const { store, id, box } = this;
    let draft = store.drafts[id];
    const waits = store.waits(id);
    const saved = draft && !waits && !draft.why && draft.text === draft.sent;
    // While the box has the focus, saved text stays as it was typed, unless another tab has changed it.
    if (saved && (!this.focused || !draft.text.trim() || draft.seen[0] !== box.value)) draft = store.drop(id);
    this.input.show(draft ? draft.text : box.value);
    const write = (node, text) => node.textContent === text || (node.textContent = text);
    write(this.label, box.label);
    write(this.note, box.note);
    write(
      this.status,
      waits ? "Saving…" : (saved || !draft) && performance.now() - this.savedAt < SAID_SAVED ? "Saved" : "",
    );
    if (this.input.node.matches("input, textarea")) {
      this.input.node.setAttribute("aria-label", box.label);
      this.input.node.setAttribute("aria-invalid", Boolean(draft?.why));
      this.input.node.placeholder = box.placeholder;
    }
    this.drawProblem(draft);
  }

  drawProblem(draft) {
    const { store, id, box } = this;
    const state = draft?.why ? draft.why + box.value : "";
    if (state === this.drawn) return;
    this.drawn = state;
    if (!state) return fill(this.problem);
    const discard = () => (store.drop(id), this.refresh());
    const keep = () => (Object.assign(draft, { seen: [box.value], conflict: false }), store.save(id, true));
    const theirs =
      draft.conflict && box.kind !== "levels" && element("q", {}, box.value.slice(0, 300) || "(empty)");
    const actions = draft.conflict
      ? [button(".link", "Keep mine", keep), button(".link", "Keep theirs", discard)]
      : [button(".link", "Discard", discard)];
    fill(
      this.problem,
      element("span", {}, `Not saved. ${draft.why} `, theirs),
      element(".actions", {}, actions),
    );
  }
}

class Form {
  boxes = new Map();
  root = element(".form");

  constructor(store) {
    this.store = store;
  }

  // The text boxes on a criterion's card, from its name down.
  inputsOf(criterion) {
    const host = (form) => form.root.getRootNode().host ?? form.root;
    const precedes = (a, b) => host(a).compareDocumentPosition(host(b)) & Node.DOCUMENT_POSITION_FOLLOWING;
    return [...this.store.forms]
      .filter((form) => form.root.isConnected && form.data.criterion === criterion)
      .sort((a, b) => (precedes(a, b) ? -1 : 1))
      .flatMap((form) => [...form.boxes.values()].map((view) => view.input.node))
      .filter((node) => node.matches("input, textarea"));
  }

  receive({ data, parentElement, setStateValue }) {
    Object.assign(this, { data, setStateValue });
    const mounted = this.root.parentNode !== parentElement;
    if (mounted) parentElement.append(this.root);
    this.store.forms.add(this);
    this.build();
    this.store.settle(this);
    if (mounted && this.store.outbox.length) this.store.asked = -Infinity; // their own form may be gone
    this.refresh();
    if (mounted) this.offerFocus();
  }

  // The focus is taken from the button that made this form, and not from a box that is being typed in.
  offerFocus() {
    const ahead = globalThis.rubricspaceTypeAhead;
    if (this.data.boxes.some((box) => box.takes_focus)) ahead.criterion = this.data.criterion;
    if (!ahead.criterion) return;
    const [inputs, { texts, at }] = [this.inputsOf(ahead.criterion), ahead];
    if (inputs.length < 2) return; // the rest of the card is still to come
    ahead.end();
    const free = document.activeElement.matches("body, button");
    inputs.slice(0, texts.length).forEach((input, index) => {
      if (free) (input.focus(), input.select());
      if (texts[index]) ((input.value = texts[index]), input.oninput());
    });
    if (free) inputs[at]?.focus();
  }

  // A box stays in place for as long as it is of the same kind, and so keeps the focus.
  build() {
    const { criterion, boxes } = this.data;
    const ids = boxes.map((box) => `${criterion}/${box.name}`);
    for (const [id, view] of this.boxes) if (!ids.includes(id)) (view.node.remove(), this.boxes.delete(id));
    boxes.forEach((box, index) => {
      const [id, old] = [ids[index], this.boxes.get(ids[index])];
      const same = old && (box.kind === "levels" || String(old.box.options) === String(box.options));
      if (same) return Object.assign(old.box, box);
      const view = new BoxView(this.store, id, { name: box.name, criterion }, box);
      this.boxes.set(id, view);
      if (old) old.node.replaceWith(view.node);
      else (box.folded ? this.fold() : this.root).append(view.node);
    });
    const folded = boxes.find((box) => box.folded);
    if (folded) this.details.firstChild.textContent = folded.folded;
  }

  fold() {
    this.details ??= this.root.appendChild(element("details", {}, element("summary"), element(".form")));
    return this.details.lastChild;
  }

  refresh() {
    for (const [id, view] of this.boxes) {
      view.refresh();
      if (view.box.folded && this.store.drafts[id]?.why) this.details.open = true;
    }
  }
}

export default function (component) {
  globalThis.rubricspaceTypeAhead ??= new TypeAhead();
  const stores = (globalThis.rubricspaceDrafts ??= {});
  const store = (stores[component.data.assignment] ??= new Drafts(component.data.assignment));
  const { parentElement } = component;
  (parentElement.rubricForm ??= new Form(store)).receive(component);
}
