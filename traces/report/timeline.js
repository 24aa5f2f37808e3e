// The timeline, its controls and the selection. Each track (one component's transactions of one
// kind) is drawn as a strip. An item is a transaction or a group of them, and a level is one row of
// items within a track.
/* global Cursor, Links, StateHistory, Tracks, View, button, formatCount, formatInstant, formatTime,
   html, itemDetails, itemsWithin, labelOf, note, plotsBlock, section, styleValue, timelineHelp */
/* exported Timeline */

const kLevelPx = 18;
const kThinLevelPx = 8;
const kReachPx = 4;  // the tolerance of a click, since an instant is one pixel wide
const kNarrowScreen = 'screen and (max-width: 900px)';  // as in page.css

// A deep track has thin levels with no text, so that it does not push the others apart.
function levelHeightOf(track) {
  return track.levels.length > 2 ? kThinLevelPx : kLevelPx;
}

function drawLevel({context, width, x, fill}, items, top, height) {
  let painted = -Infinity;
  for (const item of items) {
    const exact = x(item.end) - x(item.start);
    const left = Math.max(0, Math.min(Math.floor(x(item.start)), width - 1));
    // A wide bar stops a pixel short, to stand apart from the next. Narrow ones run together.
    const end = exact > 5 ? Math.floor(x(item.end)) - 1 : Math.ceil(x(item.end));
    const length = Math.max(1, Math.min(width, end) - left);
    // Thousands may fall on one pixel, and only the first is drawn.
    if (exact < 1 && left + length <= painted) continue;
    painted = left + length;
    if (item.colour === 'alert') {
      fill('alert', left - 2, top, 5, height);
      continue;
    }
    // Groups and unfinished transactions are pale, since their exact extent is unknown.
    context.globalAlpha =
        exact > 2 && (item.count || item.unfinished) ? Number(styleValue('pale')) : 1;
    fill(item.colour === 'driver' && exact < 2 ? 'instant' : item.colour, left, top, length,
         height);
    context.globalAlpha = 1;
    if (length < 24 || height < 12) continue;
    const label = labelOf(item);
    if (context.measureText(label).width > length - 8) continue;
    context.fillStyle = styleValue('on-colour');
    context.fillText(label, left + 4, top + height / 2 + 0.5);
  }
}

// The items within reach of a point, the nearest first.
function itemsAt(track, {time, y, psPerPixel}) {
  const reach = kReachPx * psPerPixel;
  const level = Math.floor(y / levelHeightOf(track));
  const distance = item =>
      Math.max(0, item.start - time, time - item.end) + (item.level === level ? 0 : 2 * reach);
  return track.levels.flatMap(each => itemsWithin(each, time - reach, time + reach))
      .sort((a, b) => distance(a) - distance(b));
}

class Timeline {
  constructor(data) {
    this.data = data;
    this.tracks = new Tracks(data);
    this.links = new Links(this.tracks);
    this.view = new View(data.window_ps, () => this.moved(true));
    this.cursor = new Cursor(this.tracks.areas().flatMap(([, tracks]) => tracks), this.view);
    this.history = new StateHistory(this);
    this.strips = new Map();
    this.causes = [];
    this.outlined = [];       // the selection's causes and links
    this.markedTrack = null;  // the track that a link has led to
    this.details = html('aside', {'id': 'details', 'aria-live': 'polite'});
    this.explorer = html('div', {class: 'explorer', tabindex: 0});
    this.narrow = matchMedia(kNarrowScreen);
  }

  // Call this once the section is in the document.
  start() {
    if (!this.explorer.isConnected) return;
    addEventListener('keydown', event => this.keyPressed(event));
    this.narrow.addEventListener('change', () => this.placeDetails());
    this.history.restore(true);
  }

  state() {
    const {from, to, selected, instant} = this.view;
    const group = selected?.count ? selected : null;
    return {
      from,
      to,
      id: selected?.id,
      at: instant === selected?.start ? null : instant,
      track: (group?.track ?? this.markedTrack)?.name,
      group: group?.start,
      lane: this.laneChooser?.value || null,
    };
  }

  // A missing or invalid part of the state gets its initial value.
  restore({from, to, id, at, track: name, group, lane}, isNew) {
    if (!this.explorer.isConnected) return;
    const track = this.tracks.all.find(each => each.name === name);
    const item = this.tracks.byId.get(id) ??
        track?.items.find(each => each.count && each.start === group) ?? null;
    this.showJobs();
    if (from < to) {
      this.view.show(from, to);
    } else if (item && !this.view.includes(item)) {
      this.view.frame(item.start, item.end);
    }
    const instant = item?.start <= at && at <= item.end ? at : undefined;
    this.select(item, {instant});
    if (item) this.cursor.place(item.track, item, instant);
    this.markTrack(item?.count ? null : track);
    if (this.laneChooser) {
      const options = [...this.laneChooser.options];
      this.laneChooser.selectedIndex =
          Math.max(0, options.findIndex(({value}) => value === String(lane)));
      this.laneChooser.dispatchEvent(new Event('change'));
    }
    const strip = this.strips.get(this.markedTrack ?? item?.track);
    if (strip) strip.closest('details').open = true;
    if (isNew && (strip || from < to))
      (strip ?? this.explorer).scrollIntoView({block: strip ? 'center' : 'start'});
  }

  // Called after the user has zoomed or panned.
  moved(isGesture) {
    this.cursor.viewMoved();
    this.record(isGesture);
  }

  record(isGesture = false) {
    if (isGesture) return this.history.recordGesture();
    this.history.record();
  }

  // `nearby` are the other items that a click might have meant. `instant` is a time to mark.
  select(item, {nearby = [], instant} = {}) {
    const hadFocus = this.details.contains(document.activeElement);
    const strip = this.strips.get((item ?? this.view.selected)?.track);
    const top = strip?.getBoundingClientRect().top;
    const {affected, followed} = item ? this.links.of(item) : {affected: [], followed: []};
    this.view.selected = item;
    this.view.instant = instant ?? (item?.track.kind === 'diagnostic' ? item.start : null);
    this.causes = item ? this.tracks.causesOf(item) : [];
    this.outlined = [...this.causes, ...[...affected, ...followed].map(link => link.item)];
    this.markTrack(null);
    this.details.replaceChildren(item ? itemDetails(this, item, nearby) : timelineHelp(this.data));
    this.details.classList.toggle('chosen', item !== null);
    this.placeDetails();
    this.details.scrollTop = 0;
    // Moving the details panel may have shifted the track, so scroll to keep it under the pointer.
    if (strip && this.narrow.matches) scrollBy(0, strip.getBoundingClientRect().top - top);
    if (hadFocus) this.explorer.focus({preventScroll: true});
    this.view.redraw();
  }

  // A narrow window has no room beside the tracks, so the panel goes below the selection's track.
  placeDetails() {
    const strip = this.narrow.matches && this.strips.get(this.view.selected?.track);
    (strip || this.explorer.firstChild).after(this.details);
  }

  markTrack(track) {
    this.strips.get(this.markedTrack)?.classList.remove('marked');
    this.markedTrack = track ?? null;
    this.strips.get(track)?.classList.add('marked');
  }

  scrollTo(track, block = 'nearest') {
    const strip = this.strips.get(track);
    strip.closest('details').open = true;
    strip.scrollIntoView({block});
    this.explorer.focus({preventScroll: true});
  }

  // A link from elsewhere on the page brings the tracks around its target into sight too.
  follow(track) {
    const {top, bottom} = this.strips.get(track).getBoundingClientRect();
    this.record();
    this.scrollTo(track, top > 0 && bottom < innerHeight ? 'nearest' : 'center');
  }

  // Selects an item, and brings it into sight if it is not.
  goTo(item, instant) {
    if (!this.view.includes(item)) this.view.frame(item.start, item.end);
    this.select(item, {instant});
    this.cursor.place(item.track, item, instant);
    this.follow(item.track);
  }

  // Shows a track, and keeps the selection.
  goToTrack(track) {
    if (!track.items.some(item => this.view.includes(item))) this.showJobs();
    this.markTrack(track);
    if (!this.view.selected) this.cursor.place(track, null, this.view.from);
    this.follow(track);
  }

  // Selects what a key has moved the cursor to.
  step(item, isHeld) {
    if (!item) return;
    this.select(item);
    this.record(isHeld);
    this.scrollTo(item.track);
  }

  close() {
    this.select(null);
    this.record();
  }

  drawTrack(track, pen) {
    const {from, to, selected} = this.view;
    const pitch = levelHeightOf(track);
    track.levels.forEach((level, index) => {
      drawLevel(pen, itemsWithin(level, from, to), index * pitch + 1, pitch - 2);
    });
    for (const item of new Set([...this.outlined, selected])) {
      if (item?.track !== track || item.end < from || item.start > to) continue;
      // The outline has a margin around a thin item, which it would otherwise hide.
      const clearance = pen.x(item.end) - pen.x(item.start) < 5 ? 4 : 1;
      const left = Math.max(-4, pen.x(item.start) - clearance);
      const right = Math.min(pen.width + 4, pen.x(item.end) + clearance);
      const stroke = (colour, width, dashes) => {
        pen.context.strokeStyle = styleValue(colour);
        pen.context.lineWidth = width;
        pen.context.setLineDash(dashes);
        pen.context.strokeRect(left, item.level * pitch + 1, right - left, pitch - 2);
      };
      // The page's own colour lies beneath, so that the outline shows on a bar in either theme.
      stroke('paper', item === selected ? 4 : 2, []);
      stroke('ink', item === selected ? 2 : 1, item === selected ? [] : [3, 2]);
    }
  }

  trackStrip(track) {
    const {name} = track;
    const title = `${name}: ${formatCount(track.total, 'transaction')}`;
    const strip = this.view.strip({
      attributes: {'data-track': name},
      label: html('span', {title}, track.title, track.groups && html('small', {}, ' grouped')),
      height: levelHeightOf(track) * track.levels.length,
      marksInstant: track.kind !== 'diagnostic',  // the line would hide the diagnostic itself
      draw: pen => this.drawTrack(track, pen),
      click: point => {
        const [item = null, ...nearby] = itemsAt(track, point);
        this.select(item, {nearby});
        const time = item ? Math.min(Math.max(point.time, item.start), item.end) : point.time;
        this.cursor.place(track, item, time);
        this.record();
      },
      hover: point => {
        if (!point) return;
        const [item] = itemsAt(track, point);
        point.canvas.style.cursor = item ? 'pointer' : '';
        point.canvas.title = item ? `${labelOf(item)}, ${formatTime(item.end - item.start)}` : '';
      },
    });
    this.strips.set(track, strip);
    return strip;
  }

  // Configuring the FPGA takes far longer than a small job, so the view opens on the jobs. A user's
  // own program has none, and opens on what follows the configuration.
  showJobs() {
    const all = kind => this.tracks.below('', kind).flatMap(track => track.items);
    const [first, last] = this.view.bounds;
    const jobs = all('job');
    const from = Math.max(first, Math.min(...jobs.map(job => job.start)));
    const to = Math.min(last, Math.max(...jobs.map(job => job.end)));
    if (from < to) return this.view.frame(from, to, 0.01);
    const firstLoads = this.tracks.below('', 'configuration').map(track => track.items[0].end);
    const configured = Math.max(first, ...firstLoads);
    this.view.show(configured < last ? configured : first, last);
  }

  zoomToSelection() {
    const {selected} = this.view;
    if (!selected) return;
    this.view.frame(selected.start, selected.end);
    this.moved(false);
  }

  // Returns a list of [label, description, keyboard keys, action]. An entry with a label also gets
  // a button. An action's argument is true while its key is being held down.
  actions() {
    const {view, cursor} = this;
    const moving = move => isHeld => {
      move();
      this.moved(isHeld);
    };
    return [
      ['+', 'Zoom in', ['+', '='], moving(() => view.zoom(2))],
      ['−', 'Zoom out', ['-'], moving(() => view.zoom(0.5))],
      ['←', 'Earlier', ['arrowleft'], moving(() => view.pan(-0.2))],
      ['→', 'Later', ['arrowright'], moving(() => view.pan(0.2))],
      ['Jobs', 'Show the jobs', ['1'], moving(() => this.showJobs())],
      ['All', 'Show everything', ['0'], moving(() => view.show(...view.bounds))],
      [null, 'Next on the track', ['n'], isHeld => this.step(cursor.along(1), isHeld)],
      [null, 'Previous on the track', ['p'], isHeld => this.step(cursor.along(-1), isHeld)],
      [null, 'The track below', ['j'], isHeld => this.step(cursor.across(1), isHeld)],
      [null, 'The track above', ['k'], isHeld => this.step(cursor.across(-1), isHeld)],
      [null, 'Zoom to the selection', ['z'], () => this.zoomToSelection()],
      [null, 'Deselect', ['escape'], () => this.close()],
    ];
  }

  // The keys work while the timeline has the focus or is in sight. A list or a wide table that has
  // the focus keeps the arrow keys.
  keyPressed(event) {
    const {target, ctrlKey, metaKey, altKey} = event;
    const key = event.key.toLowerCase();
    const {top, bottom} = this.explorer.getBoundingClientRect();
    if (!this.explorer.contains(target) && (top > innerHeight || bottom < 0)) return;
    if (ctrlKey || metaKey || altKey) return;
    if (key.startsWith('arrow') && target.closest('select, .wide')) return;
    const action = this.actions().find(([, , keys]) => keys.includes(key))?.at(-1);
    if (!action) return;
    event.preventDefault();
    action(event.repeat);
  }

  controls() {
    const {view} = this;
    const range = html('span', {id: 'range'});
    const buttons =
        this.actions().map(([label, title, , action]) => label &&
                               button(label, () => action(false), {title, 'aria-label': title}));
    const ruler = view.ruler(() => {
      range.textContent =
          `${formatInstant(view.from)} to ${formatInstant(view.to)} (${formatTime(view.length)})`;
    });
    return html('div', {class: 'controls'}, html('div', {class: 'toolbar'}, buttons, range), ruler);
  }

  section() {
    const [from, to] = this.data.window_ps;
    const narrowed = (from > 0 || to < this.data.summary.end_ps) &&
        note(`The timeline and the plots cover ${formatInstant(from)} to ${formatInstant(to)}. `,
             'The rest of the page covers the whole run.');
    if (this.tracks.all.length === 0) {
      return section('timeline', 'Timeline', narrowed, note('Nothing was recorded in this time.'));
    }
    const area = ([name, tracks]) =>
        html('details', {open: tracks[0].node === 0 && ''}, html('summary', {}, name),
             tracks.map(track => this.trackStrip(track)));
    const dblclick = event => event.target.matches('canvas') && this.zoomToSelection();
    const strips = html('div', {class: 'strips'}, this.controls(),
                        html('div', {dblclick}, this.tracks.areas().map(area)),
                        plotsBlock(this.data, this.view));
    this.laneChooser = strips.querySelector('select');
    strips.addEventListener('change', () => this.record());
    this.explorer.append(strips, this.details);
    return section('timeline', 'Timeline', narrowed, this.explorer);
  }
}
