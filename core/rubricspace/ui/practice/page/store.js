// What the browser keeps: who is signed in, and the writing that the server does not have yet.

export const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

// One JSON value in localStorage or sessionStorage, or in memory where the browser refuses those.
export class Slot {
  static failed = false;

  constructor(storage, key) {
    Object.assign(this, { storage, key: `rubricspace.practice.${key}`, spare: undefined });
  }

  get() {
    if (this.spare !== undefined) return this.spare;
    try {
      return JSON.parse(window[this.storage].getItem(this.key));
    } catch {
      return null;
    }
  }

  set(value) {
    try {
      if (value === null) window[this.storage].removeItem(this.key);
      else window[this.storage].setItem(this.key, JSON.stringify(value));
      this.spare = undefined;
    } catch {
      this.spare = value;
      Slot.failed = true;
    }
  }
}

// A browser has one seat, and a tab is signed in only while it holds that seat's ticket. The ticket is in
// sessionStorage, so it survives a reload and not the tab. On a student's own device it is in the seat too.
export class Seat {
  constructor(assignment, pause) {
    this.seat = new Slot("localStorage", `${assignment}.seat`);
    this.tab = new Slot("sessionStorage", `${assignment}.ticket`);
    this.pause = pause;
  }

  get ticket() {
    return this.tab.get() ?? this.seat.get()?.ticket ?? null;
  }

  holds(ticket) {
    const seat = this.seat.get();
    return seat?.id === ticket.seat && (Boolean(seat.ticket) || Date.now() - seat.active < this.pause);
  }

  take(token, writer, code, ownDevice) {
    const before = this.seat.get();
    const shares = before?.writer === writer && this.holds({ seat: before.id });
    const ticket = { seat: shares ? before.id : randomId(), token, writer, code };
    this.tab.set(ticket);
    this.seat.set({ id: ticket.seat, writer, active: Date.now(), ticket: ownDevice ? ticket : null });
    return ticket;
  }

  touch() {
    const seat = this.seat.get();
    if (Date.now() - seat.active > 1000) this.seat.set({ ...seat, active: Date.now() });
  }

  forgetCode(ticket) {
    const seat = this.seat.get();
    ticket.code = "";
    this.tab.set(ticket);
    if (seat?.ticket) this.seat.set({ ...seat, ticket });
  }

  leave(ticket) {
    this.tab.set(null);
    if (this.seat.get()?.id === ticket.seat) this.seat.set(null);
  }
}

const fingerprint = (text) => [...text.trim()].reduce((sum, sign) => (sum * 31 + sign.codePointAt(0)) | 0, 0);

// One student's writing on this device. Each text goes as soon as the server has it.
//   text    what is in the box, or null once the server has that
//   outbox  drafts that are submitted and not yet saved, oldest first
//   other   a `text` that was overtaken by writing on another device
//   known   fingerprints of the texts that this device has had from the server or sent to it
export class Writing {
  constructor(assignment, writer) {
    this.slot = new Slot("localStorage", `${assignment}.writing.${writer}`);
  }

  get now() {
    return this.slot.get() ?? { text: null, outbox: [], other: "", known: [] };
  }

  get isSaved() {
    return this.now.text === null && !this.now.outbox.length;
  }

  change(changes) {
    this.slot.set({ ...this.now, ...changes });
  }

  // What belongs in the box, given the server's text. One that is not known was written elsewhere, and later.
  open(saved) {
    const { text, known } = this.now;
    const isOvertaken = text !== null && saved.trim() && !known.includes(fingerprint(saved));
    if (isOvertaken) this.change({ text: null, outbox: [], other: text.trim() === saved.trim() ? "" : text });
    this.meet(saved);
    return this.now.text ?? saved;
  }

  meet(text) {
    const print = fingerprint(text);
    this.change({ known: [...this.now.known.filter((each) => each !== print), print] });
  }

  submit(text) {
    const { outbox } = this.now;
    if (outbox[outbox.length - 1]?.text !== text) this.change({ text, outbox: [...outbox, { id: randomId(), text }] });
  }

  // The server has saved this draft or, if not `isSaved`, will never take it.
  settle(draft, isSaved) {
    this.change({ outbox: this.now.outbox.filter((each) => each.id !== draft.id) });
    if (isSaved) this.kept(draft.text);
  }

  kept(saved) {
    const { text, outbox, known } = this.now;
    this.change({ text: text === saved && !outbox.length ? null : text, known: known.slice(-10) });
  }
}
