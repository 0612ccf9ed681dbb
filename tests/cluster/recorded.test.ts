import { testCases } from "./cases";

// One for each kind of fault. `npm run test:slow` plays them all.
testCases(["no-majority", "leader-cut-off", "classic-home-killed", "client-node-paused", "drained-node"]);
