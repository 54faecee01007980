-- Finds the agents of a world that are stuck, dithering or raising errors, and counts who is where.
local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
local observers = require("tickwood.run.observers")
local printable = require("tickwood.base.printable")
blame.exempt()

local monitor = {}

---@class tickwood.MonitorOptions
---@field stuck? number The seconds after which one run of a leaf is stuck; 30.
---@field flips? integer The halts of one node within `window` that are dithering; 6.
---@field window? number 5 seconds.

---@class tickwood.Problem
---@field agent tickwood.Agent
---@field kind "error"|"stuck"|"dithering"
---@field path string
---@field seconds number For how long it has lasted; for an error, how long ago it last came.
---@field count integer Of errors or halts.
---@field message string

local OPTIONS = { stuck = "duration", flips = "integer", window = "duration" }
local MOST_FLIPS = 1000
local RANKS = { error = 1, stuck = 2, dithering = 3 }

-- The engine keeps only the start of an error's message, so the whole is kept here. It goes by
-- path, since a Subtree that takes another tree renumbers the nodes after it.
local messages = setmetatable({}, { __mode = "k" })
local keeper = {}

function keeper.observe(_, agent, world, _, message, node)
  if not (message and world and core.monitoring(world)) then
    return
  end
  local kept = messages[agent] or { at = {}, below = {} }
  local path = core.path(core.program(agent), node)
  local namesakes = kept.at[path] or {}
  namesakes[node], namesakes.latest = message, message
  messages[agent], kept.at[path] = kept, namesakes
  for slash in path:gmatch("()/") do
    kept.below[path:sub(1, slash - 1)] = message
  end
end

-- A Subtree answers for the errors of a tree that it has left.
local function kept_message(agent, node, path)
  local kept = messages[agent]
  local namesakes = kept and kept.at[path]
  return namesakes and (namesakes[node] or namesakes.latest) or kept and kept.below[path]
end

local function expect_world(world, method)
  if core.type(world) ~= "world" then
    local form = "%s: expected a world, got %s; write world:%s(...)"
    blame.raise(form, method, arguments.show(world), method)
  end
  local alive, message = pcall(core.frames, world)
  if not alive then
    blame.raise("%s: %s", method, message)
  end
end

local function check_options(options)
  options = arguments.options("Monitor", options, OPTIONS)
  for _, name in ipairs({ "stuck", "window" }) do
    if options[name] == 0 then
      blame.raise("Monitor: %s must be more than 0 seconds", name)
    end
  end
  if options.flips and (options.flips < 2 or options.flips > MOST_FLIPS) then
    blame.raise("Monitor: flips must be from 2 to %d, got %s", MOST_FLIPS, options.flips)
  end
  return options
end

---Watches every agent, with nothing known of them yet; or with false ends that.
---@param world any
---@param options? tickwood.MonitorOptions|boolean
---@return tickwood.World
function monitor.Monitor(world, options, ...)
  expect_world(world, "Monitor")
  arguments.no_more("Monitor", "world:Monitor([options])", ...)
  if rawequal(options, false) then
    core.monitor(world, false)
  else
    core.monitor(world, check_options(not rawequal(options, true) and options or nil))
    observers.add(keeper)
  end
  return world
end

---Whether a problem is worse than another. Each is given as its kind, seconds and count.
---@return boolean
function monitor.is_worse(kind, seconds, count, other_kind, other_seconds, other_count)
  if kind ~= other_kind then
    return RANKS[kind] < RANKS[other_kind]
  end
  return kind == "stuck" and seconds > other_seconds or count > other_count
end

---Puts into words what `core.each_problem` tells.
---@return tickwood.Problem
function monitor.describe(agent, kind, node, seconds, count)
  local path, lasted = core.path(core.program(agent), node), ("%.1f s"):format(seconds)
  local message
  if kind == "error" then
    message = kept_message(agent, node, path) or printable.line(path) .. " raised an error"
  elseif kind == "stuck" then
    message = ("%s has been running for %s"):format(printable.line(path), lasted)
  else
    local form = "%s was halted %d times in %s, and never finished"
    message = form:format(printable.line(path), count, lasted)
  end
  return {
    agent = agent,
    kind = kind,
    path = core.unique_path(agent, node),
    seconds = seconds,
    count = count,
    message = message,
  }
end

---Errors first, then the agents that are stuck, then those that dither; each kind worst first.
---@param world any
---@return tickwood.Problem[]
function monitor.Problems(world)
  expect_world(world, "Problems")
  if not core.monitoring(world) then
    return {}
  end
  local problems, places = {}, {}
  core.each_problem(world, function(...)
    local problem = monitor.describe(...)
    problems[#problems + 1], places[problem] = problem, #problems
  end)
  table.sort(problems, function(a, b)
    if monitor.is_worse(b.kind, b.seconds, b.count, a.kind, a.seconds, a.count) then
      return false
    end
    return places[a] < places[b]
      or monitor.is_worse(a.kind, a.seconds, a.count, b.kind, b.seconds, b.count)
  end)
  return problems
end

---For each running leaf's path, how many agents are in it. It needs no `Monitor`.
---@param world any
---@return table<string, integer>
function monitor.Census(world)
  expect_world(world, "Census")
  local counts, as_paths = {}, { paths = true }
  core.each_agent(world, function(agent)
    for _, path in ipairs(agent:Running(as_paths)) do
      counts[path] = (counts[path] or 0) + 1
    end
  end)
  return counts
end

return monitor
