// Reads vitest's own record of its tests when it exits. Naming a reporter would displace those of the project's config.
'use strict';
const { existsSync, realpathSync } = require('fs');
const Module = require('module');
const path = require('path');
const { pathToFileURL } = require('url');
const { Journal, leaveChildrenAlone } = require('./journal.cjs');

const ENDINGS = { pass: 'passed', fail: 'failed' };
let journal;

const described = (errors) => (errors || []).map((each) => [each.stack || each.message, each.diff].join('\n')).join('\n');

// Gives whether every test in the task has ended.
function addTask(file, task, titles) {
  const { state, errors } = task.result || {};
  const isLeftOut = task.mode === 'skip' || task.mode === 'todo';
  if (!task.tasks) {
    journal.add(file, titles, ENDINGS[state] || 'skipped', described(errors));
  } else if (state === 'fail' && errors && errors.length) {
    journal.add(file, titles, 'failed', described(errors));
  }
  const ended = (task.tasks || []).map((each) => addTask(file, each, [...titles, each.name]));
  return isLeftOut || (['pass', 'fail', 'skip'].includes(state) && (state === 'skip' || ended.every(Boolean)));
}

function watch(vitest) {
  if (journal) return;
  journal = new Journal('vitest');
  process.on('exit', () => {
    const files = vitest.state.getFiles();
    const ended = files.map((file) => {
      journal.startFile();
      return addTask(file.filepath, file, []);
    });
    for (const error of vitest.config.dangerouslyIgnoreUnhandledErrors ? [] : vitest.state.getUnhandledErrors()) {
      if (error.VITEST_TEST_PATH) journal.add(error.VITEST_TEST_PATH, [], 'failed', described([error]));
    }
    const hasAllFiles = Boolean(vitest.config.shard) || files.length >= vitest.state.getPaths().length;
    journal.close(hasAllFiles && ended.every(Boolean) && !vitest.isCancelling);
  });
}

// Before version 3 vitest does not export its main class, which then shows itself to the sequencer.
function attach({ Vitest, BaseSequencer }) {
  const [owner, method] = Vitest ? [Vitest.prototype, 'start'] : [BaseSequencer.prototype, 'sort'];
  const original = owner[method];
  owner[method] = function (...args) {
    watch(Vitest ? this : this.ctx);
    return original.apply(this, args);
  };
}

const script = process.argv[1] && existsSync(process.argv[1]) ? realpathSync(process.argv[1]) : '';
if (script.endsWith('/vitest/vitest.mjs')) {
  leaveChildrenAlone();
  const { runMain } = Module;
  const api = pathToFileURL(path.join(path.dirname(script), 'dist', 'node.js'));
  // A version that we cannot attach to runs as it is, and is judged by its exit code.
  Module.runMain = (...args) => import(api.href).then(attach).catch(() => {}).then(() => runMain(...args));
}
