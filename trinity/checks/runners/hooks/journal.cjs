// Writes the journal of one run of a runner: a JSON object on each line, as docs/runners.md describes.
'use strict';
const { openSync, readFileSync, writeSync } = require('fs');
const path = require('path');

const { stringify } = JSON;
const FOLDER = path.dirname(__dirname);
const SHIMS = path.join(FOLDER, 'bin-node');
const MOST_OUTPUT = 4000;

// Node gives this file's real path, and the variable holds the folder's real path too.
exports.isOutermost = () => process.env.TRINITY_REPORTS === FOLDER;

exports.wanted = () => JSON.parse(readFileSync(path.join(FOLDER, 'only.json'), 'utf8'));

// The shim leaves PATH when it is used, but npm's scripts need it again: they may set NODE_OPTIONS.
exports.keepShim = () => {
  const folders = (process.env.PATH || '').split(':');
  if (process.env.PATH && !folders.includes(SHIMS)) process.env.PATH = [SHIMS, ...folders].join(':');
};

// From here on, a runner that this process starts is a test's subject, and gets none of our hooks.
exports.leaveChildrenAlone = () => {
  const { env } = process;
  delete env.TRINITY_REPORTS;
  for (const name of ['PATH', 'PYTHONPATH']) {
    env[name] = (env[name] || '').split(':').filter((each) => !each.startsWith(FOLDER)).join(':');
  }
  const ours = `--require "${path.join(__dirname, 'preload.cjs').replace(/["\\]/g, '\\$&')}"`;
  env.NODE_OPTIONS = (env.NODE_OPTIONS || '').split(ours).join('').trim();
  for (const name of ['PATH', 'PYTHONPATH', 'NODE_OPTIONS']) if (!env[name]) delete env[name];
};

exports.Journal = class {
  constructor(runner) {
    const unique = `${process.pid}.${process.hrtime.bigint()}`;
    this.descriptor = openSync(path.join(FOLDER, `${runner}-${unique}.jsonl`), 'a');
    this.counts = new Map();
    exports.leaveChildrenAlone();
  }

  // Tests may share a title, so the second is numbered.
  add(file, titles, ended, output = '') {
    const title = titles.join(' > ');
    const count = (this.counts.get(`${file}\0${title}`) || 0) + 1;
    this.counts.set(`${file}\0${title}`, count);
    const name = title && count > 1 ? `${title} #${count}` : title;
    this.write({ file, name, ended, output: ended === 'failed' ? output.slice(0, MOST_OUTPUT) : '' });
  }

  // Call this before a file that may be run twice, as by two projects of one config.
  startFile() {
    this.counts.clear();
  }

  close(complete) {
    this.write({ complete });
  }

  write(entry) {
    try {
      writeSync(this.descriptor, `${stringify(entry)}\n`);
    } catch (error) {
      // A full disk must not fail a test. The journal then has no end.
    }
  }
};
