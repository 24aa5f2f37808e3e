// The sections that are tables: diagnostics, resources, lanes and settings.
/* global componentLink, formatCount, formatInstant, formatPercent, formatTime, html, itemLink,
   linkButton, nodeLink, note, resourceLink, section, shareOf, stallLink, table */
/* exported diagnosticsSection, lanesSection, resourcesSection, settingOf, settingsSection,
   unfinishedSection */

const kFirstFaults = 100;

function settingOf(data, key) {
  return data.settings.find(setting => setting.key === key)?.value ?? '';
}

// A transaction's time, as a link if the timeline has the transaction.
function timeLink(timeline, {id, start_ps: start}) {
  return itemLink(timeline, timeline.tracks.byId.get(id), formatInstant(start));
}

function sourceOf({file, line}) {
  return file !== undefined && html('code', {}, `${file}:${line}`);
}

function diagnosticLinks(timeline, {id}) {
  const item = timeline.tracks.byId.get(id);
  if (!item) return null;
  const {affected, followed} = timeline.links.of(item);
  const node = timeline.links.nodeOf(item);
  const list = (title, links) => links.length > 0 &&
      html('span', {}, `${title}: `,
           links.map((link, index) => [index > 0 && ', ', itemLink(timeline, link.item)]));
  return html('div', {class: 'links'},
              timeline.data.summary.nodes.length > 0 && node !== undefined &&
                  html('span', {}, nodeLink(timeline, node)),
              list('Affected', affected), list('Followed by', followed));
}

function diagnosticRow(diagnostic, timeline) {
  const {action: severity, name, details} = diagnostic;
  return [
    timeLink(timeline, diagnostic),
    html('span', {class: `badge ${severity === 'error' ? 'bad' : 'doubtful'}`}, severity),
    html('code', {}, name),
    html('span', {class: 'prose'}, details.message, ' ', sourceOf(details),
         ...Object.entries({register: details.register, fix: details.mend, state: details.state})
             .filter(([, text]) => text)
             .map(([label, text]) => html('div', {}, html('b', {}, `${label}: `), text)),
         diagnosticLinks(timeline, diagnostic)),
  ];
}

// A run may have thousands of injected faults, so most are listed only on request.
function diagnosticsSection({diagnostics}, timeline) {
  if (diagnostics.length === 0) {
    return section('diagnostics', 'Diagnostics', note('The run gave no warning and no error.'));
  }
  const tableOf = list => table('rlll', ['Time', 'Severity', 'Name', 'Message'],
                                list.map(diagnostic => diagnosticRow(diagnostic, timeline)));
  let faults = 0;
  const first =
      diagnostics.filter(({name}) => name !== 'fault-injected' || ++faults <= kFirstFaults);
  const shown = tableOf(first);
  const more = faults > kFirstFaults &&
      note(linkButton(`List all ${formatCount(faults, 'injected fault')}`, () => {
                 shown.replaceWith(tableOf(diagnostics));
                 more.remove();
               }));
  return section('diagnostics', 'Diagnostics', shown, more);
}

function unfinishedSection({unfinished_calls: calls}, timeline) {
  const row = call => [timeLink(timeline, call), componentLink(timeline, call.component), call.name,
                       sourceOf(call.details)];
  return calls.length > 0 &&
      section('unfinished', 'Calls that had not returned',
              table('rlll', ['Start', 'Thread', 'Call', 'Source'], calls.map(row)));
}

function resourceRow(timeline, device, resource) {
  const {component, title, busy_ps: busy, utilisation, stalls_ps: stalls} = resource;
  const meter = html('span', {class: 'meter'}, html('i', {style: `width: ${100 * utilisation}%`}));
  const reasons = Object.entries(stalls).filter(([, time]) => time > 0);
  return [
    resourceLink(timeline, device, component, title),
    formatTime(busy),
    [formatPercent(utilisation), meter],
    reasons.map(([reason, time]) => `${formatTime(time)} ${reason.replaceAll('_', ' ')}`)
        .join(', '),
  ];
}

function resourcesSection({cards, devices}, timeline) {
  const rowsOf = device =>
      device.resources.map((each, index) => [index === 0 && html('b', {}, device.title),
                                             ...resourceRow(timeline, device, each)]);
  const rows = [cards, ...devices].filter(Boolean).flatMap(rowsOf);
  const heading = ['Device', 'Resource', 'Busy', 'Utilisation', 'Stalls'];
  return rows.length > 0 && section('resources', 'Resources', table('llrrl', heading, rows));
}

function laneRow(timeline, lane, prefix) {
  return [
    componentLink(timeline, lane.component, prefix + lane.component.split('.').at(-1)),
    formatCount(lane.blocks),
    formatTime(lane.running_ps),
    formatPercent(shareOf(lane.core_busy_ps, lane.running_ps)),
    formatPercent(shareOf(lane.bank_busy_ps, lane.running_ps)),
    formatCount(lane.starved_cycles),
    formatCount(lane.blocked_cycles),
    formatCount(lane.semaphore_wait_cycles),
    lane.first_stall_ps === null ? '–' : stallLink(timeline, lane.component, lane.first_stall_ps),
  ];
}

function lanesSection({devices}, timeline) {
  const prefixOf = ({title}) => title === 'FPGA' ? '' : `${title}, `;
  const rows = devices.flatMap(
      device => device.lanes.map(lane => laneRow(timeline, lane, prefixOf(device))));
  const heading = [
    'Lane', 'Blocks', 'Running', 'Core busy', 'Bank busy', 'Starved cycles', 'Blocked cycles',
    'Semaphore wait cycles', 'First stall'
  ];
  const terms = note(
      'These shares are of the time for which the lane ran, while those under Resources are of ',
      'the whole job. A lane is starved when its core is ready for a block and none is offered, ',
      'and blocked when it offers a block and the FIFO has no room.');
  return rows.length > 0 && section('lanes', 'Lanes', table('lrrrrrrrr', heading, rows), terms);
}

function settingsSection({settings}) {
  const list = chosen =>
      settings.filter(setting => setting.chosen === chosen)
          .map(({key, value}) => html('li', {}, `${key} = `, html('b', {}, value || '""')));
  const [changed, defaults] = [list(true), list(false)];
  return section(
      'settings', 'Settings',
      changed.length > 0 ? html('ul', {}, changed) : note('Every setting had its default.'),
      html('details', {},
           html('summary', {}, `${formatCount(defaults.length, 'setting')} not changed`),
           html('ul', {}, defaults)));
}
