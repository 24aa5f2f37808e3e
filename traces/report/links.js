// What each diagnostic affected, and what followed an injected fault.
//
// A trace records only an injected fault's cause (its parent transaction), node and component. The
// related transactions are found from those, by a function for each kind of fault (kFaultRules). An
// item is a transaction on the timeline, and a link is {role, item}.
/* global faultKindOf */
/* exported Links */

// A thread that does not wait within this many calls is polling.
const kCallsBeforeAWait = 4;

// Finds the transactions related to one fault. A method returns undefined if the page has none.
class FaultContext {
  constructor(links, fault) {
    this.links = links;
    this.tracks = links.tracks;
    this.fault = fault;
    this.causes = this.tracks.causesOf(fault);
    this.cause = this.causes.at(-1);
    this.node = `node${fault.details.node}`;
    this.component = String(fault.details.component);
    this.device = this.component.split('.', 2).join('.');
  }

  nearestCause(kind) {
    return this.causes.findLast(item => item.track.kind === kind);
  }

  // The first transaction that is in progress at the fault, or starts later.
  next(path, kinds, test) {
    return this.tracks.first(this.tracks.below(path, ...kinds), this.fault.start, Infinity, test);
  }

  startsLater(path, kinds, test = () => true) {
    return this.next(path, kinds, item => item.start > this.fault.start && test(item));
  }

  interruptFrom(source) {
    return this.links.interrupts.get(source?.id)?.find(item => item.start >= this.fault.start);
  }

  // Returns the wait call that the interrupt ended. If there is none, returns the wait of the
  // thread that expected an interrupt.
  waitFor(interrupt) {
    if (this.links.waits.has(interrupt?.id)) return this.links.waits.get(interrupt.id);
    const thread = this.nearestCause('call')?.track;
    let calls = 0;
    const isWait = item => /^rc1000_irq_(wait|sleep)$/.test(item.name);
    const found = thread &&
        this.tracks.first([thread], this.fault.start, Infinity,
                          item => isWait(item) || ++calls > kCallsBeforeAWait);
    return found && isWait(found) ? found : undefined;
  }

  interruptAndWait(source) {
    const interrupt = this.interruptFrom(source);
    return [['Interrupt', interrupt], ['Wait', this.waitFor(interrupt)]];
  }

  handover() {
    return this.next(this.component, ['handover'], item => item.start >= this.fault.start);
  }

  // The next transfer or processing of any of these local addresses.
  useOf(address, bytes) {
    return this.next(this.device, ['descriptor', 'lane', 'work'],
                     item => item.end > this.fault.start && item.localAddress < address + bytes &&
                         address < item.localAddress + item.bytes);
  }

  // The first failed call of each thread.
  failedCalls(path) {
    const first = track =>
        this.tracks.first([track], this.fault.start, Infinity, item => item.details.error);
    return this.tracks.below(path, 'call').map(track => ['Failed call', first(track)]);
  }
}

function dmaFaultLinks(context) {
  const run = context.nearestCause('dma');
  const thread = context.nearestCause('call')?.track;
  const failed = run?.details.error || faultKindOf(context.fault) === 'parity_error';
  const duringRun = item => item.start >= context.fault.start && item.start <= run?.end;
  const isOfThread = item => thread && context.tracks.byId.get(item.cause)?.track === thread;
  const {violations, lostInterrupts} = context.links;
  return {
    affected: [context.cause, run],
    followed: [
      ['Diagnostic', violations.find(item => duringRun(item) && isOfThread(item))],
      ['Lost interrupt', run && lostInterrupts.get(run.id)],
      ...context.interruptAndWait(run),
      ['Next DMA', failed && context.startsLater(context.component, ['dma'])],
    ],
  };
}

function lateInterruptLinks(context) {
  return {affected: [context.cause], followed: context.interruptAndWait(context.cause)};
}

function lostInterruptLinks(context) {
  const wait = context.waitFor();
  const isLaterRead = item => item.action === 'read' && item.start >= (wait?.end ?? 0);
  return {
    affected: [context.cause],
    followed:
        [['Wait', wait], ['Next read', context.next(context.device, ['register'], isLaterRead)]],
  };
}

function spuriousInterruptLinks(context) {
  const interrupt = context.interruptFrom(context.fault);
  const access = interrupt &&
      context.tracks.first(context.tracks.below(context.device, 'register'), interrupt.end,
                           interrupt.end);
  return {
    affected: [interrupt],
    followed: [['Wait', context.links.waits.get(interrupt?.id)], ['Access that ended it', access]],
  };
}

function slowGrantLinks(context) {
  const handover = context.handover();
  return {
    affected: [handover],
    followed: [
      ['Interrupt', context.interruptFrom(context.cause)],
      ['Use of the bank', handover && context.useOf(handover.localAddress, handover.bytes)],
    ],
  };
}

function bitFlipLinks(context) {
  const use = context.useOf(context.fault.localAddress, 1);
  const isOverwritten = use?.action === 'upload';
  const mismatch = context.links.mismatches.find(item => item.start >= context.fault.start);
  return {
    affected: [context.handover()],
    followed: [
      [isOverwritten ? 'Overwritten by' : 'Read by', use],
      ['Diagnostic', !isOverwritten && mismatch]
    ],
  };
}

function removalLinks(context) {
  const inDma = context.cause?.track.kind === 'descriptor';
  return {
    affected: [context.cause, inDma && context.nearestCause('dma')],
    followed: context.failedCalls(context.node),
  };
}

function watchdogLinks(context) {
  const isReset = item => item.name === 'RESET' && item.action === 'write';
  return {
    affected: [context.cause],
    followed: [
      ...context.interruptAndWait(context.cause),
      ['Reset', context.startsLater(context.device, ['register'], isReset)],
      ['Next launch', context.startsLater(context.component, ['command'])],
    ],
  };
}

function networkFaultLinks(context) {
  return {affected: [context.cause], followed: context.failedCalls('')};
}

// Each function returns the affected items, and a [role, item] pair for each item that followed.
const kFaultRules = new Map([
  ['retry_storm', dmaFaultLinks],
  ['master_abort', dmaFaultLinks],
  ['target_abort', dmaFaultLinks],
  ['parity_error', dmaFaultLinks],
  ['dma_stall', dmaFaultLinks],
  ['late_interrupt', lateInterruptLinks],
  ['lost_interrupt', lostInterruptLinks],
  ['spurious_interrupt', spuriousInterruptLinks],
  ['slow_grant', slowGrantLinks],
  ['bit_flip', bitFlipLinks],
  ['surprise_removal', removalLinks],
  ['gpu_watchdog', watchdogLinks],
  ['node_failure', networkFaultLinks],
  ['link_failure', networkFaultLinks],
]);

class Links {
  constructor(tracks) {
    const all = kind =>
        tracks.below('', kind).flatMap(track => track.items).filter(item => !item.count);
    this.tracks = tracks;
    this.links = new Map();
    this.interrupts = new Map();  // by the id of their cause
    for (const item of all('interrupt').filter(({cause}) => cause !== null)) {
      if (!this.interrupts.has(item.cause)) this.interrupts.set(item.cause, []);
      this.interrupts.get(item.cause).push(item);
    }
    // The wait calls, by the id of the interrupt that ended them. Of several, the first is kept.
    this.waits = new Map(all('call')
                             .filter(item => item.details.interrupt)
                             .reverse()
                             .map(item => [item.details.interrupt, item]));
    const diagnostics = all('diagnostic');
    this.violations = diagnostics.filter(item => item.name !== 'fault-injected');
    this.mismatches = this.violations.filter(item => item.name === 'output-mismatch');
    // The lost interrupts, by the id of the transaction whose completion they should have
    // signalled.
    this.lostInterrupts = new Map(diagnostics.filter(item => faultKindOf(item) === 'lost_interrupt')
                                      .map(item => [item.cause, item]));
    for (const item of diagnostics) this.add(item);
  }

  add(diagnostic) {
    const rule = kFaultRules.get(faultKindOf(diagnostic));
    const {affected, followed = []} =
        rule?.(new FaultContext(this, diagnostic)) ?? {affected: [this.subjectOf(diagnostic)]};
    const own = this.of(diagnostic);
    own.affected = [...new Set(affected)].filter(Boolean).map(item => ({item}));
    own.followed = followed.filter(([, item]) => item).map(([role, item]) => ({role, item}));
    for (const {item} of [...own.affected, ...own.followed])
      this.of(item).diagnostics.push({item: diagnostic});
  }

  // Wrong output has no cause in the trace. It is reported as its job ends.
  subjectOf(diagnostic) {
    const {name, cause, start} = diagnostic;
    if (name !== 'output-mismatch') return this.tracks.byId.get(cause);
    return this.tracks.first(this.tracks.below('', 'job'), start, start, job => job.end === start);
  }

  // Returns an item's links. `diagnostics` lists the diagnostics that link to the item.
  of(item) {
    if (!this.links.has(item)) this.links.set(item, {affected: [], followed: [], diagnostics: []});
    return this.links.get(item);
  }

  // The number of the node on which a diagnostic arose, if the trace records it.
  nodeOf(diagnostic) {
    const {node} = diagnostic.details;
    return Number.isInteger(node) ? node : this.tracks.byId.get(diagnostic.cause)?.track.node;
  }
}
