// Wraps the two functions by which jest starts a run and adds a file's results to it.
// Naming a reporter would displace those of the project's config.
'use strict';
const Module = require('module');
const { Journal, isOutermost } = require('./journal.cjs');

const ENDINGS = { passed: 'passed', failed: 'failed' };
let journal;

const WRAPPERS = {
  '@jest/core': ({ runCLI }) => ({
    async runCLI(argv, ...rest) {
      if (!isOutermost() || argv.listTests || argv.showConfig || argv.clearCache) return runCLI(argv, ...rest);
      journal = new Journal('jest');
      const run = await runCLI(argv, ...rest);
      journal.close(!run.results.wasInterrupted);
      return run;
    },
  }),
  '@jest/test-result': ({ addResult }) => ({
    addResult(all, result) {
      if (journal) addFile(result);
      return addResult(all, result);
    },
  }),
};

function addFile({ testFilePath, testExecError, failureMessage, testResults }) {
  journal.startFile();
  if (testExecError) journal.add(testFilePath, [], 'failed', failureMessage || String(testExecError.message));
  for (const { ancestorTitles, title, status, failureMessages } of testResults) {
    const output = (failureMessages || []).join('\n');
    journal.add(testFilePath, [...ancestorTitles, title], ENDINGS[status] || 'skipped', output);
  }
}

const load = Module._load;
Module._load = function (request, ...rest) {
  const loaded = load.call(this, request, ...rest);
  if (!Object.keys(WRAPPERS).includes(request)) return loaded;
  const wrapped = WRAPPERS[request](loaded);
  return new Proxy({}, { get: (_, name) => (Object.keys(wrapped).includes(name) ? wrapped : loaded)[name] });
};
