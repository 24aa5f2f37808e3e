// The timeline's keyboard cursor. N and P move it along a track (a row of transactions), and J and
// K move it between tracks. It is kept when the selection is closed.
//
// Like a text editor's column, the time stays the same while J and K cross the tracks, however far
// from it the nearest item of a track lies. So K undoes J.
/* exported Cursor */

function nearestTo(time, items) {
  const distance = item => Math.max(0, item.start - time, time - item.end);
  return items.reduce((a, b) => distance(b) < distance(a) ? b : a);
}

class Cursor {
  // `tracks` are in the order shown.
  constructor(tracks, view) {
    this.tracks = tracks;
    this.view = view;
    this.track = null;
    this.visited = new Map();  // the item of each track, since the time was last set
    this.window = null;        // the time range that was in view before J and K had to pan
  }

  // `item` is null for an empty place on the track.
  place(track, item, time = Math.min(Math.max(item.start, this.view.from), item.end)) {
    this.track = track;
    this.time = time;
    this.visited = new Map(item ? [[track, item]] : []);
    this.window = null;
  }

  // Called after the user has zoomed or panned.
  viewMoved() {
    const {from, to, selected} = this.view;
    this.window = null;
    if (!this.track || (from <= this.time && this.time <= to)) return;
    if (selected && this.view.includes(selected)) return this.place(this.track, selected);
    this.place(this.track, selected, (from + to) / 2);
  }

  firstInView() {
    const inView = item => this.view.includes(item);
    const item = this.tracks.find(track => track.items.some(inView))?.items.find(inView);
    if (item) this.place(item.track, item);
    return item;
  }

  // These two move the cursor, and pan to it if they must. They return its item, if it has one.
  along(direction) {
    if (!this.track) return this.firstInView();
    const {items} = this.track;
    const last = this.visited.get(this.track);
    const beside = direction > 0 ? items.find(each => each.start >= this.time) :
                                   items.findLast(each => each.start < this.time);
    const item = (last ? items[items.indexOf(last) + direction] : beside) ?? last ??
        nearestTo(this.time, items);
    if (!this.view.includes(item)) this.view.centreOn(direction > 0 ? item.start : item.end);
    this.place(this.track, item);
    return item;
  }

  across(direction) {
    if (!this.track) return this.firstInView();
    this.track = this.tracks[this.tracks.indexOf(this.track) + direction] ?? this.track;
    const item = this.visited.get(this.track) ?? nearestTo(this.time, this.track.items);
    this.visited.set(this.track, item);
    this.window ??= [this.view.from, this.view.to];
    this.view.show(...this.window);
    if (!this.view.includes(item)) this.view.centreOn(item.end < this.time ? item.end : item.start);
    return item;
  }
}
