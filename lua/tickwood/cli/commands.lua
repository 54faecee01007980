-- The subcommands and their options. Each runs from the module of its name.

---@class tickwood.Flag
---@field name string
---@field short? string
---@field value? string What the help calls its value; without it, the flag is a switch.
---@field type? string A converter of tickwood.cli.options.
---@field choices? string[]
---@field repeats? boolean
---@field help string

---@class tickwood.Command
---@field name string
---@field operands string
---@field least integer
---@field most number
---@field summary string
---@field flags tickwood.Flag[][]

local LOADING = {
  { name = "leaves", value = "FILE", help = "a Lua file that returns the leaves, by name" },
  { name = "tree", value = "ID", help = "which tree, in a file that holds several" },
  { name = "dialect", value = "NAME", help = "whose meaning to keep, if the file does not tell" },
  { name = "methods", help = "the expressions of a tree file may call methods" },
  { name = "lua", help = "FILE is a Lua script, whatever its name" },
}

local STUB = { { name = "stub", help = "unknown leaves succeed, and are not errors" } }

local SPAWNING = {
  { name = "ticks", value = "N", type = "count", help = "tick exactly N times" },
  { name = "dt", value = "SECONDS", type = "seconds", help = "the time of a tick, as 0.1 or 1/60" },
  { name = "seed", value = "N", type = "integer", help = "the seed of the agent's generator" },
  { name = "actor", value = "FILE", help = "a Lua file that returns the actor, or makes it" },
  {
    name = "set",
    value = "KEY=VALUE",
    type = "assignment",
    repeats = true,
    help = "a first value for the blackboard; may be repeated",
  },
  {
    name = "send",
    value = "TICK:EVENT[=VALUE]",
    type = "event",
    repeats = true,
    help = "an event to be seen in that tick; may be repeated",
  },
}

local COLOR = {
  { name = "color", choices = { "auto", "always", "never" }, help = "when to colour by status" },
}

local RUNNING = {
  {
    name = "expect",
    choices = { "success", "failure", "running" },
    help = "exit with 3 unless this is the last status",
  },
  { name = "explain", value = "NAME", repeats = true, help = "at the end, explain that node" },
  { name = "draw", help = "at the end, draw the agent and its blackboard" },
  { name = "quiet", short = "q", help = "do not report the ticks" },
  { name = "watch", help = "run in real time, and reload whenever a file is saved" },
  { name = "debug", help = "run in real time, with the debugger in the browser" },
  { name = "port", value = "N", type = "port", help = "the debugger's port" },
  { name = "token", value = "TEXT", help = "its token, so that a page outlasts a restart" },
}

local EDITING = {
  { name = "actor", value = "FILE", help = "a Lua file that makes the actor for try-outs" },
  { name = "port", value = "N", type = "port", help = "the editor's port" },
}

local LINTING = {
  { name = "keys", value = "KEY,...", repeats = true, help = "the keys that the game writes" },
  { name = "strict", help = "exit with 1 if there is a warning" },
}

local REPLAYING = { { name = "port", value = "N", type = "port", help = "the page's port" } }

local TESTING = { { name = "coverage", help = "at the end, list the nodes that never ran" } }

local FORMAT = {
  { name = "format", choices = { "text", "dot", "mermaid" }, help = "text by default" },
}

local OUTPUT = {
  { name = "output", short = "o", value = "FILE", help = "where to write, if not standard output" },
  { name = "force", help = "replace the output file if it exists" },
}

local function command(name, operands, least, most, summary, ...)
  local flags = { ... }
  flags[#flags + 1] = { { name = "help", short = "h", help = "show this help" } }
  return {
    name = name,
    operands = operands,
    least = least,
    most = most,
    summary = summary,
    flags = flags,
  }
end

local MANY = math.huge

---@type tickwood.Command[]
return {
  command(
    "run",
    "FILE",
    1,
    1,
    "Tick a tree until it ends.",
    LOADING,
    STUB,
    SPAWNING,
    RUNNING,
    COLOR
  ),
  command("check", "FILE...", 1, MANY, "Report every fault in trees.", LOADING, STUB, LINTING),
  command(
    "show",
    "FILE",
    1,
    1,
    "Draw a tree, or its agent after --ticks.",
    FORMAT,
    COLOR,
    LOADING,
    STUB,
    SPAWNING
  ),
  command(
    "convert",
    "FILE [OUTPUT]",
    1,
    2,
    "Write a tree as Tickwood's JSON.",
    OUTPUT,
    LOADING,
    STUB
  ),
  command("edit", "FILE", 1, 1, "Edit a tree in the browser.", LOADING, STUB, EDITING),
  command("fallbacks", "FILE", 1, 1, "List the nodes that are not compiled to Lua.", LOADING, STUB),
  command("new", "TEMPLATE [FOLDER]", 0, 2, "Start from a template: patrol, chase or boss."),
  command("test", "FILE...", 1, MANY, "Run Lua test scripts; one that raises has failed.", TESTING),
  command("replay", "FILE", 1, 1, "Open a recording of the debugger's in the browser.", REPLAYING),
}
