// The entry points. OpenCode 1 calls server, and OpenCode 2 calls setup.
import { setup } from "../../internal/bridge/bridge.js";
import { serveVersion1 } from "./version1.js";
import { setUpVersion2 } from "./version2.js";
/** @import { Host } from "./host2.js" */

export default {
  id: setup.id,
  server: serveVersion1,
  /** @param {Host} host */
  async setup(host) {
    // Version 1 calls this too, with a host that has no tool hooks.
    return host.tool ? setUpVersion2(host) : undefined;
  },
};
