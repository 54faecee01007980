-- An agent under test, and the log of what its nodes did.
local Names = require("tickwood.testing.names")
local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
local explain = require("tickwood.inspect.explain")
local history = require("tickwood.inspect.history")
local outline = require("tickwood.inspect.outline")
blame.exempt()

---@class tickwood.Run
---@field agent tickwood.Agent
---@field blackboard tickwood.Blackboard
---@field package dt number
---@field package cursor? integer
---@field package entries {identity: string, name: string?, what: string}[]
---@field package names tickwood.Names
---@field package own table the program that it runs
local Run = {}
Run.__index = Run

local MOST_TICKS = 10000

-- The tolerance of the engine's own timers.
local NANOSECOND = 1e-9

local CHANGES = { start = "started", halt = "halted" }
local REFUSALS = { blocked = true, cooling = true, spent = true, refused = true }
local STOPS = { success = "succeeded", failure = "failed", error = "raised" }

---@param agent tickwood.Agent
---@param dt number
---@return tickwood.Run
function Run.new(agent, dt)
  history.Trace(agent, true)
  local self = { agent = agent, blackboard = agent.blackboard, dt = dt, entries = {} }
  self.names, self.cursor = Names.new(core.program(agent)), select(2, core.records(agent))
  self.own = core.own_program(agent)
  return setmetatable(self, Run)
end

-- Moves the trace's new records into the log.
local function catch_up(self, method)
  if getmetatable(self) ~= Run then
    blame.raise("%s is a method; write run:%s(...), with a colon", method, method)
  elseif not core.tracing(self.agent) then
    blame.raise("%s: the agent's trace has been turned off, and the run needs it", method)
  end
  local records, cursor = core.records(self.agent, self.cursor)
  if core.own_program(self.agent) ~= self.own then
    -- After a reload, the old numbers mean other nodes.
    self.names, self.entries = Names.new(core.program(self.agent)), {}
    self.own = core.own_program(self.agent)
    records, cursor = core.records(self.agent)
  elseif core.program(self.agent) ~= self.names.program then
    self.names:see(core.program(self.agent))
  elseif cursor - self.cursor > #records then
    blame.raise("%s: some ticks have left the trace unread; tick through run:Tick()", method)
  end
  self.cursor = cursor
  local refused, nodes = {}, outline.shared(self.agent)
  for _, record in ipairs(records) do
    local node, what = record.node, CHANGES[record.type]
    if REFUSALS[record.type] then
      refused[node] = true
    elseif record.type == "result" then
      what, refused[node] = not refused[node] and STOPS[record.detail], nil
    end
    if what then
      self.entries[#self.entries + 1] =
        { identity = self.names.identities[node], name = nodes[node].name, what = what }
    end
  end
end

---@return table<string, boolean> identities
---@return integer? number nil in a tree that is not the chosen one
local function find(self, method, name)
  catch_up(self, method)
  local found, number, message = self.names:find(arguments.check(method, "the name", "text", name))
  if not found then
    blame.raise("%s: %s", method, message)
  end
  ---@cast found -nil
  return found, number
end

-- A name may be in a tree that a Subtree has yet to choose.
local function may_come_later(self, name)
  for _, node in ipairs(type(name) == "string" and outline.shared(self.agent) or {}) do
    if node.kind == "Subtree" then
      return true
    end
  end
  return false
end

local function count(self, found, what)
  local total = 0
  for _, entry in ipairs(self.entries) do
    total = total + (found[entry.identity] and entry.what == what and 1 or 0)
  end
  return total
end

local function fail(self, number, format, ...)
  local why = explain.explain(outline.shared(self.agent), history.ticks(self.agent), number or 1)
  blame.raise("%s\n%s\n%s", format:format(...), why, self.agent:Draw())
end

---Ticks once, or `ticks` times.
---@param ticks? integer
---@return tickwood.Run
function Run:Tick(ticks)
  catch_up(self, "Tick")
  for _ = 1, arguments.check("Tick", "the number of ticks", "integer", ticks == nil and 1 or ticks) do
    self.agent:Tick(self.dt)
    catch_up(self, "Tick")
  end
  return self
end

---Ticks until `seconds` have passed. The last tick is shorter if that is needed to end on time.
---@param seconds number
---@return tickwood.Run
function Run:Advance(seconds)
  catch_up(self, "Advance")
  arguments.check("Advance", "seconds", "duration", seconds)
  if self.dt == 0 then
    blame.raise("Advance: with a dt of 0, time never passes; use run:Tick()")
  end
  local whole = math.floor((seconds + NANOSECOND) / self.dt)
  local rest = seconds - whole * self.dt
  self:Tick(whole)
  if rest > NANOSECOND then
    self.agent:Tick(rest)
  end
  return self
end

---Ticks until the named node starts, or a function answers true; without either, until the tree
---ends. Fails after `limit` ticks.
---@param goal? string|fun(run: tickwood.Run): any
---@param limit? integer 10,000 by default.
---@return tickwood.Run
function Run:Until(goal, limit)
  limit = arguments.check("Until", "the limit", "integer", limit == nil and MOST_TICKS or limit)
  local is_name = goal ~= nil and type(goal) ~= "function"
  if is_name and not may_come_later(self, goal) then
    find(self, "Until", goal)
  end
  for _ = 1, limit do
    local first = #self.entries + 1
    self:Tick()
    local number = is_name and core.find(self.names.program, goal)
    for index = first, number and #self.entries or 0 do
      local entry = self.entries[index]
      if entry.identity == self.names.identities[number] and entry.what == "started" then
        return self
      end
    end
    if type(goal) == "function" and goal(self) or not goal and self.agent:Status() ~= "running" then
      return self
    end
  end
  local number = is_name and select(2, find(self, "Until", goal))
  local awaited = is_name and ("`%s` to start"):format(goal)
    or goal and "the function to answer true"
    or "the tree to end"
  fail(self, number, "expected %s within %d ticks", awaited, limit)
  return self
end

---Sends an event, for the next tick.
---@param event string
---@param payload? any
---@return tickwood.Run
function Run:Send(event, payload)
  catch_up(self, "Send")
  self.agent:Send(event, payload)
  return self
end

---Empties the log, so that later assertions are about what happens from now on.
---@return tickwood.Run
function Run:Clear()
  catch_up(self, "Clear")
  self.entries = {}
  return self
end

---What the named nodes did, in order: a name, and "started", "succeeded", "failed", "halted" or
---"raised".
---@return string[]
function Run:Log()
  catch_up(self, "Log")
  local lines = {}
  for _, entry in ipairs(self.entries) do
    lines[#lines + 1] = entry.name and entry.name .. " " .. entry.what or nil
  end
  return lines
end

---How many runs the node has started.
---@param name string
---@return integer
function Run:Count(name)
  return count(self, find(self, "Count", name), "started")
end

local function assert_count(self, method, name, what, times)
  local found, number = find(self, method, name)
  local actual = count(self, found, what)
  if times == nil and actual == 0 then
    fail(self, number, "expected `%s` to have %s, but it never did", name, what)
  elseif times ~= nil and actual ~= arguments.check(method, "times", "integer", times) then
    fail(self, number, "expected `%s` to have %s %d time(s), not %d", name, what, times, actual)
  end
  return self
end

---The node has started: at all, or exactly `times`.
---@param name string
---@param times? integer
---@return tickwood.Run
function Run:AssertRan(name, times)
  return (assert_count(self, "AssertRan", name, "started", times))
end

---@param name string
---@return tickwood.Run
function Run:AssertNotRan(name)
  return (assert_count(self, "AssertNotRan", name, "started", 0))
end

---The node has been halted: at all, or exactly `times`.
---@param name string
---@param times? integer
---@return tickwood.Run
function Run:AssertHalted(name, times)
  return (assert_count(self, "AssertHalted", name, "halted", times))
end

---The nodes started in this order, with anything in between.
---@param ... string
---@return tickwood.Run
function Run:AssertOrder(...)
  local names, place = { ... }, 0
  for index = 1, math.max(2, select("#", ...)) do
    local found, number = find(self, "AssertOrder", names[index])
    repeat
      place = place + 1
      local entry = self.entries[place]
    until not entry or found[entry.identity] and entry.what == "started"
    if place > #self.entries then
      local after = index > 1 and (" after `%s`"):format(names[index - 1]) or ""
      fail(self, number, "expected `%s` to have started%s", names[index], after)
    end
  end
  return self
end

---The latest status of the root, or of the named node.
---@param status tickwood.Status
---@param name? string
---@return tickwood.Run
function Run:AssertStatus(status, name)
  catch_up(self, "AssertStatus")
  local number = name == nil and 1 or select(2, find(self, "AssertStatus", name))
  local actual = number and core.status(self.agent, number) or "waiting"
  if actual ~= status then
    local subject = name and "`" .. name .. "`" or "the tree"
    fail(
      self,
      number,
      'expected the status of %s to be %s, not "%s"',
      subject,
      arguments.show(status),
      actual
    )
  end
  return self
end

---The node is running now.
---@param name string
---@return tickwood.Run
function Run:AssertRunning(name)
  find(self, "AssertRunning", name)
  return (self:AssertStatus("running", name))
end

return Run
