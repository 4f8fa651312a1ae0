// The mark, the comment and the button that saves them. The fields stay in place, and so keep the focus.

class Form {
  constructor(view) {
    const typed = (field) => (event) => view.change({ [field]: event.target.value });
    this.mark = element("input.mark", {
      "aria-label": "Mark",
      inputMode: "decimal",
      oninput: typed("typed"),
    });
    this.mark.onfocus = () => this.mark.select();
    this.comment = element("textarea", {
      "aria-label": "Comment",
      placeholder: "Comment for the student",
      rows: 2,
      dir: "auto",
      oninput: typed("comment"),
    });
    this.reason = element("input", {
      "aria-label": "Reason for the change",
      placeholder: "Reason for a change (optional, kept in the history)",
      oninput: typed("reason"),
    });
    this.earlier = element("select", {
      "aria-label": "Add an earlier comment",
      onchange: () => this.reuse(view),
    });
    this.scale = element("span.quiet");
    this.problem = element(".problem", { role: "alert" });
    this.save = button(".primary", "", () => view.save());
    const row = element(".row", {}, element("b", {}, "Your mark"), this.scale, element(".space"), this.mark);
    this.node = element(
      ".form",
      {},
      row,
      this.comment,
      this.problem,
      element(".row", {}, this.earlier, this.save),
    );
  }

  reuse(view) {
    view.change({ comment: withComment(this.comment.value, this.earlier.value) });
    this.earlier.selectedIndex = 0;
    this.earlier.blur();
  }

  show({ data, draft, mark, comment, reason, label, disabled }) {
    const set = (field, value) => field.value === value || (field.value = value);
    const shown = mark === null ? "" : String(mark);
    const erased = draft.typed === "" && this.mark.matches(":focus");
    set(this.mark, draft.typed || (erased ? "" : shown));
    this.mark.placeholder = shown;
    set(this.comment, draft.comment ?? comment);
    set(this.reason, draft.reason ?? "");
    this.reason.hidden = !reason;
    this.scale.textContent = data.scale.label;
    if (this.comments !== JSON.stringify(data.comments)) {
      this.comments = JSON.stringify(data.comments);
      fill(
        this.earlier,
        ["Earlier comments", ...data.comments].map((line) => element("option", {}, line)),
      );
    }
    this.earlier.hidden = !data.comments.length;
    if (this.label !== label)
      fill(this.save, (this.label = label), element("kbd", { "aria-hidden": true }, "Enter"));
    this.save.disabled = Boolean(disabled);
  }

  refuse(why = "") {
    this.problem.textContent = why;
  }
}

function withComment(comment, more) {
  const lines = more
    .trim()
    .split("\n")
    .filter((line) => !comment.split("\n").includes(line));
  return [comment.trim(), ...lines].filter(Boolean).join("\n");
}

// A draft's part in a command. A mark that was typed on another scale is not carried over.
function currentDraft(draft = {}, account) {
  const known = (id) => account.verdicts.some((verdict) => verdict.id === id);
  const shares = Object.fromEntries(Object.entries(draft.shares ?? {}).filter(([id]) => known(id)));
  const typed = draft.ends === String(ends(account.scale)) ? draft.typed : undefined;
  return { dropped: [], ...draft, shares, typed };
}
