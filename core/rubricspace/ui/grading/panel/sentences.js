// An answer's text, in which a grader can say of any sentence that it does or does not state an idea.

const isStatable = (verdict) => verdict.kind === "idea" || verdict.kind === "misconception";

class Sentences {
  pointing = null; // where the sentence that was clicked starts

  constructor(view) {
    this.view = view;
    this.text = element(".text", {
      tabIndex: 0,
      onscroll: () => this.pointing === null || this.pointAt(null),
    });
    this.hint = element(".hint");
    this.pointer = element(".pointer");
  }

  get pointed() {
    return this.view.draft.sentences ?? this.view.card.sentences;
  }

  show() {
    const pointable = this.view.card.seen.account.verdicts.some(isStatable);
    this.nodes = new Map();
    const pieces = this.view.card.pieces.map((piece) => {
      if (!("start" in piece && pointable)) return element("span", { html: piece.html });
      const onclick = () =>
        String(getSelection()) || this.pointAt(this.pointing === piece.start ? null : piece.start);
      const node = element("span.sentence", { html: piece.html, onclick }, element("span.verdicts"));
      this.nodes.set(piece, node);
      return node;
    });
    const blank = this.view.card.pieces.every((piece) => !piece.html.trim()) && !this.view.card.flags.length;
    fill(
      this.hint,
      this.nodes.size > 0 &&
        "Click a sentence to say which ideas it states. Other proposals learn from that.",
    );
    fill(this.text, blank ? element("i.quiet", {}, "No text.") : pieces);
  }

  pointAt(start) {
    this.pointing = start;
    this.refresh();
    this.pointer.scrollIntoView({ block: "nearest" });
  }

  // Saying that a sentence states an idea sets the top level. Denying the last one that did sets the lowest.
  point(piece, index, states) {
    const { id } = this.view.card.seen.account.verdicts[index];
    const all = this.pointed;
    const own = all.find((each) => each.criterion === id && each.start === piece.start);
    const sentences = all.filter((each) => each !== own);
    const shares = { ...this.view.draft.shares };
    if (own?.states === states) delete shares[id];
    else sentences.push({ criterion: id, start: piece.start, end: piece.end, states });
    const said = (each) =>
      sentences.find(({ criterion, start }) => criterion === id && start === each.start)?.states;
    const { levels } = this.view.panel.data.criteria[id];
    if (this.view.card.pieces.some(said)) shares[id] = levels.at(-1).share;
    else if (
      own?.states !== states &&
      !this.view.card.pieces.some((each) => said(each) ?? each.ideas?.includes(id))
    ) {
      shares[id] = levels[0].share;
    }
    this.pointing = null;
    this.view.change({ sentences, shares });
  }

  refresh() {
    const { pointed } = this;
    const { verdicts } = this.view.card.seen.account;
    let chosen = null;
    for (const [piece, node] of this.nodes) {
      if (piece.start === this.pointing) chosen = piece;
      node.classList.toggle("chosen", piece.start === this.pointing);
      const tags = verdicts.flatMap((verdict) => {
        const said = pointed.find((each) => each.start === piece.start && each.criterion === verdict.id);
        return said ? [this.view.tag(verdict, said.states ? "✓" : "✗")] : [];
      });
      fill(node.lastChild, tags);
    }
    if (!chosen) return fill(this.pointer);
    const rows = verdicts.map((verdict, index) => {
      const said = pointed.find(
        (each) => each.start === chosen.start && each.criterion === verdict.id,
      )?.states;
      const choice = (label, states) =>
        button(".level", label, () => this.point(chosen, index, states), { "aria-pressed": said === states });
      const choices = element(
        ".levels",
        { role: "group", "aria-label": `This sentence and ${verdict.name}` },
        choice("States it", true),
        choice("Does not", false),
      );
      return (
        isStatable(verdict) &&
        element(".row", {}, this.view.tag(verdict), element("bdi.space", {}, verdict.name), choices)
      );
    });
    const title = element(
      ".row",
      {},
      element("b.space", {}, "This sentence"),
      button(".link", "Close", () => this.pointAt(null)),
    );
    fill(this.pointer, title, rows);
    const below =
      this.nodes.get(chosen).getBoundingClientRect().bottom -
      this.pointer.parentNode.getBoundingClientRect().top;
    this.pointer.style.top = `${Math.min(below, this.hint.offsetTop) + 6}px`;
  }
}
