// Keeps the timeline's state in the fragment of the URL, so that Back, Forward, a reload and a
// copied link restore it.
//
// A fragment is untrusted. Only whole numbers are read from it, and the name of a track, which is
// looked up and never displayed.
/* exported StateHistory */

const kNumberKeys = ['from', 'to', 'id', 'group', 'at', 'lane'];
// A gesture that pauses for this long has ended. Browsers limit the rate of history entries.
const kGesturePauseMs = 300;

function fragmentOf(state) {
  const given = Object.entries(state).filter(([, value]) => value !== undefined && value !== null);
  const textOf = value => typeof value === 'number' ? Math.round(value) : value;
  return `#${new URLSearchParams(given.map(([key, value]) => [key, textOf(value)]))}`;
}

function stateIn(fragment) {
  const parameters = new URLSearchParams(fragment.slice(1));
  const numbers = kNumberKeys.filter(key => /^\d{1,19}$/.test(parameters.get(key)))
                      .map(key => [key, Number(parameters.get(key))]);
  return {...Object.fromEntries(numbers), track: parameters.get('track')};
}

class StateHistory {
  // `owner` has state(), and restore(state, isNew). A new state is one that was opened or typed,
  // for which the browser has no scroll position.
  constructor(owner) {
    this.owner = owner;
    this.gesture = null;  // the fragment of the gesture in progress
    addEventListener('popstate', event => this.restore(event.state === null));
  }

  restore(isNew) {
    this.gesture = null;
    this.owner.restore(stateIn(location.hash), isNew);
    this.current = fragmentOf(this.owner.state());
  }

  // Adds a history entry for the current state. Call it before scrolling, so that Back restores the
  // scroll position.
  record() {
    this.endGesture();
    this.push(fragmentOf(this.owner.state()));
  }

  // The steps of a gesture share one entry.
  recordGesture() {
    this.gesture = fragmentOf(this.owner.state());
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.endGesture(), kGesturePauseMs);
  }

  endGesture() {
    if (this.gesture) this.push(this.gesture);
    this.gesture = null;
  }

  push(fragment) {
    if (fragment === this.current) return;
    this.current = fragment;
    try {
      history.pushState(true, '', fragment);
    } catch (error) {
      // A sandboxed frame has no history, and the page works without it.
      if (error.name !== 'SecurityError') throw error;
    }
  }
}
