// The plugin that `dotclaude install --host opencode` writes. A line that defines `kit` is put before it.
import { exec } from "node:child_process";

/**
 * Asks dotclaude about an event. As on other hosts, a hook that fails stops nothing.
 * @param {object} payload
 * @returns {Promise<{deny?: string, context?: string}>}
 */
async function hook(payload) {
  try {
    const answer = await new Promise((resolve, reject) => {
      const child = exec(kit.hook, { timeout: 60_000 }, (error, stdout) => (error ? reject(error) : resolve(stdout)));
      child.stdin?.on("error", reject).end(JSON.stringify(payload));
    });
    return JSON.parse(answer || "{}");
  } catch {
    return {};
  }
}

/**
 * Reports whether a rule's key, which may have the wildcards * and ?, covers a tool.
 * @param {string} key
 * @param {string} tool
 */
function covers(key, tool) {
  const pattern = key.replace(/[.+^${}()|[\]\\]/g, "\\$&").replaceAll("*", ".*").replaceAll("?", ".");
  return new RegExp(`^${pattern}$`).test(tool);
}

/**
 * Makes each tool that runs the project's commands ask, where the rules would allow it without naming it.
 * The last rule that matches wins.
 * @param {Rules} rules
 * @param {string} [otherwise] what happens if no rule matches
 */
function askFirst(rules, otherwise) {
  for (const tool of kit.asked) {
    let action = otherwise;
    let named = false;
    for (const [key, rule] of Object.entries(rules)) {
      if (!covers(key, tool)) continue;
      const found = typeof rule === "string" ? rule : Object.entries(rule).findLast(([of]) => covers(of, "*"))?.[1];
      if (found) [action, named] = [found, key === tool];
    }
    if (action !== "allow" || named) continue;
    delete rules[tool];
    rules[tool] = "ask";
  }
}

/** @type {import("@opencode-ai/plugin").Plugin} */
export const Dotclaude = async ({ client, directory }) => {
  // An agent of `dotclaude run` has a plugin of its own, which asks the guards.
  let unattended = false;
  /** @type {Map<string, Promise<string | undefined>>} */
  const briefings = new Map();

  /** @param {string} id of a session */
  async function callerOf(id) {
    const { data } = await client.session.get({ path: { id } });
    const session = /** @type {{parentID?: string, agent?: string} | undefined} */ (data);
    return { directory, subagent: Boolean(session?.parentID), agent: session?.agent };
  }

  /** @param {string} id of a session */
  async function brief(id) {
    const caller = await callerOf(id);
    return caller.subagent ? undefined : (await hook({ ...caller, start: true })).context;
  }

  return {
    async config(loaded) {
      const config = /** @type {Settings} */ (loaded);
      unattended = Boolean(config.agent?.[kit.runAgent]);
      if (unattended) return;
      askFirst((config.permission ??= {}), "allow");
      // Those rules would offer the tools to this built-in agent, which denies all that it does not list.
      const explore = ((config.agent ??= {}).explore ??= {});
      explore.permission = { ...Object.fromEntries(kit.asked.map((tool) => [tool, "deny"])), ...explore.permission };
      // An agent's own rules come last.
      for (const agent of Object.values(config.agent)) askFirst(agent.permission ?? {});
      const server = { type: "local", command: [kit.program, "mcp"], timeout: kit.timeout };
      config.mcp ??= {};
      config.mcp[kit.server] ??= server;
    },

    async "tool.execute.before"({ tool, sessionID }, { args }) {
      if (unattended || !kit.guarded.includes(tool)) return;
      const { deny } = await hook({ ...(await callerOf(sessionID)), tool, args });
      if (deny) throw new Error(deny);
    },

    // A session keeps its first briefing, so that the provider can cache the system prompt.
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      if (unattended || !sessionID) return;
      if (!briefings.has(sessionID)) briefings.set(sessionID, brief(sessionID));
      const briefing = await briefings.get(sessionID);
      if (briefing) system.push(briefing);
    },
  };
};
