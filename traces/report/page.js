// Builds the page from the data that report.cpp embeds.
//
// The build joins this folder's scripts into one, in alphabetical order, so none may use another's
// names until the page has loaded. Each lists its imports and exports, for ESLint.
/* global Timeline, boardSection, command, diagnosticsSection, formatCount, formatTime,
   headlinesSection, html, ioSection, kernelsSection, lanesSection, linkButton, nodesSection, note,
   resourcesSection, settingsSection, unfinishedSection */

const kEndings = new Map([
  ['failed', 'The run failed'],
  ['interrupted', 'The run was interrupted'],
  [
    'unclosed',
    'The program crashed, was killed or is still running, so this ends at its last flush'
  ],
]);

function pageHeader({summary, version, rerun}) {
  const {state, failure, diagnostics} = summary;
  const size = `${formatCount(summary.transactions, 'transaction')} in ` +
      `${formatTime(summary.end_ps)} of simulated time`;
  const count = diagnostics.length > 0 ?
      linkButton(formatCount(diagnostics.length, 'diagnostic'),
                 () => document.getElementById('diagnostics').scrollIntoView()) :
      'no diagnostics';
  const ending = kEndings.has(state) &&
      html('p', {class: 'ending'}, kEndings.get(state), failure && `: ${failure}`, '. ',
           summary.devices.length > 0 && 'Its figures are not those of a complete, correct job.');
  return html('header', {},
              html('h1', {}, 'Trace report ', html('small', {}, summary.file), ' ',
                   html('span', {class: `badge ${state === 'finished' ? 'good' : 'bad'}`}, state)),
              note(size, ' · ', count, ` · recorded by rc1000 ${version}`),
              html('p', {class: 'note rerun'}, 'To reproduce', command(rerun)), ending);
}

function buildPage() {
  const data = JSON.parse(document.getElementById('data').textContent);
  const {summary} = data;
  const timeline = new Timeline(data);
  // Diagnostics come first, because they may invalidate the figures.
  const hasDiagnostics = summary.diagnostics.length > 0;
  const diagnostics = diagnosticsSection(summary, timeline);
  // Without DMA or processing, the I/O tables are the main result.
  const io = ioSection(data, timeline);
  const hasPhases = summary.devices.length > 0;
  document.title = `${summary.file} – rc1000 report`;
  document.body.append(
      html('main', {}, pageHeader(data), hasDiagnostics && diagnostics,
           unfinishedSection(summary, timeline), headlinesSection(summary, timeline),
           kernelsSection(data, timeline), !hasPhases && io, nodesSection(summary, timeline),
           boardSection(data, timeline), timeline.section(), resourcesSection(summary, timeline),
           lanesSection(summary, timeline), hasPhases && io, !hasDiagnostics && diagnostics,
           settingsSection(data)));
  timeline.start();
}

addEventListener('DOMContentLoaded', buildPage);
