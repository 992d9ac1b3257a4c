// Node loads this first in every process of a check. It attaches the hook of each runner that the process may be.
'use strict';
const { isOutermost, keepShim } = require('./journal.cjs');

if (isOutermost() && require('worker_threads').isMainThread) {
  keepShim();
  for (const hook of ['./in_node.cjs', './in_jest.cjs', './in_vitest.cjs']) require(hook);
}
