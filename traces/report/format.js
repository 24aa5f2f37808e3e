// Quantities as text, in the words and the precision of the command line (base/units.cpp).
/* exported capitalised, formatBytes, formatCount, formatHex, formatInstant, formatPercent,
   formatRate, formatTime, formatWindow, roundStep, shareOf, shellWord */

// Rounds an exact half to the even digit, as C++ does. toFixed() alone would round it up.
function formatFixed(number, decimals) {
  const isHalf = (number * 2 ** (decimals + 1)) % 2 === 1;
  const below = Math.floor(number * 10 ** decimals);
  return (isHalf && below % 2 === 0 ? below / 10 ** decimals : number).toFixed(decimals);
}

function formatTime(ps) {
  if (ps === 0) return '0';
  if (ps < 1e6) return `${formatFixed(ps / 1e3, 2)} ns`;
  if (ps < 1e9) return `${formatFixed(ps / 1e6, 2)} us`;
  if (ps < 1e13) return `${formatFixed(ps / 1e9, 2)} ms`;
  return `${formatFixed(ps / 1e12, 2)} s`;
}

// A point in time, to the nanosecond.
function formatInstant(ps) {
  return `${(Math.floor(ps / 1e3) / 1e3).toFixed(3)} us`;
}

// The argument of --time that covers from..to.
function formatWindow(from, to) {
  return `${formatInstant(from)}..${formatInstant(to + 999)}`.replaceAll(' ', '');
}

function formatCount(count, noun) {
  const number = count.toLocaleString('en-US');
  return noun ? `${number} ${noun}${count === 1 ? '' : 's'}` : number;
}

function formatBytes(bytes) {
  if (bytes < 1024) return formatCount(bytes, 'byte');
  const power = Math.floor(Math.log2(bytes) / 10);
  const number = bytes / 1024 ** power;
  return `${formatFixed(number, Number.isInteger(number) ? 0 : 2)} ${'KMGTPE'[power - 1]}iB`;
}

function formatRate(mibps) {
  return mibps ? `${formatFixed(mibps, mibps < 10 ? 3 : 1)} Mib/s` : '–';
}

function formatHex(number, digits = 1) {
  return `0x${number.toString(16).padStart(digits, '0')}`;
}

function formatPercent(share) {
  return `${formatFixed(100 * share, 1)}%`;
}

// Returns part / whole, at most 1. Returns 0 if `whole` is 0.
function shareOf(part, whole) {
  return whole ? Math.min(1, part / whole) : 0;
}

function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

// Quotes text for a shell. A trace is untrusted, and its names go into commands that the user will
// paste.
function shellWord(text) {
  return /^[\w.]+$/.test(text) ? text : `'${text.replaceAll('\'', '\'\\\'\'')}'`;
}

// Returns the smallest number of the form 1, 2 or 5 times a power of ten that is at least `least`.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find(factor => factor * power >= least);
}
