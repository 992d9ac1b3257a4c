// Listens to the events that node:test gives its reporters, in the process of each test file.
// Naming a reporter would displace the default one, and would not show a file that exits early.
'use strict';
const { Readable, Stream } = require('stream');
const { inspect } = require('util');
const { Journal, isOutermost, wanted } = require('./journal.cjs');

const file = process.argv[1] || '';
const isChild = Boolean(process.env.NODE_TEST_CONTEXT);
const isIsolated = !/test-isolation[= ]none/.test(process.execArgv.join(' '));
const titles = [];
const seen = { queued: 0, ended: 0, failed: false, end: false, crash: null };
let journal;

function begin() {
  journal = new Journal('node');
  process.on('uncaughtExceptionMonitor', (error) => (seen.crash = inspect(error)));
  process.on('beforeExit', () => (seen.end = true));
  process.on('exit', (code) => {
    if (code && !seen.failed) journal.add(file, [], 'failed', seen.crash || `It exited with code ${code}.`);
    else if (!seen.queued && seen.end) journal.add(file, [], 'passed');
    // An `after` hook that exits once every test has ended is a common way to close what tests have left open.
    const isTidying = seen.ended >= seen.queued && /TestHook/.test(new Error().stack);
    journal.close(seen.end || (seen.queued ? isTidying : code !== 0));
  });
}

function take(type, data) {
  if (type === 'test:enqueue') seen.queued += 1;
  if (type === 'test:plan' && data.nesting === 0) seen.end = true;
  if (type === 'test:start') titles.splice(data.nesting, Infinity, data.name);
  if (type !== 'test:pass' && type !== 'test:fail') return;
  seen.ended += 1;
  const { error, type: kind } = data.details || {};
  const isSkipped = [data.skip, data.todo].some((mark) => mark !== undefined && mark !== false);
  const ended = isSkipped ? 'skipped' : type === 'test:pass' ? 'passed' : 'failed';
  seen.failed = seen.failed || ended === 'failed';
  if (kind === 'suite' && (ended === 'passed' || (error && error.failureType === 'subtestsFailed'))) return;
  const name = [...titles.slice(0, data.nesting), data.name];
  journal.add((!isChild && data.file) || file, name, ended, error ? inspect(error.cause || error) : '');
}

// The stream of events is private. It shows itself by its first report, and all other streams are then left as they were.
// Tests that a pattern leaves out are queued on another stream, which never reports.
function findEvents() {
  Readable.prototype.emit = function emit(type, ...args) {
    if (type === 'test:enqueue') {
      if (!journal && isOutermost()) begin();
      take(type, args[0]);
    } else if (journal && (type === 'test:start' || type === 'test:plan')) {
      delete Readable.prototype.emit;
      for (const each of ['enqueue', 'start', 'pass', 'fail', 'plan']) {
        this.on(`test:${each}`, (data) => take(`test:${each}`, data));
      }
    }
    return Stream.prototype.emit.call(this, type, ...args);
  };
}

if (isChild) {
  const files = wanted().map((id) => id.split(' > ')[0]).filter((each) => /\.[cm]?[jt]sx?$/.test(each));
  if (files.length && !files.some((each) => file.endsWith(`/${each}`))) process.exit(0);
  begin();
}
if (isChild || !isIsolated || !process.execArgv.includes('--test')) findEvents();
